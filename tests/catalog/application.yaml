crd: catalog/applications.argoproj.io.json
columns: STATUS | SYNC STATUS | HEALTH STATUS | VERSION | LAST SYNC | AGE
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {namespace: default}
  spec: {project: default, destination: {name: in-cluster}}
samples:
  healthy:
    row: "Ready | Synced | Healthy | 0123456 | 30d"
    status:
      sync: {status: Synced, revision: 0123456789abcdef0123456789abcdef01234567}
      health: {status: Healthy}
      operationState: {operation: {}, phase: Succeeded, startedAt: now-721h, finishedAt: now-720h}
  busy:
    row: "Pending | OutOfSync | Progressing | 0123456 | "
    status:
      sync: {status: OutOfSync, revision: 0123456789abcdef0123456789abcdef01234567}
      health: {status: Progressing}
      operationState: {operation: {}, phase: Running, startedAt: now-721h}
  broken:
    row: "Failed | Synced | Degraded | 0123456 | 30d"
    status:
      sync: {status: Synced, revision: 0123456789abcdef0123456789abcdef01234567}
      health: {status: Degraded}
      operationState: {operation: {}, phase: Succeeded, startedAt: now-721h, finishedAt: now-720h}
  sync-failed:
    row: "Failed | OutOfSync | Healthy | 0123456 | 30d"
    status:
      sync: {status: OutOfSync, revision: 0123456789abcdef0123456789abcdef01234567}
      health: {status: Healthy}
      operationState: {operation: {}, phase: Failed, startedAt: now-721h, finishedAt: now-720h}
  repository-lost:
    row: "Failed | Unknown | Healthy | 0123456 | "
    status:
      sync: {status: Unknown, revision: 0123456789abcdef0123456789abcdef01234567}
      health: {status: Healthy}
      conditions: [{type: ComparisonError, message: repository not found}]
  suspended:
    row: "Paused | Synced | Suspended | 0123456 | "
    status:
      sync: {status: Synced, revision: 0123456789abcdef0123456789abcdef01234567}
      health: {status: Suspended}
  new:
    row: "Pending |  |  | <none> | "
  two-sources:
    row: "Ready | Synced | Healthy | 1.2.3,0123456 | "
    status:
      sync: {status: Synced, revisions: [1.2.3, 0123456789abcdef0123456789abcdef01234567]}
      health: {status: Healthy}
