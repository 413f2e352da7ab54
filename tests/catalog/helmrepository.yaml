crd: catalog/helmrepositories.source.toolkit.fluxcd.io.json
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
