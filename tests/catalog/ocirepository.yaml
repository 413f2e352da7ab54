x-crd: catalog/ocirepositories.source.toolkit.fluxcd.io.json
columns: READY | STATUS | REASON | REVISION | URL | AGE
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: OCIRepository
  metadata: {namespace: default}
  spec: {interval: 1m, url: "oci://registry.example/web"}
samples:
  healthy:
    row: "True | Ready | - | 1.2.3@fedcba9 | oci://registry.example/web"
    status:
      observedGeneration: 1
      artifact:
        revision: "1.2.3@sha256:fedcba98fedcba98fedcba98fedcba98fedcba98fedcba98fedcba98fedcba98"
        digest: "sha256:a"
        lastUpdateTime: now-1h
        path: a
        url: "http://source/a"
      conditions: [Ready=True/Succeeded]
  busy:
    row: "Unknown | Pending | Progressing | <none> | oci://registry.example/web"
    status: {conditions: [Reconciling=True/Progressing, Ready=Unknown/Progressing]}
  broken:
    row: "False | Failed | OCIArtifactPullFailed | <none> | oci://registry.example/web"
    status: {conditions: [Reconciling=True/ProgressingWithRetry, Ready=False/OCIArtifactPullFailed]}
  suspended-while-broken:
    row: "False | Paused | Failed | <none> | oci://registry.example/web"
    reason: Suspended
    spec: {suspend: true}
    status: {conditions: [Ready=False/Failed]}
  edited:
    row: "True | Pending | - | <none> | oci://registry.example/web"
    reason: SpecChanged
    after: {29m: Pending, 31m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Succeeded, lastTransitionTime: now-72h, observedGeneration: 1,
           message: "done"}
  stalled:
    row: "False | Failed | AccessDenied | <none> | oci://registry.example/web"
    reason: Stalled
    message: "AccessDenied"
    status: {conditions: [Stalled=True/AccessDenied, Ready=False/AccessDenied]}
  finishing:
    row: "True | Pending | - | <none> | oci://registry.example/web"
    reason: Finishing
    status: {observedGeneration: -1, conditions: [Ready=True/Succeeded]}
  new:
    row: " | Pending | - | <none> | oci://registry.example/web"
    reason: NotReported
    after: {4m: Pending, 6m: Failed/Stuck}
    x-offline: true
    metadata: {creationTimestamp: now-5m}
    status: {observedGeneration: -1}
  asked-to-reconcile:
    row: "True | Ready | - | <none> | oci://registry.example/web"
    reason: Ready
    status: {observedGeneration: 1, conditions: [Reconciling=True/Progressing, Ready=True/Succeeded]}
  fetching-for-long:
    row: "Unknown | Pending | Progressing | <none> | oci://registry.example/web"
    reason: Fetching
    after: {9m: Pending, 11m: Failed/Stuck}
    status: {conditions: [Reconciling=True/Progressing, Ready=Unknown/Progressing/now-20m]}
