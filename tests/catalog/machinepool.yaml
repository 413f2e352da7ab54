x-crd: cluster-api/machinepools.yaml
columns: CLUSTER | READY | STATUS | UP-TO-DATE | PHASE | VERSION | AGE
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachinePool
  metadata: {namespace: default}
  spec:
    clusterName: a
    replicas: 3
    template:
      spec:
        clusterName: a
        version: v1.34.1
        bootstrap: {dataSecretName: a}
        infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachine, name: a}
samples:
  healthy:
    row: "a | 3/3 | Ready | 3 | Running | v1.34.1"
    status: {phase: Running, replicas: 3, readyReplicas: 3, upToDateReplicas: 3}
  busy:
    row: "a | 1/3 | Pending |  | ScalingUp | v1.34.1"
    after: {119m: Pending, 121m: Failed/Stuck}
    status: {phase: ScalingUp, replicas: 3, readyReplicas: 3, deprecated: {v1beta1: {readyReplicas: 1}}}
  none-joined:
    row: "a | 0/3 | Pending |  | ScalingUp | v1.34.1"
    status:
      phase: ScalingUp
      replicas: 3
      readyReplicas: 3
      deprecated: {v1beta1: {unavailableReplicas: 3}}
  broken:
    row: "a | 0/3 | Failed |  | Failed | v1.34.1"
    status: {phase: Failed}
  gke-autoscaled:
    row: "a | 5/5 | Ready |  | ScalingDown | v1.34.1"
    spec: {template: {spec: {infrastructureRef: {kind: GCPManagedMachinePool}}}}
    status: {phase: ScalingDown, replicas: 5, readyReplicas: 0, deprecated: {v1beta1: {readyReplicas: 5}}}
  deleting:
    row: "a | 3/3 | Deleting |  | Deleting | v1.34.1"
    status:
      phase: Deleting
      replicas: 3
      deprecated: {v1beta1: {readyReplicas: 3}}
  provider-gave-up:
    row: "a | 3/3 | Failed |  | Running | v1.34.1"
    message: out of quota
    status:
      phase: Running
      replicas: 3
      deprecated: {v1beta1: {readyReplicas: 3, failureMessage: out of quota}}
  launch-failed:
    row: "a | 0/3 | Failed |  | Provisioning | v1.34.1"
    message: ASGProvisionFailed
    status:
      phase: Provisioning
      replicas: 3
      deprecated: {v1beta1: {readyReplicas: 0, conditions: [Ready=False/ASGProvisionFailed]}}
  never-joins:
    row: "a | 1/3 | Failed |  | ScalingUp | v1.34.1"
    reason: Stuck
    message: 1/3
    status:
      phase: ScalingUp
      replicas: 3
      deprecated: {v1beta1: {readyReplicas: 1, conditions: [Ready=False/WaitingForReplicasReady/now-3h]}}
  paused:
    row: "a | 3/3 | Paused |  | Running | v1.34.1"
    status:
      phase: Running
      replicas: 3
      deprecated: {v1beta1: {readyReplicas: 3}}
      conditions: [Paused=True/Paused]
  unknown:
    row: "a | 3/3 | Unknown |  | Unknown | v1.34.1"
    status:
      phase: Unknown
      replicas: 3
      deprecated: {v1beta1: {readyReplicas: 3}}
  autoscaled:
    row: "a | 5/3 | Pending |  | Scaling | v1.34.1"
    after: {48h: Pending/Autoscaled}
    status:
      phase: Scaling
      replicas: 5
      deprecated: {v1beta1: {readyReplicas: 5}}
  edited:
    row: "a | 3/3 | Pending |  | Running | v1.34.1"
    x-offline: true
    reason: NotObserved
    metadata: {generation: 2}
    status:
      phase: Running
      readyReplicas: 3
      observedGeneration: 1
  new:
    row: "a | 0/3 | Pending |  |  | v1.34.1"
    after: {31m: Failed/Stuck}
