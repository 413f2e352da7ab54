x-crd: catalog/clusterqueues.kueue.x-k8s.io.json
columns: STATUS | COHORT | PENDING WORKLOADS | ADMITTED WORKLOADS | USAGE | AGE
object:
  apiVersion: kueue.x-k8s.io/v1beta2
  kind: ClusterQueue
  spec:
    cohortName: lab
    resourceGroups:
      - coveredResources: [cpu, memory]
        flavors:
          - {name: spot, resources: [{name: cpu, nominalQuota: 6}, {name: memory, nominalQuota: 32Gi}]}
          - {name: fixed, resources: [{name: cpu, nominalQuota: "4"}, {name: memory, nominalQuota: 32Gi}]}
samples:
  healthy:
    row: "Ready | lab | 2 | 3 | cpu 29%, memory 125%"
    reason: Active
    status:
      pendingWorkloads: 2
      admittedWorkloads: 3
      flavorsUsage:
        - {name: spot, resources: [{name: cpu, total: 2800m}, {name: memory, total: 80Gi}]}
        - {name: fixed, resources: [{name: cpu, total: 100m}, {name: memory, total: "0"}]}
      conditions: [Active=True/Ready]
  busy:
    row: "Pending | lab |  |  | cpu 0%, memory 0%"
    reason: NotReported
  broken:
    row: "Failed | lab |  |  | cpu 0%, memory 0%"
    reason: Inactive
    status: {conditions: [Active=False/FlavorNotFound]}
  stopped:
    row: "Paused | lab |  |  | cpu 0%, memory 0%"
    reason: Stopped
    spec: {stopPolicy: Hold}
    status: {conditions: [Active=False/Stopped]}
  only-borrows:
    row: "Ready | lab |  |  | cpu borrowed"
    spec:
      resourceGroups: [{coveredResources: [cpu], flavors: [{name: spot, resources: [{name: cpu, nominalQuota: 0}]}]}]
    status:
      flavorsUsage: [{name: spot, resources: [{name: cpu, total: "2"}]}]
      conditions: [Active=True/Ready]
  edited:
    row: "Pending | lab |  |  | cpu 0%, memory 0%"
    reason: SpecChanged
    after: {11m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status: {conditions: [{type: Active, status: "True", observedGeneration: 1}]}
  stopped-and-broken:
    row: "Failed | lab |  |  | cpu 0%, memory 0%"
    message: missing ResourceFlavor
    spec: {stopPolicy: Hold}
    status:
      conditions:
        - type: Active
          status: "False"
          reason: Stopped
          message: "Can't admit new workloads: is stopped, references missing ResourceFlavor(s): spot."
          lastTransitionTime: now-0s
  terminating:
    row: "Deleting | lab |  |  | cpu 0%, memory 0%"
    status: {conditions: [Active=False/Terminating]}
