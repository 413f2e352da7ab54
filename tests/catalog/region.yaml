crd: k0rdent-others/regions.yaml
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
