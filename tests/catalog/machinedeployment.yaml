crd: cluster-api/machinedeployments.yaml
columns: CLUSTER | READY | STATUS | UP-TO-DATE | PHASE | VERSION | AGE
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeployment
  metadata: {namespace: default}
  spec:
    clusterName: a
    replicas: 3
    selector: {matchLabels: {pool: a}}
    template:
      spec:
        clusterName: a
        version: v1.34.1
        bootstrap: {dataSecretName: a}
        infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachine, name: a}
samples:
  healthy:
    row: "a | 3/3 | Ready | 3 | Running | v1.34.1"
    status:
      phase: Running
      replicas: 3
      readyReplicas: 3
      upToDateReplicas: 3
      conditions: [Available=True/Available]
  busy:
    row: "a | 3/3 | Pending | 1 | Running | v1.34.1"
    status:
      phase: Running
      replicas: 4
      readyReplicas: 3
      upToDateReplicas: 1
      conditions: [Available=True/Available, RollingOut=True/RollingOut]
  broken:
    row: "a | 1/3 | Failed | 3 | Running | v1.34.1"
    status:
      phase: Running
      replicas: 3
      readyReplicas: 1
      upToDateReplicas: 3
      conditions: [Available=False/NotAvailable/now-1h]
  v1beta1-busy:
    row: "a | 1/3 | Pending | 3 | ScalingUp | v1.34.1"
    offline: true
    apiVersion: cluster.x-k8s.io/v1beta1
    status: {phase: ScalingUp, replicas: 3, readyReplicas: 1, updatedReplicas: 3}
