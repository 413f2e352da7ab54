crd: catalog/backups.velero.io.json
columns: STATUS | PHASE | ITEMS | ERRORS | WARNINGS | DURATION | EXPIRES | AGE
object:
  apiVersion: velero.io/v1
  kind: Backup
  metadata: {namespace: default}
  spec: {ttl: 720h}
samples:
  healthy:
    row: "Ready | Completed | 40/40 |  | 1 | 5m | 29d"
    status:
      phase: Completed
      progress: {itemsBackedUp: 40, totalItems: 40}
      startTimestamp: now-150m
      completionTimestamp: now-145m
      expiration: now+708h
      warnings: 1
  busy:
    row: "Pending | InProgress | 10/40 |  |  | 2h | 29d"
    status:
      phase: InProgress
      progress: {itemsBackedUp: 10, totalItems: 40}
      startTimestamp: now-150m
      expiration: now+708h
  broken:
    row: "Failed | PartiallyFailed | 40/40 | 2 |  | 5m | 29d"
    status:
      phase: PartiallyFailed
      progress: {itemsBackedUp: 40, totalItems: 40}
      startTimestamp: now-150m
      completionTimestamp: now-145m
      expiration: now+708h
      errors: 2
  invalid:
    row: "Failed | FailedValidation | - |  |  | - | -"
    status: {phase: FailedValidation}
  queued:
    row: "Pending | Queued | - |  |  | - | -"
    status: {phase: Queued}
  expired:
    row: "Deleting | Deleting | 40/40 |  |  | 5m | expired"
    status:
      phase: Deleting
      progress: {itemsBackedUp: 40, totalItems: 40}
      startTimestamp: now-150m
      completionTimestamp: now-145m
      expiration: now-1h
