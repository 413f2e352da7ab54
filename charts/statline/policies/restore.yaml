apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: restores.velero.io
  labels:
    statline.dev/project: velero
spec:
  writeTo: Object
  variables:
    - {name: phase, expression: "self.status.?phase.orValue('')"}
    # Velero finalizes a restore again on any write to it, so nothing may read the clock in these phases.
    - {name: isFinalizing, expression: "variables.phase.startsWith('Finalizing')"}
  rules:
    - {when: "variables.phase == 'Completed'", word: Ready, reason: Completed}
    - when: variables.phase == 'FailedValidation'
      word: Failed
      reason: FailedValidation
      message: self.status.?validationErrors.optMap(errors, errors.join('; '))
    - when: variables.phase.endsWith('PartiallyFailed')
      word: Failed
      reason: PartiallyFailed
      description: A part has failed. The rest may still be running.
      message: |-
        optional.ofNonZeroValue(self.status.?failureReason.orValue('')).orValue(
          'Errors: %d. Run: velero restore describe %s'.format([self.status.?errors.orValue(0), self.metadata.name]))
    - when: variables.phase == 'Failed'
      word: Failed
      reason: Failed
      message: self.status.?failureReason.orValue('Run velero restore logs ' + self.metadata.name)
      since: self.status.?completionTimestamp
    - {when: variables.isFinalizing, word: Pending, reason: Finalizing, timeout: never}
    - when: |-
        variables.phase == 'WaitingForPluginOperations'
        && duration(self.?spec.?itemOperationTimeout.orValue('4h')) > duration('12h')
      word: Pending
      reason: LongOperations
      description: Volumes are being copied, and spec.itemOperationTimeout allows that to take long.
      since: self.status.?startTimestamp
      timeout: never
    - when: variables.phase in ['InProgress', 'WaitingForPluginOperations']
      word: Pending
      reason: InProgress
      description: Velero has not finished it.
      since: self.status.?startTimestamp
      timeout: 24h
    - when: variables.phase in ['', 'New']
      word: Pending
      reason: NotStarted
      description: It waits for its turn, or no Velero server watches its namespace.
      since: self.metadata.?creationTimestamp
      timeout: 24h
  fields:
    - name: itemsRatio
      type: string
      description: Items restored out of those found so far.
      expression: |-
        self.status.?progress.optMap(items, ratio(items.?itemsRestored.orValue(0), items.?totalItems.orValue(0)))
          .orValue('-')
    - name: runTime
      type: string
      description: How long it ran, or has run so far; a dash while it is finalized.
      expression: |-
        !has(self.status.startTimestamp) ? '-'
        : has(self.status.completionTimestamp)
          ? humanDuration(timestamp(self.status.completionTimestamp) - timestamp(self.status.startTimestamp))
        : variables.isFinalizing || variables.phase in ['Completed', 'PartiallyFailed', 'Failed'] ? '-'
        : timeSince(self.status.startTimestamp)
  columns:
    - {name: Backup, jsonPath: .spec.backupName}
    - {name: Status, field: shortStatus}
    - {name: Phase, jsonPath: .status.phase}
    - {name: Items, field: itemsRatio}
    - {name: Errors, jsonPath: .status.errors, type: integer}
    - {name: Warnings, jsonPath: .status.warnings, type: integer}
    - {name: Duration, field: runTime}
    - {name: Message, field: errorSummary, wide: true}
