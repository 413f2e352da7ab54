crd: catalog/helmcharts.source.toolkit.fluxcd.io.json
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
