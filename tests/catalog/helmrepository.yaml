x-crd: catalog/helmrepositories.source.toolkit.fluxcd.io.json
columns: READY | STATUS | REASON | URL | AGE
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmRepository
  metadata: {namespace: default}
  spec: {url: "https://charts.example"}
samples:
  healthy:
    row: "True | Ready | - | https://charts.example"
    status: {observedGeneration: 1, conditions: [Ready=True/Succeeded]}
  busy:
    row: " | Pending | - | https://charts.example"
  broken:
    row: "False | Failed | URLInvalid | https://charts.example"
    status: {conditions: [Stalled=True/URLInvalid, Ready=False/URLInvalid]}
  oci:
    row: " | Ready | - | oci://registry.example"
    spec: {type: oci, url: "oci://registry.example"}
  suspended-while-broken:
    row: "False | Paused | Failed | https://charts.example"
    reason: Suspended
    spec: {suspend: true}
    status: {conditions: [Ready=False/Failed]}
  edited:
    row: "True | Pending | - | https://charts.example"
    reason: SpecChanged
    after: {29m: Pending, 31m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Succeeded, lastTransitionTime: now-72h, observedGeneration: 1,
           message: "done"}
  finishing:
    row: "True | Pending | - | https://charts.example"
    reason: Finishing
    status: {observedGeneration: -1, conditions: [Ready=True/Succeeded]}
  new:
    row: " | Pending | - | https://charts.example"
    reason: NotReported
    after: {4m: Pending, 6m: Failed/Stuck}
    x-offline: true
    metadata: {creationTimestamp: now-5m}
    status: {observedGeneration: -1}
  asked-to-reconcile:
    row: "True | Ready | - | https://charts.example"
    reason: Ready
    status: {observedGeneration: 1, conditions: [Reconciling=True/Progressing, Ready=True/Succeeded]}
  fetching-for-long:
    row: "Unknown | Pending | Progressing | https://charts.example"
    reason: Fetching
    after: {9m: Pending, 11m: Failed/Stuck}
    status: {conditions: [Reconciling=True/Progressing, Ready=Unknown/Progressing/now-20m]}
  unreachable:
    row: "False | Failed | Failed | https://charts.example"
    reason: FetchFailed
    message: "404 Not Found"
    status:
      conditions:
        - {type: Ready, status: "False", reason: Failed, lastTransitionTime: now-0s,
           message: "failed to fetch Helm repository index: 404 Not Found"}
