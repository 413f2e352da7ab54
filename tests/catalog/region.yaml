x-crd: k0rdent-others/regions.yaml
columns: READY | STATUS | COMPONENTS | NOT-READY | AGE
object:
  apiVersion: k0rdent.mirantis.com/v1beta1
  kind: Region
  spec: {kubeConfig: {name: east}}
samples:
  healthy:
    row: "True | Ready | 2/2 | <none>"
    status:
      components: {kcm: {success: true}, capi: {success: true}}
      conditions: [Ready=True/AllComponentsHealthy]
  busy:
    row: "False | Pending | 1/3 | capi"
    after: {59m: Pending, 61m: Failed/Stuck}
    status:
      components:
        kcm: {success: true}
        capi: {error: "HelmRelease kcm-system/capi is not yet ready: Running install action"}
        aws: {error: Some dependencies are not ready yet. Waiting for capi}
      conditions: [Ready=False/NotAllComponentsHealthy]
  broken:
    row: "False | Failed | 0/0 | <none>"
    status: {conditions: [Ready=False/ConfigurationError]}
  paused:
    row: "True | Paused | 2/2 | <none>"
    metadata: {annotations: {k0rdent.mirantis.com/region-pause: "true"}}
    status:
      components: {kcm: {success: true}, capi: {success: true}}
      conditions: [Ready=True/AllComponentsHealthy]
  rolled-back:
    row: "False | Failed | 0/1 | capi"
    message: Helm rollback
    status:
      components: {capi: {error: "HelmRelease kcm-system/capi is not yet ready: Helm rollback succeeded"}}
      conditions: [Ready=False/NotAllComponentsHealthy]
  long-preamble:
    row: "False | Failed | 0/1 | capi"
    message: "capi: Helm upgrade failed: no such host"
    status:
      components:
        capi:
          error: |-
            HelmRelease a/capi is not yet ready: Helm upgrade failed for release a/capi with chart b@1.0.0: 1 error occurred:
              * no such host
      conditions: [Ready=False/NotAllComponentsHealthy]
  write-conflict:
    row: "False | Pending | 0/1 | capi"
    status:
      components: {capi: {error: "Failed to reconcile HelmRelease kcm-system/capi: the object has been modified"}}
      conditions: [Ready=False/NotAllComponentsHealthy]
  release-just-created:
    row: "False | Pending | 0/1 | capi"
    reason: Installing
    status:
      components:
        capi: {error: 'failed to check provider status: HelmRelease.helm.toolkit.fluxcd.io "capi" not found'}
      conditions: [Ready=False/NotAllComponentsHealthy]
  never-installed:
    row: "False | Failed | 0/1 | capi"
    reason: Stuck
    message: has not observed new values yet
    status:
      components: {capi: {error: HelmRelease kcm-system/capi has not observed new values yet}}
      conditions: [Ready=False/NotAllComponentsHealthy/now-3h]
  failed-then-edited:
    row: "False | Pending | 0/1 | capi"
    reason: NotObserved
    after: {31m: Failed/Stuck}
    status:
      components: {capi: {error: "HelmRelease kcm-system/capi is not yet ready: Helm install failed"}}
      conditions:
        - type: Ready
          status: "False"
          reason: NotAllComponentsHealthy
          message: "Components not ready: [capi]"
          lastTransitionTime: now-48h
          observedGeneration: 0
  edited:
    row: "True | Pending | 1/1 | <none>"
    reason: NotObserved
    status:
      observedGeneration: 0
      components: {capi: {success: true}}
      conditions: [Ready=True/AllComponentsHealthy/now-48h]
  new:
    row: " | Pending | 0/0 | <none>"
    after: {31m: Failed/Stuck}
  paused-and-down:
    row: "False | Failed | 0/0 | <none>"
    metadata: {annotations: {k0rdent.mirantis.com/region-pause: "true"}}
    status: {conditions: [Ready=False/ConfigurationError]}
