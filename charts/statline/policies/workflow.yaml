apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: workflows.argoproj.io
  labels:
    statline.dev/project: argo-workflows
spec:
  writeTo: Object
  fields:
    # Not selectable: the CRD that most installations use has no schema for the status.
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Pending until it ends, then Ready if it succeeded. Paused while spec.suspend is set.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.status.?phase.orValue('') == 'Succeeded' ? 'Ready'
        : self.status.?phase.orValue('') in ['Failed', 'Error'] ? 'Failed'
        : self.?spec.?suspend.orValue(false) ? 'Paused'
        : self.status.?phase.orValue('') in ['', 'Pending', 'Running'] ? 'Pending'
        : 'Unknown'
    - name: runTime
      type: string
      description: How long it ran, or has run so far.
      expression: |-
        !has(self.status.startedAt) ? '-'
        : has(self.status.finishedAt)
          ? humanDuration(timestamp(self.status.finishedAt) - timestamp(self.status.startedAt))
        : self.status.?phase.orValue('') in ['Succeeded', 'Failed', 'Error'] ? '-'
        : timeSince(self.status.startedAt)
  columns:
    - {name: Status, field: shortStatus}
    - {name: Phase, jsonPath: .status.phase}
    - {name: Progress, jsonPath: .status.progress}
    - {name: Duration, field: runTime}
    - {name: Age}
    - {name: Message, jsonPath: .status.message}
