crd: catalog/schedules.velero.io.json
columns: STATUS | SCHEDULE | LASTBACKUP | NEXTBACKUP | AGE
object:
  apiVersion: velero.io/v1
  kind: Schedule
  metadata: {namespace: default}
  spec: {schedule: 0 2 * * *, template: {}}
samples:
  healthy:
    row: "Ready | @every 6h |  | 2100-01-01T06:00:00Z"
    spec: {schedule: "@every 6h"}
    status: {phase: Enabled, lastSkipped: "2100-01-01T00:00:00Z"}
  busy:
    row: "Pending | 0 2 * * * |  | -"
  broken:
    row: "Failed | at two |  | -"
    spec: {schedule: at two}
    status: {phase: FailedValidation, validationErrors: [invalid schedule]}
  paused:
    row: "Paused | 0 2 * * * | 30d | -"
    spec: {paused: true}
    status: {phase: Enabled, lastBackup: now-720h}
  nightly:
    row: "Ready | 0 2 * * * | 10h | 2026-01-11T02:00:00Z"
    offline: true
    status: {phase: Enabled, lastBackup: now-10h}
  zoned:
    row: "Ready | CRON_TZ=Asia/Tokyo 0 2 * * * |  | 2026-01-10T17:00:00Z"
    offline: true
    spec: {schedule: CRON_TZ=Asia/Tokyo 0 2 * * *}
    status: {phase: Enabled}
