x-crd: catalog/helmcharts.source.toolkit.fluxcd.io.json
columns: READY | STATUS | REASON | CHART | VERSION | PULLED | SOURCE | AGE
object:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmChart
  metadata: {namespace: default}
  spec: {chart: web, version: 1.x, interval: 1m, sourceRef: {kind: HelmRepository, name: charts}}
samples:
  healthy:
    row: "True | Ready | - | web | 1.x | 1.2.3 | HelmRepository/charts"
    status:
      observedGeneration: 1
      artifact:
        revision: "1.2.3"
        digest: "sha256:a"
        lastUpdateTime: now-1h
        path: a
        url: "http://source/a"
      conditions: [Ready=True/ChartPullSucceeded]
  busy:
    row: "False | Pending | NoSourceArtifact | web | 1.x |  | HelmRepository/charts"
    status: {conditions: [Ready=False/NoSourceArtifact]}
  broken:
    row: "False | Failed | InvalidChartReference | web | 1.x |  | HelmRepository/charts"
    status: {conditions: [Ready=False/InvalidChartReference]}
  suspended-while-broken:
    row: "False | Paused | Failed | web | 1.x |  | HelmRepository/charts"
    reason: Suspended
    spec: {suspend: true}
    status: {conditions: [Ready=False/Failed]}
  edited:
    row: "True | Pending | - | web | 1.x |  | HelmRepository/charts"
    reason: SpecChanged
    after: {29m: Pending, 31m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Succeeded, lastTransitionTime: now-72h, observedGeneration: 1,
           message: "done"}
  stalled:
    row: "False | Failed | AccessDenied | web | 1.x |  | HelmRepository/charts"
    reason: Stalled
    message: "AccessDenied"
    status: {conditions: [Stalled=True/AccessDenied, Ready=False/AccessDenied]}
  finishing:
    row: "True | Pending | - | web | 1.x |  | HelmRepository/charts"
    reason: Finishing
    status: {observedGeneration: -1, conditions: [Ready=True/Succeeded]}
  new:
    row: " | Pending | - | web | 1.x |  | HelmRepository/charts"
    reason: NotReported
    after: {4m: Pending, 6m: Failed/Stuck}
    x-offline: true
    metadata: {creationTimestamp: now-5m}
    status: {observedGeneration: -1}
  asked-to-reconcile:
    row: "True | Ready | - | web | 1.x |  | HelmRepository/charts"
    reason: Ready
    status: {observedGeneration: 1, conditions: [Reconciling=True/Progressing, Ready=True/Succeeded]}
  fetching-for-long:
    row: "Unknown | Pending | Progressing | web | 1.x |  | HelmRepository/charts"
    reason: Fetching
    after: {9m: Pending, 11m: Failed/Stuck}
    status: {conditions: [Reconciling=True/Progressing, Ready=Unknown/Progressing/now-20m]}
