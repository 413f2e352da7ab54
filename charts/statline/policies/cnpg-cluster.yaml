apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: clusters.postgresql.cnpg.io
  labels:
    statline.dev/project: cloudnative-pg
spec:
  fields:
    - name: instancesRatio
      type: string
      description: Ready instances out of desired instances.
      expression: ratio(self.status.?readyInstances.orValue(0), self.?spec.?instances.orValue(1))
    # The phase is a sentence, and its wording differs between releases.
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Paused while it hibernates, is wholly fenced, is not reconciled or waits for a
        supervised switchover. Failed during a failover, when the operator cannot go on, or when WAL archiving fails.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : condition(self, 'cnpg.io/hibernation').?status.orValue('') == 'True' ? 'Paused'
        : self.?metadata.?annotations[?'cnpg.io/reconciliationLoop'].orValue('') == 'disabled' ? 'Paused'
        : self.?metadata.?annotations[?'cnpg.io/fencedInstances'].orValue('').contains('*') ? 'Paused'
        : ['Failing over', 'unrecoverable', 'cannot', 'Unable', 'invalid', 'Invalid', 'failed']
            .exists(sign, self.status.?phase.orValue('').contains(sign)) ? 'Failed'
        : self.?metadata.?annotations[?'cnpg.io/hibernation'].orValue('') == 'on' ? 'Paused'
        : self.status.?phase.orValue('') == 'Waiting for user action' ? 'Paused'
        : self.status.?phase.orValue('') != 'Cluster in healthy state' ? 'Pending'
        : condition(self, 'ContinuousArchiving').?status.orValue('') == 'False' ? 'Failed'
        : self.status.?readyInstances.orValue(0) < self.?spec.?instances.orValue(0) ? 'Pending'
        : 'Ready'
      selectable: true
  columns:
    - {name: Ready, field: instancesRatio}
    - {name: Status, field: shortStatus}
    - {name: Primary, jsonPath: .status.currentPrimary}
    - {name: Phase, jsonPath: .status.phase}
    - {name: Message, jsonPath: .status.phaseReason, wide: true}
