x-crd: catalog/backups.velero.io.json
columns: STATUS | PHASE | ITEMS | ERRORS | WARNINGS | DURATION | EXPIRES | AGE
object:
  apiVersion: velero.io/v1
  kind: Backup
  metadata: {namespace: default}
  spec: {ttl: 720h}
samples:
  healthy:
    row: "Ready | Completed | 40/40 |  | 1 | 5m | 29d"
    reason: Completed
    status:
      phase: Completed
      progress: {itemsBackedUp: 40, totalItems: 40}
      startTimestamp: now-150m
      completionTimestamp: now-145m
      expiration: now+708h
      warnings: 1
  busy:
    row: "Pending | InProgress | 10/40 |  |  | 2h | 29d"
    reason: InProgress
    status:
      phase: InProgress
      progress: {itemsBackedUp: 10, totalItems: 40}
      startTimestamp: now-150m
      expiration: now+708h
  broken:
    row: "Failed | PartiallyFailed | 40/40 | 2 |  | 5m | 29d"
    reason: PartiallyFailed
    status:
      phase: PartiallyFailed
      progress: {itemsBackedUp: 40, totalItems: 40}
      startTimestamp: now-150m
      completionTimestamp: now-145m
      expiration: now+708h
      errors: 2
  invalid:
    row: "Failed | FailedValidation | - |  |  | - | -"
    reason: FailedValidation
    message: no location; no such policy
    status: {phase: FailedValidation, validationErrors: [no location, no such policy]}
  queued:
    row: "Pending | Queued | - |  |  | - | -"
    reason: NotStarted
    after: {23h: Pending, 25h: Failed/Stuck}
    status: {phase: Queued}
  expired:
    row: "Deleting | Deleting | 40/40 |  |  | 5m | expired"
    status:
      phase: Deleting
      progress: {itemsBackedUp: 40, totalItems: 40}
      startTimestamp: now-150m
      completionTimestamp: now-145m
      expiration: now-1h
  waits-for-volumes:
    row: "Pending | WaitingForPluginOperations | - |  |  | 2h | -"
    after: {21h: Pending/InProgress, 22h: Failed/Stuck}
    status: {phase: WaitingForPluginOperations, startTimestamp: now-150m}
  may-wait-for-days:
    row: "Pending | WaitingForPluginOperations | - |  |  | 2h | -"
    after: {48h: Pending/LongOperations}
    spec: {itemOperationTimeout: 72h0m0s}
    status: {phase: WaitingForPluginOperations, startTimestamp: now-150m}
  finalizing:
    row: "Pending | Finalizing | - |  |  | - | -"
    after: {48h: Pending/Finalizing}
    status: {phase: Finalizing, startTimestamp: now-150m, expiration: now+708h}
  finalizing-with-errors:
    row: "Failed | FinalizingPartiallyFailed | - | 2 |  | - | -"
    reason: PartiallyFailed
    message: "Errors: 2"
    status: {phase: FinalizingPartiallyFailed, errors: 2, startTimestamp: now-150m, expiration: now+708h}
  server-restarted:
    row: "Failed | Failed | - |  |  | - | -"
    message: the server was restarted
    status: {phase: Failed, failureReason: the server was restarted}
