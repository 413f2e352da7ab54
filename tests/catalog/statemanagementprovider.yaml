x-crd: k0rdent-others/statemanagementproviders.yaml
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
    after: {4m: Pending, 6m: Failed/PartNotReady}
    status: {ready: false, conditions: [AdapterReady=True/Ready, ProvisionerReady=False/NotReady]}
  broken:
    row: "false | Failed | Adapter"
    message: NotReady
    status: {ready: false, conditions: [AdapterReady=False/NotReady/now-1h]}
  suspended:
    row: "true | Paused | <none>"
    spec: {suspend: true}
    status: {ready: true, conditions: [AdapterReady=True/Ready]}
  suspended-and-broken:
    row: "false | Failed | Adapter"
    spec: {suspend: true}
    status: {ready: false, conditions: [AdapterReady=False/NotReady/now-1h]}
  edited:
    row: "true | Pending | <none>"
    reason: NotObserved
    status:
      ready: true
      conditions:
        - type: AdapterReady
          status: "True"
          reason: Ready
          message: ready
          lastTransitionTime: now-48h
          observedGeneration: 0
  new:
    row: "false | Pending | <none>"
    after: {6m: Failed/Stuck}
    status: {ready: false}
