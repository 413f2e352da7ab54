x-crd: catalog/restores.velero.io.json
columns: BACKUP | STATUS | PHASE | ITEMS | ERRORS | WARNINGS | DURATION | AGE
object:
  apiVersion: velero.io/v1
  kind: Restore
  metadata: {namespace: default}
  spec: {backupName: daily}
samples:
  healthy:
    row: "daily | Ready | Completed | 40/40 |  |  | 5m"
    reason: Completed
    status:
      phase: Completed
      progress: {itemsRestored: 40, totalItems: 40}
      startTimestamp: now-150m
      completionTimestamp: now-145m
  busy:
    row: "daily | Pending | InProgress | 10/40 |  |  | 2h"
    reason: InProgress
    status:
      phase: InProgress
      progress: {itemsRestored: 10, totalItems: 40}
      startTimestamp: now-150m
  broken:
    row: "daily | Failed | Failed | 10/40 |  |  | -"
    reason: Failed
    status:
      phase: Failed
      progress: {itemsRestored: 10, totalItems: 40}
      startTimestamp: now-150m
  waits-for-volumes:
    row: "daily | Pending | WaitingForPluginOperations | - |  |  | 2h"
    after: {21h: Pending/InProgress, 22h: Failed/Stuck}
    status: {phase: WaitingForPluginOperations, startTimestamp: now-150m}
  may-wait-for-days:
    row: "daily | Pending | WaitingForPluginOperations | - |  |  | 2h"
    after: {48h: Pending/LongOperations}
    spec: {itemOperationTimeout: 72h0m0s}
    status: {phase: WaitingForPluginOperations, startTimestamp: now-150m}
  finalizing:
    row: "daily | Pending | Finalizing | - |  |  | -"
    after: {48h: Pending/Finalizing}
    status: {phase: Finalizing, startTimestamp: now-150m}
  finalizing-with-errors:
    row: "daily | Failed | FinalizingPartiallyFailed | - | 2 |  | -"
    reason: PartiallyFailed
    message: "Errors: 2"
    status: {phase: FinalizingPartiallyFailed, errors: 2, startTimestamp: now-150m}
  server-restarted:
    row: "daily | Failed | Failed | - |  |  | -"
    message: the server was restarted
    status: {phase: Failed, failureReason: the server was restarted}
  invalid:
    row: "daily | Failed | FailedValidation | - |  |  | -"
    message: no such backup
    status: {phase: FailedValidation, validationErrors: [no such backup]}
  new:
    row: "daily | Pending |  | - |  |  | -"
    reason: NotStarted
    after: {25h: Failed/Stuck}
