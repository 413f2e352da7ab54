crd: catalog/localqueues.kueue.x-k8s.io.json
columns: STATUS | CLUSTERQUEUE | PENDING WORKLOADS | ADMITTED WORKLOADS | AGE
object:
  apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata: {namespace: default}
  spec: {clusterQueue: lab}
samples:
  healthy:
    row: "Ready | lab | 2 | 3"
    status: {pendingWorkloads: 2, admittedWorkloads: 3, conditions: [Active=True/Ready]}
  busy:
    row: "Pending | lab |  | "
  broken:
    row: "Failed | lab |  | "
    status: {conditions: [Active=False/ClusterQueueDoesNotExist]}
