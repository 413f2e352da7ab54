apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: schedules.velero.io
  labels:
    statline.dev/project: velero
spec:
  writeTo: Object
  fields:
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Ready while it is enabled, whatever became of its backups. Failed when it is invalid.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?spec.?paused.orValue(false) ? 'Paused'
        : {'Enabled': 'Ready', 'FailedValidation': 'Failed', 'New': 'Pending', '': 'Pending'}
            [?self.status.?phase.orValue('')].orValue('Unknown')
      selectable: true
    # A time and not a countdown, which would write to an hourly schedule every minute. An @every schedule counts from
    # its last run.
    - name: nextBackup
      type: string
      description: When the next backup is due, in UTC; a dash unless the schedule is enabled.
      expression: |-
        self.status.?phase.orValue('') != 'Enabled' || self.?spec.?paused.orValue(false) ? '-'
        : self.?spec.?schedule.optMap(cron,
            cron.contains('@every ')
              ? [self.status.?lastBackup, self.status.?lastSkipped, self.?metadata.?creationTimestamp]
                  .filter(time, time.hasValue())
                  .map(time, string(timestamp(time.value()) + duration(cron.split('@every ')[1].trim())))
                  .sort().reverse()[?0].orValue('-')
            : cron.matches('^(CRON_)?TZ=[^ ]+ ')
              ? string(nextRun(cron.split(' ', 2)[1].trim(), cron.split(' ')[0].split('=')[1]))
            : string(nextRun(cron))
          ).orValue('-')
  columns:
    - {name: Status, field: shortStatus}
    - {name: Schedule, jsonPath: .spec.schedule}
    - {name: LastBackup, jsonPath: .status.lastBackup, type: date}
    - {name: NextBackup, field: nextBackup}
    - {name: Message, jsonPath: '.status.validationErrors[0]', wide: true}
