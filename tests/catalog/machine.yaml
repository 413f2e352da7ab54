x-crd: others/machines.yaml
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
    after: {59m: Pending, 61m: Failed/Stuck}
    status: {phase: Provisioning, conditions: [Ready=False/NotReady/now-1h]}
  broken:
    row: "a | Unknown | Failed |  |  |  | Running | v1.34.1"
    status: {phase: Running, conditions: [Ready=Unknown/ReadyUnknown/now-1h]}
  just-joined:
    row: "a | False | Pending |  |  |  | Running | v1.34.1"
    status: {phase: Running, conditions: [Ready=False/NotReady]}
  v1beta1-broken:
    row: "a |  | Failed |  |  |  | Failed | v1.34.1"
    message: CreateError
    x-offline: true
    apiVersion: cluster.x-k8s.io/v1beta1
    status: {phase: Failed, failureReason: CreateError}
  deleting:
    row: "a | False | Deleting |  |  |  | Deleting | v1.34.1"
    status:
      phase: Deleting
      conditions: [Ready=False/NotReady]
  provider-gave-up:
    row: "a | False | Failed |  |  |  | Provisioning | v1.34.1"
    message: no such image
    status:
      phase: Provisioning
      deprecated: {v1beta1: {failureMessage: no such image}}
      conditions: [Ready=False/NotReady]
  provider-recovered:
    row: "a | True | Ready |  |  |  | Running | v1.34.1"
    status:
      phase: Running
      deprecated: {v1beta1: {failureMessage: no such image}}
      conditions: [Ready=True/Ready]
  launch-failed:
    row: "a | False | Failed |  |  |  | Provisioning | v1.34.1"
    message: InstanceProvisionFailed
    status:
      phase: Provisioning
      conditions: [Ready=False/NotReady, InfrastructureReady=False/InstanceProvisionFailed]
  waits-for-its-node:
    row: "a | Unknown | Pending |  |  |  | Provisioned | v1.34.1"
    reason: WaitingForNode
    after: {29m: Pending, 31m: Failed/Stuck}
    status:
      phase: Provisioned
      conditions:
        - Ready=Unknown/ReadyUnknown
        - InfrastructureReady=True/Ready
        - NodeHealthy=Unknown/InspectionFailed/now-1h
  joined-after-a-slow-start:
    row: "a | False | Pending |  |  |  | Running | v1.34.1"
    after: {9m: Pending, 11m: Failed/NotReady}
    status:
      phase: Running
      conditions: [Ready=False/NotReady/now-40m, NodeHealthy=False/NodeNotHealthy]
  fails-a-health-check:
    row: "a | False | Failed |  |  |  | Running | v1.34.1"
    message: UnhealthyNode
    status:
      phase: Running
      conditions: [Ready=False/NotReady, HealthCheckSucceeded=False/UnhealthyNode]
  updating:
    row: "a | False | Pending |  |  |  | Updating | v1.34.1"
    reason: Updating
    status:
      phase: Updating
      conditions: [Ready=False/NotReady, Updating=True/InPlaceUpdating]
  update-failed:
    row: "a | False | Failed |  |  |  | Updating | v1.34.1"
    reason: UpdateFailed
    status:
      phase: Updating
      conditions: [Ready=False/NotReady, Updating=True/InPlaceUpdateFailed]
  paused-as-it-joins:
    row: "a | False | Paused |  |  |  | Running | v1.34.1"
    after: {48h: Paused}
    status:
      phase: Running
      conditions: [Ready=False/NotReady/now-1m, Paused=True/Paused]
  paused-after-a-long-fault:
    row: "a | False | Failed |  |  |  | Running | v1.34.1"
    reason: NotReady
    status:
      phase: Running
      conditions: [Ready=False/NotReady/now-48h, Paused=True/Paused]
  unknown:
    row: "a |  | Unknown |  |  |  | Unknown | v1.34.1"
    status:
      phase: Unknown
  edited:
    row: "a | True | Pending |  |  |  | Running | v1.34.1"
    x-offline: true
    reason: NotObserved
    metadata: {generation: 2}
    status:
      phase: Running
      observedGeneration: 1
      conditions: [Ready=True/Ready/now-48h]
  placed-by-its-provider:
    row: "a | True | Ready |  |  | zone-a | Running | v1.34.1"
    status:
      phase: Running
      failureDomain: zone-a
      conditions: [Ready=True/Ready]
