x-crd: catalog/kustomizations.kustomize.toolkit.fluxcd.io.json
columns: READY | STATUS | REASON | REVISION | AGE
object:
  apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {namespace: default}
  spec: {interval: 1m, prune: true, sourceRef: {kind: GitRepository, name: fleet}}
samples:
  healthy:
    row: "True | Ready | - | main@0123456"
    status:
      observedGeneration: 1
      lastAppliedRevision: "main@sha1:0123456789abcdef0123456789abcdef01234567"
      conditions: [Ready=True/ReconciliationSucceeded]
  busy:
    row: "Unknown | Pending | Progressing | <none>"
    status: {conditions: [Reconciling=True/Progressing, Ready=Unknown/Progressing]}
  broken:
    row: "False | Failed | BuildFailed | <none>"
    status:
      observedGeneration: -1
      conditions: [Reconciling=True/ProgressingWithRetry, Ready=False/BuildFailed]
  waiting:
    row: "False | Pending | DependencyNotReady | <none>"
    status: {conditions: [Ready=False/DependencyNotReady]}
  suspended:
    row: "True | Paused | - | <none>"
    spec: {suspend: true}
    status: {conditions: [Ready=True/ReconciliationSucceeded]}
  edited-since-it-failed:
    row: "False | Pending | BuildFailed | <none>"
    x-offline: true
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "False", reason: BuildFailed, observedGeneration: 1}]}
  old-revision-format:
    row: "True | Ready | - | main/0123456"
    status:
      observedGeneration: 1
      lastAppliedRevision: main/0123456789abcdef0123456789abcdef01234567
      conditions: [Ready=True/ReconciliationSucceeded]
  suspended-while-broken:
    row: "False | Paused | Failed | <none>"
    reason: Suspended
    spec: {suspend: true}
    status: {conditions: [Ready=False/Failed]}
  stalled:
    row: "False | Failed | AccessDenied | <none>"
    reason: Stalled
    message: "AccessDenied"
    status: {conditions: [Stalled=True/AccessDenied, Ready=False/AccessDenied]}
  finishing:
    row: "True | Pending | - | <none>"
    reason: Finishing
    status: {observedGeneration: -1, conditions: [Ready=True/Succeeded]}
  new:
    row: " | Pending | - | <none>"
    reason: NotReported
    after: {4m: Pending, 6m: Failed/Stuck}
    x-offline: true
    metadata: {creationTimestamp: now-5m}
    status: {observedGeneration: -1}
  waits-for-its-source:
    row: "False | Pending | ArtifactFailed | <none>"
    reason: WaitingForSource
    after: {29m: Pending, 31m: Failed/Stuck}
    status:
      conditions:
        - {type: Ready, status: "False", reason: ArtifactFailed, lastTransitionTime: now-0s,
           message: "Source artifact not found, retrying in 30s"}
  no-such-path:
    row: "False | Failed | ArtifactFailed | <none>"
    reason: ReconciliationFailed
    message: "path not found"
    status:
      conditions:
        - {type: Ready, status: "False", reason: ArtifactFailed, lastTransitionTime: now-0s,
           message: "kustomization path not found: no such file or directory"}
  superseded:
    row: "False | Pending | HealthCheckCanceled | <none>"
    reason: Applying
    after: {29m: Pending, 31m: Failed/Stuck}
    status: {conditions: [Ready=False/HealthCheckCanceled]}
  routine-pass:
    row: "Unknown | Ready | Progressing | v1"
    reason: Ready
    after: {3m: Pending/Applying, 31m: Failed/Stuck}
    x-offline: true
    status:
      observedGeneration: 1
      lastAttemptedRevision: v1
      lastAppliedRevision: v1
      history:
        - {digest: a, lastReconciledStatus: ReconciliationSucceeded, metadata: {revision: v1}, totalReconciliations: 9,
           firstReconciled: now-72h, lastReconciled: now-1m, lastReconciledDuration: 1s}
      conditions:
        - Ready=Unknown/Progressing/now-0s
        - {type: Reconciling, status: "True", reason: Progressing, lastTransitionTime: now-0s,
           message: "Detecting drift for revision v1 with a timeout of 30s"}
  new-revision:
    row: "Unknown | Pending | Progressing | v1"
    reason: Applying
    status:
      observedGeneration: 1
      lastAttemptedRevision: v1
      lastAppliedRevision: v1
      history:
        - {digest: a, lastReconciledStatus: ReconciliationSucceeded, metadata: {revision: v1}, totalReconciliations: 9,
           firstReconciled: now-72h, lastReconciled: now-1m, lastReconciledDuration: 1s}
      conditions:
        - Ready=Unknown/Progressing/now-0s
        - {type: Reconciling, status: "True", reason: Progressing, lastTransitionTime: now-0s,
           message: "Fetching manifests for revision v11 with a timeout of 30s"}
  retrying-a-failed-build:
    row: "Unknown | Pending | Progressing | v1"
    reason: Applying
    status:
      observedGeneration: 1
      lastAttemptedRevision: v1
      lastAppliedRevision: v1
      history:
        - {digest: a, lastReconciledStatus: ReconciliationSucceeded, metadata: {revision: v1}, totalReconciliations: 9,
           firstReconciled: now-72h, lastReconciled: now-10m, lastReconciledDuration: 1s}
      conditions:
        - Ready=Unknown/Progressing/now-0s
        - {type: Reconciling, status: "True", reason: Progressing, lastTransitionTime: now-0s,
           message: "Building manifests for revision v1 with a timeout of 30s"}
  retrying-a-health-check:
    row: "Unknown | Failed | Progressing | <none>"
    reason: Retrying
    message: "HealthCheckFailed"
    status:
      observedGeneration: -1
      lastAttemptedRevision: v1
      history:
        - {digest: a, lastReconciledStatus: HealthCheckFailed, metadata: {revision: v1}, totalReconciliations: 9,
           firstReconciled: now-72h, lastReconciled: now-1m, lastReconciledDuration: 1s}
      conditions:
        - Ready=Unknown/Progressing/now-0s
        - {type: Reconciling, status: "True", reason: Progressing, lastTransitionTime: now-0s,
           message: "Running health checks for revision v1 with a timeout of 30s"}
  mended-in-git:
    row: "Unknown | Pending | Progressing | <none>"
    reason: Applying
    status:
      observedGeneration: -1
      lastAttemptedRevision: v1
      history:
        - {digest: a, lastReconciledStatus: HealthCheckFailed, metadata: {revision: v1}, totalReconciliations: 9,
           firstReconciled: now-72h, lastReconciled: now-1m, lastReconciledDuration: 1s}
      conditions:
        - Ready=Unknown/Progressing/now-0s
        - {type: Reconciling, status: "True", reason: Progressing, lastTransitionTime: now-0s,
           message: "Fetching manifests for revision v2 with a timeout of 30s"}
  mended-by-an-edit:
    row: "Unknown | Pending | Progressing | <none>"
    reason: Applying
    x-offline: true
    metadata: {generation: 2}
    status:
      observedGeneration: -1
      lastAttemptedRevision: v1
      history:
        - {digest: a, lastReconciledStatus: HealthCheckFailed, metadata: {revision: v1}, totalReconciliations: 9,
           firstReconciled: now-72h, lastReconciled: now-20s, lastReconciledDuration: 1s}
      conditions:
        - Ready=Unknown/Progressing/now-0s
        - {type: Reconciling, status: "True", reason: Progressing, lastTransitionTime: now-0s,
           message: "Running health checks for revision v1 with a timeout of 30s"}
  long-health-check:
    row: "Unknown | Pending | Progressing | <none>"
    reason: LongHealthCheck
    after: {1h: Pending, 66m: Failed/Stuck}
    spec: {wait: true, timeout: 1h}
    status:
      conditions:
        - Ready=Unknown/Progressing
        - {type: Reconciling, status: "True", reason: Progressing, lastTransitionTime: now-0s,
           message: "Running health checks for revision v1 with a timeout of 1h0m0s"}
  overdue:
    row: "True | Failed | - | <none>"
    reason: Overdue
    message: "has not reconciled it since"
    status:
      observedGeneration: 1
      history:
        - {digest: a, lastReconciledStatus: ReconciliationSucceeded, metadata: {revision: v1}, totalReconciliations: 9,
           firstReconciled: now-72h, lastReconciled: now-2h, lastReconciledDuration: 1s}
      conditions:
        - Ready=True/ReconciliationSucceeded
