crd: others/helmreleases.yaml
columns: READY | STATUS | CHART | AGE
object:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {namespace: default}
  spec: {interval: 1m, chartRef: {kind: OCIRepository, name: web}}
samples:
  healthy:
    row: "True | Ready | web@1.2.3"
    status:
      observedGeneration: 1
      history:
        - {chartName: web, chartVersion: 1.2.3, configDigest: a, digest: b, name: a, namespace: default,
           status: deployed, version: 2, firstDeployed: now-1h, lastDeployed: now-1h}
      conditions: [Ready=True/UpgradeSucceeded]
  busy:
    row: "Unknown | Pending | <none>"
    status: {conditions: [Reconciling=True/Progressing, Ready=Unknown/Progressing, Released=False/UpgradeFailed]}
  broken:
    row: "False | Failed | web@1.2.3"
    status:
      history:
        - {chartName: web, chartVersion: 1.2.3, configDigest: a, digest: b, name: a, namespace: default,
           status: deployed, version: 2, firstDeployed: now-1h, lastDeployed: now-1h}
      conditions: [Ready=False/RollbackSucceeded, Remediated=True/RollbackSucceeded]
  waiting:
    row: "False | Pending | <none>"
    status: {conditions: [Ready=False/SourceNotReady]}
