apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: schedules.velero.io
  labels:
    statline.dev/project: velero
spec:
  writeTo: Object
  variables:
    - {name: phase, expression: "self.status.?phase.orValue('')"}
    - {name: isPaused, expression: "self.?spec.?paused.orValue(false)"}
    - {name: cron, expression: "self.?spec.?schedule.orValue('')"}
    - {name: isInterval, expression: "variables.cron.contains('@every ')"}
    # What Velero counts the next run from.
    - name: lastRun
      expression: |-
        [self.status.?lastBackup.or(self.metadata.?creationTimestamp), self.status.?lastSkipped]
          .map(time, time.hasValue(), timestamp(time.value())).sort().reverse()[?0]
    - name: nextRun
      expression: |-
        variables.lastRun.optMap(last,
          variables.isInterval ? last + duration(variables.cron.split('@every ')[1].trim())
          : runAfter(variables.cron, last))
    # A schedule with no zone runs in the Velero server's, which the object does not tell. A last run at one of the
    # schedule's times in UTC shows that the two agree. Without that, only the run after the next is sure to be missed.
    - name: isZoneKnown
      expression: |-
        variables.isInterval
        || variables.cron.contains('TZ=')
        || self.status.?lastBackup.optMap(last, runAfter(variables.cron, timestamp(last) - duration('10m')) <= last)
          .orValue(false)
    - name: overdueAt
      expression: |-
        variables.nextRun.optMap(next, (variables.isZoneKnown ? next : runAfter(variables.cron, next)) + duration('1h'))
  rules:
    - when: variables.phase == 'FailedValidation'
      word: Failed
      reason: FailedValidation
      message: self.status.?validationErrors.optMap(errors, errors.join('; '))
    - {when: variables.isPaused, word: Paused, reason: Paused}
    - when: variables.phase == 'Enabled' && variables.overdueAt.optMap(time, isPast(time)).orValue(false)
      word: Failed
      reason: Overdue
      description: A run is over an hour late. Velero is down, or the last backup has not ended.
      message: variables.nextRun.optMap(time, 'Velero has not started the backup that was due at ' + string(time))
      since: variables.overdueAt
    - when: variables.phase == 'Enabled'
      word: Ready
      reason: Enabled
      description: It starts its backups on time, whatever becomes of them.
    - when: variables.phase in ['', 'New']
      word: Pending
      reason: NotReported
      description: Velero has not reported on it.
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    # A time and not a countdown, which would write to an hourly schedule every minute.
    - name: nextBackup
      type: string
      description: When the next backup is due, in UTC; a dash unless the schedule is enabled.
      expression: |-
        variables.phase != 'Enabled' || variables.isPaused ? '-'
        : variables.isInterval ? variables.nextRun.optMap(time, string(time)).orValue('-')
        : string(nextRun(variables.cron))
  columns:
    - {name: Status, field: shortStatus}
    - {name: Schedule, jsonPath: .spec.schedule}
    - {name: LastBackup, jsonPath: .status.lastBackup, type: date}
    - {name: NextBackup, field: nextBackup}
    - {name: Message, field: errorSummary, wide: true}
