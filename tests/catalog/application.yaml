x-crd: catalog/applications.argoproj.io.json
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
      operationState: {operation: {}, phase: Running, startedAt: now-1m}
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
  oci-source:
    row: "Ready | Synced | Healthy | fedcba9 | "
    reason: Ready
    status:
      sync: {status: Synced, revision: "sha256:fedcba98fedcba98fedcba98fedcba98fedcba98fedcba98fedcba98fedcba98"}
      health: {status: Healthy}
  skipped:
    row: "Paused | Synced | Healthy | v1 | "
    reason: ReconcileSkipped
    metadata: {annotations: {argocd.argoproj.io/skip-reconcile: "True"}}
    status:
      sync: {status: Synced, revision: v1}
      health: {status: Healthy}
  warning-before-the-error:
    row: "Failed | Unknown | Healthy | v1 | "
    reason: ErrorCondition
    message: "no such path"
    status:
      sync: {status: Unknown, revision: v1}
      health: {status: Healthy}
      conditions:
        - {type: OrphanedResourceWarning, message: 2 orphans}
        - {type: ComparisonError, message: no such path}
  hook-failed:
    row: "Failed | Synced | Healthy | v1 | "
    reason: SyncFailed
    message: "the smoke test failed"
    status:
      sync: {status: Synced, revision: v1}
      health: {status: Healthy}
      operationState:
        operation: {}
        phase: Failed
        message: the smoke test failed
        startedAt: now-5m
        syncResult:
          revision: v1
          resources:
            - {group: batch, version: v1, kind: Job, namespace: a, name: smoke, hookType: PostSync, hookPhase: Failed}
  failed-revision-reverted:
    row: "Ready | Synced | Healthy | v1 | "
    reason: Ready
    status:
      sync: {status: Synced, revision: v1}
      health: {status: Healthy}
      operationState:
        operation: {}
        phase: Failed
        message: the smoke test failed
        startedAt: now-5m
        syncResult:
          revision: v2
          resources:
            - {group: batch, version: v1, kind: Job, namespace: a, name: smoke, hookType: PostSync, hookPhase: Failed}
  degraded-deployment:
    row: "Failed | Synced | Degraded | v1 | "
    reason: Degraded
    message: "Deployment web: past its deadline"
    status:
      sync: {status: Synced, revision: v1}
      health: {status: Degraded}
      resources:
        - {kind: Service, name: web, health: {status: Healthy}}
        - {kind: Deployment, name: web, health: {status: Degraded, message: past its deadline}}
  trying-again:
    row: "Failed | OutOfSync | Healthy | v1 | "
    reason: Retrying
    message: "failed to apply"
    status:
      sync: {status: OutOfSync, revision: v1}
      health: {status: Healthy}
      operationState:
        operation: {}
        phase: Running
        message: one or more objects failed to apply
        startedAt: now-5m
        retryCount: 2
  syncing:
    row: "Pending | OutOfSync | Healthy | v1 | "
    reason: Syncing
    after: {54m: Pending, 56m: Failed/Stuck}
    status:
      sync: {status: OutOfSync, revision: v1}
      health: {status: Healthy}
      operationState:
        operation: {}
        phase: Running
        message: waiting for completion of hook
        startedAt: now-5m
  outside-its-window:
    row: "Pending | OutOfSync | Healthy | v1 | "
    reason: SyncHeld
    after: {72h: Pending}
    status:
      sync: {status: OutOfSync, revision: v1}
      health: {status: Healthy}
      operationState:
        operation: {}
        phase: Running
        message: Sync operation blocked by sync window
        startedAt: now-5m
  values-edited:
    row: "Pending | Synced | Healthy | v1 | "
    reason: SpecChanged
    after: {29m: Pending, 31m: Failed/Stuck}
    spec:
      sources: [{repoURL: "https://git.example/web", helm: {parameters: [{name: replicas, value: "3"}]}}]
    status:
      sync:
        status: Synced
        revision: v1
        comparedTo:
          destination: {name: in-cluster}
          source: {repoURL: ""}
          sources: [{repoURL: "https://git.example/web", helm: {parameters: [{name: replicas, value: "2"}]}}]
      health: {status: Healthy}
  namespace-edited:
    row: "Pending | Synced | Healthy | v1 | "
    reason: SpecChanged
    spec: {destination: {namespace: b}}
    status:
      sync:
        status: Synced
        revision: v1
        comparedTo:
          destination: {name: in-cluster, namespace: a}
      health: {status: Healthy}
  empty-values-in-the-spec:
    row: "Ready | Synced | Healthy | v1 | "
    reason: Ready
    spec:
      source: {repoURL: "https://git.example/web", path: web, targetRevision: "", directory: {recurse: false}}
    status:
      sync:
        status: Synced
        revision: v1
        comparedTo:
          destination: {name: in-cluster}
          source: {repoURL: "https://git.example/web", path: web}
      health: {status: Healthy}
  rolling-out:
    row: "Pending | Synced | Progressing | v1 | "
    reason: Progressing
    after: {59m: Pending, 61m: Failed/Stuck}
    status:
      sync: {status: Synced, revision: v1}
      health: {status: Progressing}
  manual-sync:
    row: "Pending | OutOfSync | Missing | v1 | "
    reason: WaitingForSync
    after: {720h: Pending}
    status:
      sync: {status: OutOfSync, revision: v1}
      health: {status: Missing}
  pruning-is-manual:
    row: "Pending | OutOfSync | Healthy | v1 | "
    reason: WaitingForSync
    spec: {syncPolicy: {automated: {selfHeal: true}}}
    status:
      sync: {status: OutOfSync, revision: v1}
      health: {status: Healthy}
      resources: [{kind: ConfigMap, name: old, status: OutOfSync, requiresPruning: true}]
  does-not-heal:
    row: "Pending | OutOfSync | Healthy | v1 | "
    reason: OutOfSync
    after: {23h: Pending, 25h: Failed/Stuck}
    spec: {syncPolicy: {automated: {selfHeal: true}}}
    status:
      sync: {status: OutOfSync, revision: v1}
      health: {status: Healthy}
  health-unknown:
    row: "Unknown | Synced | Unknown | v1 | "
    reason: StateUnknown
    status:
      sync: {status: Synced, revision: v1}
      health: {status: Unknown}
  controller-down:
    row: "Unknown | Synced | Healthy | <none> | "
    reason: ControllerDown
    x-offline: true
    related:
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata:
          name: argocd-application-controller
          namespace: down
          labels: {app.kubernetes.io/component: application-controller, app.kubernetes.io/part-of: argocd}
        status: {replicas: 1}
    status: {controllerNamespace: down, sync: {status: Synced}, health: {status: Healthy}}
  sharded-by-a-deployment:
    row: "Ready | Synced | Healthy | <none> | "
    x-offline: true
    related:
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata:
          name: argocd-application-controller
          namespace: sharded
          labels: {app.kubernetes.io/component: application-controller, app.kubernetes.io/part-of: argocd}
        status: {replicas: 0}
      - apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: argocd-application-controller
          namespace: sharded
          labels: {app.kubernetes.io/component: application-controller, app.kubernetes.io/part-of: argocd}
        status: {readyReplicas: 2}
    status: {controllerNamespace: sharded, sync: {status: Synced}, health: {status: Healthy}}
