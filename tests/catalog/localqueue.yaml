x-crd: catalog/localqueues.kueue.x-k8s.io.json
columns: STATUS | CLUSTERQUEUE | PENDING WORKLOADS | ADMITTED WORKLOADS | AGE
object:
  apiVersion: kueue.x-k8s.io/v1beta2
  kind: LocalQueue
  metadata: {namespace: default}
  spec: {clusterQueue: lab}
samples:
  healthy:
    row: "Ready | lab | 2 | 3"
    reason: Active
    status: {pendingWorkloads: 2, admittedWorkloads: 3, conditions: [Active=True/Ready]}
  busy:
    row: "Pending | lab |  | "
    reason: NotReported
  broken:
    row: "Failed | lab |  | "
    reason: ClusterQueueNotFound
    status: {conditions: [Active=False/ClusterQueueDoesNotExist]}
  edited:
    row: "Pending | lab |  | "
    reason: SpecChanged
    after: {11m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status: {conditions: [{type: Active, status: "True", observedGeneration: 1}]}
  stopped:
    row: "Paused | lab |  | "
    spec: {stopPolicy: Hold}
    status: {conditions: [Active=False/Stopped]}
  cluster-queue-inactive:
    row: "Failed | lab |  | "
    reason: ClusterQueueInactive
    message: ClusterQueue lab is not active
    status: {conditions: [Active=False/ClusterQueueIsInactive]}
  cluster-queue-stopped:
    row: "Paused | held |  | "
    reason: ClusterQueueStopped
    x-offline: true
    related: [{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: held}, spec: {stopPolicy: Hold}}]
    spec: {clusterQueue: held}
    status: {conditions: [Active=False/ClusterQueueIsInactive]}
