crd: cluster-api/machinepools.yaml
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
