x-crd: catalog/gitrepositories.source.toolkit.fluxcd.io.json
columns: READY | STATUS | REASON | REVISION | URL | AGE
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {namespace: default}
  spec: {interval: 1m, url: "https://git.example/fleet"}
samples:
  healthy:
    row: "True | Ready | - | main@0123456 | https://git.example/fleet"
    status:
      observedGeneration: 1
      artifact:
        revision: "main@sha1:0123456789abcdef0123456789abcdef01234567"
        digest: "sha256:a"
        lastUpdateTime: now-1h
        path: a
        url: "http://source/a"
      conditions: [Ready=True/Succeeded]
  busy:
    row: "Unknown | Pending | Progressing | <none> | https://git.example/fleet"
    status: {conditions: [Reconciling=True/Progressing, Ready=Unknown/Progressing]}
  broken:
    row: "False | Failed | GitOperationFailed | <none> | https://git.example/fleet"
    status: {conditions: [Reconciling=True/ProgressingWithRetry, Ready=False/GitOperationFailed]}
  suspended-while-broken:
    row: "False | Paused | Failed | <none> | https://git.example/fleet"
    reason: Suspended
    spec: {suspend: true}
    status: {conditions: [Ready=False/Failed]}
  edited:
    row: "True | Pending | - | <none> | https://git.example/fleet"
    reason: SpecChanged
    after: {29m: Pending, 31m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Succeeded, lastTransitionTime: now-72h, observedGeneration: 1,
           message: "done"}
  stalled:
    row: "False | Failed | AccessDenied | <none> | https://git.example/fleet"
    reason: Stalled
    message: "AccessDenied"
    status: {conditions: [Stalled=True/AccessDenied, Ready=False/AccessDenied]}
  finishing:
    row: "True | Pending | - | <none> | https://git.example/fleet"
    reason: Finishing
    status: {observedGeneration: -1, conditions: [Ready=True/Succeeded]}
  new:
    row: " | Pending | - | <none> | https://git.example/fleet"
    reason: NotReported
    after: {4m: Pending, 6m: Failed/Stuck}
    x-offline: true
    metadata: {creationTimestamp: now-5m}
    status: {observedGeneration: -1}
  asked-to-reconcile:
    row: "True | Ready | - | <none> | https://git.example/fleet"
    reason: Ready
    status: {observedGeneration: 1, conditions: [Reconciling=True/Progressing, Ready=True/Succeeded]}
  fetching-for-long:
    row: "Unknown | Pending | Progressing | <none> | https://git.example/fleet"
    reason: Fetching
    after: {9m: Pending, 11m: Failed/Stuck}
    status: {conditions: [Reconciling=True/Progressing, Ready=Unknown/Progressing/now-20m]}
  waits-for-an-include:
    row: "False | Pending | NoArtifact | <none> | https://git.example/fleet"
    reason: WaitingForInclude
    after: {29m: Pending, 31m: Failed/Stuck}
    status: {conditions: [IncludeUnavailable=True/NoArtifact, Ready=False/NoArtifact]}
