crd: catalog/ocirepositories.source.toolkit.fluxcd.io.json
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
