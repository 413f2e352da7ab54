apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: applications.argoproj.io
  labels:
    statline.dev/project: argo-cd
spec:
  writeTo: Object
  fields:
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Ready when it is both Healthy and Synced, and Pending while it is OutOfSync. Failed
        when it is Degraded, has an error, or is left out of sync by a failed sync.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?metadata.?annotations[?'argocd.argoproj.io/skip-reconcile'].orValue('') == 'true' ? 'Paused'
        : self.status.?health.?status.orValue('') == 'Degraded' ? 'Failed'
        : self.status.?conditions.orValue([]).exists(c, c.type.endsWith('Error')) ? 'Failed'
        : self.status.?operationState.?phase.orValue('') in ['Running', 'Terminating'] ? 'Pending'
        : self.status.?operationState.?phase.orValue('') in ['Failed', 'Error']
          && self.status.?sync.?status.orValue('') != 'Synced' ? 'Failed'
        : self.status.?health.?status.orValue('') == 'Suspended' ? 'Paused'
        : self.status.?health.?status.orValue('') in ['', 'Progressing', 'Missing'] ? 'Pending'
        : self.status.?sync.?status.orValue('') == 'OutOfSync' ? 'Pending'
        : self.status.?health.?status.orValue('') == 'Healthy' && self.status.?sync.?status.orValue('') != 'Unknown'
          ? 'Ready'
        : 'Unknown'
      selectable: true
    - name: shortRevision
      type: string
      description: The revision of each source that it is compared with. A commit is cut to seven characters.
      expression: |-
        self.status.?sync.?revisions.orValue([self.status.?sync.?revision.orValue('<none>')])
          .map(revision, revision.matches('^[0-9a-f]{40}$') ? revision.substring(0, 7) : revision)
          .join(',')
  columns:
    - {name: Status, field: shortStatus}
    - {name: Sync Status, jsonPath: .status.sync.status}
    - {name: Health Status, jsonPath: .status.health.status}
    - {name: Version, field: shortRevision}
    - {name: Last Sync, jsonPath: .status.operationState.finishedAt, type: date}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, jsonPath: '.status.conditions[0].message', wide: true}
