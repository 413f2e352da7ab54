apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: leaderworkersets.leaderworkerset.x-k8s.io
spec:
  fields:
    - name: replicasRatio
      type: string
      description: Ready groups out of desired groups.
      expression: ratio(self.?status.?readyReplicas.orValue(0), self.?spec.?replicas.orValue(1))
    - name: shortStatus
      type: string
      description: "The state in one word: Ready, Pending, Failed, Paused, Deleting or Unknown."
      expression: shortStatus(self)
      selectable: true
  columns:
    - {name: Ready, field: replicasRatio}
    - {name: Status, field: shortStatus}
    - {name: Up-to-date}
    - {name: Size, jsonPath: .spec.leaderWorkerTemplate.size, type: integer, wide: true}
