x-crd: catalog/schedules.velero.io.json
columns: STATUS | SCHEDULE | LASTBACKUP | NEXTBACKUP | AGE
object:
  apiVersion: velero.io/v1
  kind: Schedule
  metadata: {namespace: default}
  spec: {schedule: 0 2 * * *, template: {}}
samples:
  healthy:
    row: "Ready | @every 6h |  | 2100-01-01T06:00:00Z"
    reason: Enabled
    spec: {schedule: "@every 6h"}
    status: {phase: Enabled, lastSkipped: "2100-01-01T00:00:00Z"}
  busy:
    row: "Pending | 0 2 * * * |  | -"
    reason: NotReported
  broken:
    row: "Failed | at two |  | -"
    reason: FailedValidation
    spec: {schedule: at two}
    status: {phase: FailedValidation, validationErrors: [invalid schedule]}
  paused:
    row: "Paused | 0 2 * * * | 30d | -"
    reason: Paused
    spec: {paused: true}
    status: {phase: Enabled, lastBackup: now-720h}
  nightly:
    row: "Ready | 0 2 * * * | 10h | 2026-01-11T02:00:00Z"
    x-offline: true
    after: {14h30m: Ready, 16h: Failed/Overdue}
    status: {phase: Enabled, lastBackup: now-10h}
  zoned:
    row: "Ready | CRON_TZ=Asia/Tokyo 0 2 * * * |  | 2026-01-10T17:00:00Z"
    x-offline: true
    spec: {schedule: CRON_TZ=Asia/Tokyo 0 2 * * *}
    status: {phase: Enabled}
  paused-and-invalid:
    row: "Failed | at two |  | -"
    message: invalid schedule
    spec: {schedule: at two, paused: true}
    status: {phase: FailedValidation, validationErrors: [invalid schedule]}
  missed-a-night:
    row: "Failed | 0 2 * * * | 34h | 2026-01-11T02:00:00Z"
    reason: Overdue
    message: due at 2026-01-10T02:00:00Z
    x-offline: true
    status: {phase: Enabled, lastBackup: "2026-01-09T02:00:00Z"}
  skipped-on-resuming:
    row: "Ready | 0 2 * * * | 30d | 2026-01-11T02:00:00Z"
    x-offline: true
    status: {phase: Enabled, lastBackup: now-720h, lastSkipped: now-2h}
  server-in-tokyo:
    row: "Ready | 0 2 * * * | 19h | 2026-01-11T02:00:00Z"
    after: {14h: Ready, 16h: Failed/Overdue}
    x-offline: true
    status: {phase: Enabled, lastBackup: "2026-01-09T17:00:00Z"}
  interval-missed:
    row: "Failed | @every 6h | 8h | 2026-01-10T10:00:00Z"
    reason: Overdue
    x-offline: true
    spec: {schedule: "@every 6h"}
    status: {phase: Enabled, lastBackup: now-8h}
  never-ran:
    row: "Failed | 0 2 * * * |  | 2026-01-11T02:00:00Z"
    reason: Overdue
    x-offline: true
    metadata: {creationTimestamp: now-72h}
    status: {phase: Enabled}
