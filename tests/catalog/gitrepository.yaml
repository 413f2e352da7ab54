crd: catalog/gitrepositories.source.toolkit.fluxcd.io.json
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
