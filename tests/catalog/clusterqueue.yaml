crd: catalog/clusterqueues.kueue.x-k8s.io.json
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
    status:
      pendingWorkloads: 2
      admittedWorkloads: 3
      flavorsUsage:
        - {name: spot, resources: [{name: cpu, total: 2800m}, {name: memory, total: 80Gi}]}
        - {name: fixed, resources: [{name: cpu, total: 100m}, {name: memory, total: "0"}]}
      conditions: [Active=True/Ready]
  busy:
    row: "Pending | lab |  |  | cpu 0%, memory 0%"
  broken:
    row: "Failed | lab |  |  | cpu 0%, memory 0%"
    status: {conditions: [Active=False/FlavorNotFound]}
  stopped:
    row: "Paused | lab |  |  | cpu 0%, memory 0%"
    spec: {stopPolicy: Hold}
    status: {conditions: [Active=False/Stopped]}
  only-borrows:
    row: "Ready | lab |  |  | cpu borrowed"
    spec:
      resourceGroups: [{coveredResources: [cpu], flavors: [{name: spot, resources: [{name: cpu, nominalQuota: 0}]}]}]
    status:
      flavorsUsage: [{name: spot, resources: [{name: cpu, total: "2"}]}]
      conditions: [Active=True/Ready]
