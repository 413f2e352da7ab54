crd: catalog/kustomizations.kustomize.toolkit.fluxcd.io.json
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
    offline: true
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "False", reason: BuildFailed, observedGeneration: 1}]}
  old-revision-format:
    row: "True | Ready | - | main/0123456"
    status:
      observedGeneration: 1
      lastAppliedRevision: main/0123456789abcdef0123456789abcdef01234567
      conditions: [Ready=True/ReconciliationSucceeded]
