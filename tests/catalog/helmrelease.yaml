x-crd: others/helmreleases.yaml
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
  suspended-while-broken:
    row: "False | Paused | <none>"
    reason: Suspended
    spec: {suspend: true}
    status: {conditions: [Ready=False/Failed]}
  edited:
    row: "True | Pending | <none>"
    reason: SpecChanged
    after: {29m: Pending, 31m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status:
      conditions:
        - {type: Ready, status: "True", reason: Succeeded, lastTransitionTime: now-72h, observedGeneration: 1,
           message: "done"}
  stalled:
    row: "False | Failed | <none>"
    reason: Stalled
    message: "AccessDenied"
    status: {conditions: [Stalled=True/AccessDenied, Ready=False/AccessDenied]}
  finishing:
    row: "True | Pending | <none>"
    reason: Finishing
    status: {observedGeneration: -1, conditions: [Ready=True/Succeeded]}
  new:
    row: " | Pending | <none>"
    reason: NotReported
    after: {4m: Pending, 6m: Failed/Stuck}
    x-offline: true
    metadata: {creationTimestamp: now-5m}
    status: {observedGeneration: -1}
  waits-for-a-dependency:
    row: "False | Pending | <none>"
    reason: WaitingForDependency
    after: {29m: Pending, 31m: Failed/Stuck}
    status: {conditions: [Ready=False/DependencyNotReady]}
  chart-is-being-pulled:
    row: "False | Pending | <none>"
    reason: WaitingForChart
    after: {29m: Pending, 31m: Failed/Stuck}
    status:
      conditions:
        - Reconciling=True/Progressing
        - {type: Ready, status: "False", reason: SourceNotReady, lastTransitionTime: now-0s,
           message: "HelmChart 'default/web' is not ready: latest generation of object has not been reconciled"}
  chart-waits-for-its-repository:
    row: "False | Pending | <none>"
    reason: WaitingForChart
    status:
      conditions:
        - Reconciling=True/Progressing
        - {type: Ready, status: "False", reason: SourceNotReady, lastTransitionTime: now-0s,
           message: "HelmChart 'default/web' is not ready: no artifact available for HelmRepository source 'charts'"}
  source-controller-restarted:
    row: "False | Pending | <none>"
    reason: WaitingForChart
    status:
      conditions:
        - {type: Ready, status: "False", reason: ArtifactFailed, lastTransitionTime: now-0s,
           message: "Source not ready: artifact not found. Retrying in 30s"}
  no-such-version:
    row: "False | Failed | <none>"
    reason: ChartFailed
    message: "9.9.9"
    status:
      conditions:
        - Reconciling=True/Progressing
        - {type: Ready, status: "False", reason: SourceNotReady, lastTransitionTime: now-0s,
           message: "HelmChart 'default/web' is not ready: no 'web' chart with version '9.9.9'"}
  edited-to-a-bad-version:
    row: "False | Failed | <none>"
    reason: ChartFailed
    x-offline: true
    metadata: {generation: 2}
    spec:
      chartRef: null
      chart: {spec: {chart: web, version: 9.9.9, sourceRef: {kind: HelmRepository, name: charts}}}
    status:
      conditions:
        - {type: Ready, status: "False", reason: SourceNotReady, lastTransitionTime: now-72h, observedGeneration: 2,
           message: "HelmChart 'default/web' is not ready: no 'web' chart with version matching '9.9.9' found"}
  version-just-mended:
    row: "False | Pending | <none>"
    reason: SpecChanged
    x-offline: true
    metadata: {generation: 2}
    spec:
      chartRef: null
      chart: {spec: {chart: web, version: 1.1.0, sourceRef: {kind: HelmRepository, name: charts}}}
    status:
      conditions:
        - {type: Ready, status: "False", reason: SourceNotReady, lastTransitionTime: now-72h, observedGeneration: 2,
           message: "HelmChart 'default/web' is not ready: no 'web' chart with version matching '9.9.9' found"}
  edited-to-a-bad-repository:
    row: "False | Failed | <none>"
    reason: ChartFailed
    x-offline: true
    metadata: {generation: 2}
    spec:
      chartRef: null
      chart: {spec: {chart: web, version: 1.1.0, sourceRef: {kind: HelmRepository, name: typo}}}
    status:
      conditions:
        - {type: Ready, status: "False", reason: SourceNotReady, lastTransitionTime: now-72h, observedGeneration: 2,
           message: "HelmChart 'default/web' is not ready: failed to get source: HelmRepository \"typo\" not found"}
  repository-just-mended:
    row: "False | Pending | <none>"
    reason: SpecChanged
    x-offline: true
    metadata: {generation: 2}
    spec:
      chartRef: null
      chart: {spec: {chart: web, version: 1.1.0, sourceRef: {kind: HelmRepository, name: charts}}}
    status:
      conditions:
        - {type: Ready, status: "False", reason: SourceNotReady, lastTransitionTime: now-72h, observedGeneration: 2,
           message: "HelmChart 'default/web' is not ready: failed to get source: HelmRepository \"typo\" not found"}
  no-such-source:
    row: "False | Failed | <none>"
    reason: ChartFailed
    message: "not found"
    status:
      conditions:
        - {type: Ready, status: "False", reason: ArtifactFailed, lastTransitionTime: now-0s,
           message: "could not get Source object: OCIRepository web not found"}
  rolled-back:
    row: "False | Failed | <none>"
    reason: ReleaseFailed
    message: "the hook timed out"
    status:
      conditions:
        - Ready=False/RollbackSucceeded
        - Remediated=True/RollbackSucceeded
        - {type: Released, status: "False", reason: UpgradeFailed, lastTransitionTime: now-5m,
           message: "Helm upgrade failed: the hook timed out"}
  rolled-back-and-given-up:
    row: "False | Failed | <none>"
    reason: Stalled
    message: "the hook timed out"
    status:
      conditions:
        - Stalled=True/RetriesExceeded
        - Ready=False/RollbackSucceeded
        - {type: Released, status: "False", reason: UpgradeFailed, lastTransitionTime: now-5m,
           message: "Helm upgrade failed: the hook timed out"}
  trying-again:
    row: "Unknown | Failed | <none>"
    reason: Retrying
    message: "the hook timed out"
    status:
      failures: 2
      lastAttemptedGeneration: 1
      conditions:
        - Reconciling=True/Progressing
        - Ready=Unknown/Progressing
        - {type: Released, status: "False", reason: UpgradeFailed, lastTransitionTime: now-5m,
           message: "Helm upgrade failed: the hook timed out"}
  trying-a-mended-spec:
    row: "Unknown | Pending | <none>"
    reason: Releasing
    after: {29m: Pending, 31m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status:
      failures: 2
      lastAttemptedGeneration: 1
      conditions:
        - Ready=Unknown/Progressing
        - {type: Released, status: "False", reason: UpgradeFailed, lastTransitionTime: now-5m, observedGeneration: 1,
           message: "Helm upgrade failed: the hook timed out"}
  superseded:
    row: "False | Pending | <none>"
    reason: Releasing
    status: {conditions: [Ready=False/HealthCheckCanceled]}
  long-install:
    row: "Unknown | Pending | <none>"
    reason: LongAction
    after: {2h: Pending, 126m: Failed/Stuck}
    spec: {install: {timeout: 2h}}
    status: {conditions: [Reconciling=True/Progressing, Ready=Unknown/Progressing]}
  routine-pass:
    row: "True | Ready | <none>"
    reason: Ready
    after: {11m: Pending/Reconciling, 31m: Failed/Stuck}
    status: {observedGeneration: 1, conditions: [Reconciling=True/Progressing, Ready=True/InstallSucceeded/now-72h]}
  running-its-tests:
    row: "True | Pending | <none>"
    reason: Reconciling
    status:
      observedGeneration: 1
      conditions:
        - Ready=True/InstallSucceeded
        - {type: Reconciling, status: "True", reason: Progressing, lastTransitionTime: now-0s,
           message: "Running 'test' action with timeout of 5m0s"}
  ignored-test-failure:
    row: "True | Ready | <none>"
    reason: Ready
    status:
      observedGeneration: 1
      conditions: [Ready=True/InstallSucceeded, Released=True/InstallSucceeded, TestSuccess=False/TestFailed]
