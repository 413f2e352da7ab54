crd: k0rdent-others/managements.yaml
columns: READY | STATUS | COMPONENTS | NOT-READY | RELEASE | AGE
object:
  apiVersion: k0rdent.mirantis.com/v1beta1
  kind: Management
  spec: {release: kcm-1}
samples:
  healthy:
    row: "True | Ready | 2/2 | <none> | kcm-1"
    status:
      release: kcm-1
      components: {kcm: {success: true}, capi: {success: true}}
      conditions: [Ready=True/AllComponentsHealthy]
  busy:
    row: "False | Pending | 1/3 | capi | "
    status:
      components:
        kcm: {success: true}
        capi: {error: "HelmRelease kcm-system/capi is not yet ready: Running install action"}
        aws: {error: Some dependencies are not ready yet. Waiting for capi}
      conditions: [Ready=False/NotAllComponentsHealthy]
  broken:
    row: "False | Failed | 1/3 | capi | "
    status:
      components:
        kcm: {success: true}
        capi: {error: "HelmRelease kcm-system/capi is not yet ready: Helm install failed"}
        aws: {error: Some dependencies are not ready yet. Waiting for capi}
      conditions: [Ready=False/NotAllComponentsHealthy]
  no-release:
    row: "False | Failed | 0/0 | <none> | "
    status: {conditions: [Ready=False/ReleaseIsNotFound]}
