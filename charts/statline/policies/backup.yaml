apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: backups.velero.io
  labels:
    statline.dev/project: velero
spec:
  writeTo: Object
  fields:
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Pending until it ends, then Ready if it completed. Failed as soon as any part has
        failed.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.status.?phase.orValue('') == 'Deleting' ? 'Deleting'
        : self.status.?phase.orValue('') == 'Completed' ? 'Ready'
        : self.status.?phase.orValue('').contains('Failed') ? 'Failed'
        : self.status.?phase.orValue('')
          in ['', 'New', 'Queued', 'ReadyToStart', 'InProgress', 'WaitingForPluginOperations', 'Finalizing']
          ? 'Pending'
        : 'Unknown'
      selectable: true
    - name: itemsRatio
      type: string
      description: Items backed up out of those found so far.
      expression: |-
        self.status.?progress.optMap(items, ratio(items.?itemsBackedUp.orValue(0), items.?totalItems.orValue(0)))
          .orValue('-')
    - name: runTime
      type: string
      description: How long it ran, or has run so far.
      expression: |-
        !has(self.status.startTimestamp) ? '-'
        : has(self.status.completionTimestamp)
          ? humanDuration(timestamp(self.status.completionTimestamp) - timestamp(self.status.startTimestamp))
        : self.status.?phase.orValue('') in ['Completed', 'PartiallyFailed', 'Failed', 'Deleting'] ? '-'
        : timeSince(self.status.startTimestamp)
    - name: expiresIn
      type: string
      description: The time left until Velero may delete the backup.
      expression: self.status.?expiration.optMap(end, timeLeft(end)).orValue('-')
  columns:
    - {name: Status, field: shortStatus}
    - {name: Phase, jsonPath: .status.phase}
    - {name: Items, field: itemsRatio}
    - {name: Errors, jsonPath: .status.errors, type: integer}
    - {name: Warnings, jsonPath: .status.warnings, type: integer}
    - {name: Duration, field: runTime}
    - {name: Expires, field: expiresIn}
    - {name: Location, jsonPath: .spec.storageLocation, wide: true}
    - {name: Message, jsonPath: .status.failureReason, wide: true}
