crd: others/machines.yaml
columns: CLUSTER | READY | STATUS | UP-TO-DATE | NODE NAME | FAILURE DOMAIN | PHASE | VERSION | AGE
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  metadata: {namespace: default}
  spec:
    clusterName: a
    version: v1.34.1
    bootstrap: {dataSecretName: a}
    infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachine, name: a}
samples:
  healthy:
    row: "a | True | Ready | True | node-1 |  | Running | v1.34.1"
    status: {phase: Running, nodeRef: {name: node-1}, conditions: [Ready=True/Ready, UpToDate=True/UpToDate]}
  busy:
    row: "a | False | Pending |  |  |  | Provisioning | v1.34.1"
    status: {phase: Provisioning, conditions: [Ready=False/NotReady/now-1h]}
  broken:
    row: "a | Unknown | Failed |  |  |  | Running | v1.34.1"
    status: {phase: Running, conditions: [Ready=Unknown/ReadyUnknown/now-1h]}
  just-joined:
    row: "a | False | Pending |  |  |  | Running | v1.34.1"
    status: {phase: Running, conditions: [Ready=False/NotReady]}
  v1beta1-broken:
    row: "a |  | Failed |  |  |  | Failed | v1.34.1"
    offline: true
    apiVersion: cluster.x-k8s.io/v1beta1
    status: {phase: Failed, failureReason: CreateError}
