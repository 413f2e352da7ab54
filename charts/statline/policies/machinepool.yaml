apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: machinepools.cluster.x-k8s.io
  labels:
    statline.dev/project: cluster-api
spec:
  fields:
    # Only the deprecated count is of real nodes with every provider. GKE scales a pool without changing its spec.
    - name: replicasRatio
      type: string
      description: Ready nodes out of desired nodes.
      expression: |-
        ratio(
          self.status.?deprecated.?v1beta1.orValue(self.status).?readyReplicas.orValue(0),
          self.?spec.?template.?spec.?infrastructureRef.?kind.orValue('') == 'GCPManagedMachinePool'
            && self.status.?replicas.orValue(0) > 0 ? self.status.replicas : self.?spec.?replicas.orValue(1))
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Pending while it comes up or scales. Failed when its provider reports a failure.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.status.?phase.orValue('') in ['Deleting', 'Deleted'] ? 'Deleting'
        : self.?metadata.?annotations[?'cluster.x-k8s.io/paused'].hasValue()
          || condition(self, 'Paused').?status.orValue('') == 'True' ? 'Paused'
        : self.status.?phase.orValue('') == 'Failed'
          || has(self.status.failureReason) || has(self.status.failureMessage) ? 'Failed'
        : self.status.?deprecated.?v1beta1.?failureMessage.hasValue() ? 'Failed'
        : (self.status.?conditions.orValue([]) + self.status.?deprecated.?v1beta1.?conditions.orValue([]))
            .exists(c, c.type == 'Ready' && c.?severity.orValue('') == 'Error') ? 'Failed'
        : self.status.?observedGeneration.optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false)
          ? 'Pending'
        : self.?spec.?template.?spec.?infrastructureRef.?kind.orValue('') == 'GCPManagedMachinePool'
          && self.status.?replicas.orValue(0) > 0
          ? (self.status.?deprecated.?v1beta1.orValue(self.status).?readyReplicas.orValue(0)
              < self.status.replicas ? 'Pending' : 'Ready')
        : self.status.?phase.orValue('') == 'Unknown' ? 'Unknown'
        : self.status.?phase.orValue('') != 'Running' || condition(self, 'Ready').?status.orValue('') == 'False'
          ? 'Pending'
        : 'Ready'
      selectable: true
  columns:
    - {name: Cluster, jsonPath: .spec.clusterName}
    - {name: Ready, field: replicasRatio}
    - {name: Status, field: shortStatus}
    - {name: Up-to-date, jsonPath: .status.upToDateReplicas, type: integer}
    - {name: Phase, jsonPath: .status.phase}
    - {name: Version, jsonPath: .spec.template.spec.version}
