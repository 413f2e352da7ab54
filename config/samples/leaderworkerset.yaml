# An object to try a policy on:
#   statline preview -f charts/statline/policies/leaderworkerset.yaml -f config/samples/leaderworkerset.yaml
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: inference
spec:
  replicas: 3
  leaderWorkerTemplate:
    size: 4
    workerTemplate: {}
status:
  replicas: 3
  readyReplicas: 2
  updatedReplicas: 3
