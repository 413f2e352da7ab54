apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: leaderworkersets.leaderworkerset.x-k8s.io
  labels:
    statline.dev/project: lws
spec:
  fields:
    - name: replicasRatio
      type: string
      description: Ready groups out of desired groups.
      expression: ratio(self.?status.?readyReplicas.orValue(0), self.?spec.?replicas.orValue(1))
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Pending while groups start or are replaced. Failed when the controller has given up on
        a group, or cannot set up its scheduling.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : condition(self, 'Degraded').?status.orValue('') == 'True' ? 'Failed'
        : condition(self, 'WorkloadSchedulingCreated').?status.orValue('') == 'False' ? 'Failed'
        : self.status.?observedGeneration.optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false)
          ? 'Pending'
        : self.status.?conditions.orValue([]).exists(c,
            c.type in ['Progressing', 'UpdateInProgress', 'UpgradeInProgress'] && c.status == 'True') ? 'Pending'
        : self.status.?readyReplicas.orValue(0) < self.?spec.?replicas.orValue(1) ? 'Pending'
        : condition(self, 'Available').?status.orValue('') == 'True' ? 'Ready'
        : 'Pending'
      selectable: true
  columns:
    - {name: Ready, field: replicasRatio}
    - {name: Status, field: shortStatus}
    - {name: Up-to-date}
    - {name: Size, jsonPath: .spec.leaderWorkerTemplate.size, type: integer, wide: true}
