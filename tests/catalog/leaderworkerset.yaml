crd: others/leaderworkersets.yaml
columns: READY | STATUS | UP-TO-DATE | AGE
object:
  apiVersion: leaderworkerset.x-k8s.io/v1
  kind: LeaderWorkerSet
  metadata: {namespace: default}
  spec: {replicas: 3, leaderWorkerTemplate: {workerTemplate: {}}}
samples:
  healthy:
    row: "3/3 | Ready | 3"
    status: {readyReplicas: 3, updatedReplicas: 3, conditions: [Available=True/AllGroupsReady]}
  busy:
    row: "3/3 | Pending | 1"
    status:
      readyReplicas: 3
      updatedReplicas: 1
      conditions: [Available=False/AllGroupsReady, UpdateInProgress=True/GroupsUpdating]
  broken:
    row: "2/3 | Failed | 3"
    status: {readyReplicas: 2, updatedReplicas: 3, conditions: [Degraded=True/ReplicaRestartBudgetExceeded]}
