x-crd: others/leaderworkersets.yaml
columns: READY | STATUS | UP-TO-DATE | AGE
object:
  apiVersion: leaderworkerset.x-k8s.io/v1
  kind: LeaderWorkerSet
  metadata: {namespace: default}
  spec: {replicas: 3, leaderWorkerTemplate: {workerTemplate: {}}}
samples:
  healthy:
    row: "3/3 | Ready | 3"
    reason: Available
    status: {readyReplicas: 3, updatedReplicas: 3, conditions: [Available=True/AllGroupsReady]}
  busy:
    row: "3/3 | Pending | 1"
    reason: Updating
    status:
      readyReplicas: 3
      updatedReplicas: 1
      conditions: [Available=False/AllGroupsReady, UpdateInProgress=True/GroupsUpdating]
  broken:
    row: "2/3 | Failed | 3"
    reason: Degraded
    status: {readyReplicas: 2, updatedReplicas: 3, conditions: [Degraded=True/ReplicaRestartBudgetExceeded]}
  new:
    row: "0/3 | Pending | "
    reason: NotReported
    after: {11m: Failed/Stuck}
  edited:
    row: "3/3 | Pending | 3"
    reason: SpecChanged
    after: {11m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status: {observedGeneration: 1, readyReplicas: 3, updatedReplicas: 3, conditions: [Available=True/AllGroupsReady]}
  starting:
    row: "2/3 | Pending | 3"
    reason: GroupsNotReady
    after: {59m: Pending, 61m: Failed/Stuck}
    status: {readyReplicas: 2, updatedReplicas: 3, conditions: [Progressing=True/GroupsProgressing]}
  slow-update:
    row: "2/3 | Pending | 3"
    after: {29m: Pending/Updating, 31m: Failed/UpdateStalled}
    status: {readyReplicas: 2, updatedReplicas: 3, conditions: [UpdateInProgress=True/GroupsUpdating/now-150m]}
  stalled-update:
    row: "2/3 | Failed | 1"
    reason: UpdateStalled
    message: of 3 groups, 1 are updated and 2 are ready
    status: {readyReplicas: 2, updatedReplicas: 1, conditions: [UpdateInProgress=True/GroupsUpdating/now-150m]}
  cannot-schedule:
    row: "0/3 | Failed | "
    reason: SchedulingFailed
    status: {conditions: [WorkloadSchedulingCreated=False/CreateFailed]}
