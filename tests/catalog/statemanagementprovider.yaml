crd: k0rdent-others/statemanagementproviders.yaml
columns: READY | STATUS | NOT-READY | AGE
object:
  apiVersion: k0rdent.mirantis.com/v1beta1
  kind: StateManagementProvider
  spec:
    adapter: {apiVersion: apps/v1, kind: Deployment, name: kcm, namespace: kcm-system, readinessRule: "true"}
    provisioner: [{apiVersion: apps/v1, kind: Deployment, name: addons, namespace: projectsveltos, readinessRule: "true"}]
    provisionerCRDs: [{group: config.projectsveltos.io, version: v1beta1, resources: [profiles]}]
    selector: {}
    suspend: false
samples:
  healthy:
    row: "true | Ready | <none>"
    status: {ready: true, conditions: [AdapterReady=True/Ready]}
  busy:
    row: "false | Pending | Provisioner"
    status: {ready: false, conditions: [AdapterReady=True/Ready, ProvisionerReady=False/NotReady]}
  broken:
    row: "false | Failed | Adapter"
    status: {ready: false, conditions: [AdapterReady=False/NotReady/now-1h]}
