crd: catalog/restores.velero.io.json
columns: BACKUP | STATUS | PHASE | ITEMS | ERRORS | WARNINGS | DURATION | AGE
object:
  apiVersion: velero.io/v1
  kind: Restore
  metadata: {namespace: default}
  spec: {backupName: daily}
samples:
  healthy:
    row: "daily | Ready | Completed | 40/40 |  |  | 5m"
    status:
      phase: Completed
      progress: {itemsRestored: 40, totalItems: 40}
      startTimestamp: now-150m
      completionTimestamp: now-145m
  busy:
    row: "daily | Pending | InProgress | 10/40 |  |  | 2h"
    status:
      phase: InProgress
      progress: {itemsRestored: 10, totalItems: 40}
      startTimestamp: now-150m
  broken:
    row: "daily | Failed | Failed | 10/40 |  |  | -"
    status:
      phase: Failed
      progress: {itemsRestored: 10, totalItems: 40}
      startTimestamp: now-150m
