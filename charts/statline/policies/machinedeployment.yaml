apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: machinedeployments.cluster.x-k8s.io
  labels:
    statline.dev/project: cluster-api
spec:
  fields:
    - name: replicasRatio
      type: string
      description: Ready machines out of desired machines.
      expression: ratio(self.?status.?readyReplicas.orValue(0), self.?spec.?replicas.orValue(1))
    - name: upToDateCount
      type: integer
      description: The machines that have the latest spec.
      expression: self.status.?upToDateReplicas.or(self.status.?updatedReplicas).orValue(0)
    # Up to v1beta1 a failure has a reason, a message or the severity Error. From v1beta2 a machine that starts looks
    # like one that broke, so only time tells them apart.
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Pending while it scales or rolls out. Failed when a machine is being remediated, or it
        has been unavailable for 30 minutes with no change under way.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?spec.?paused.orValue(false) || self.?metadata.?annotations[?'cluster.x-k8s.io/paused'].hasValue()
          || condition(self, 'Paused').?status.orValue('') == 'True' ? 'Paused'
        : self.status.?phase.orValue('') == 'Failed'
          || has(self.status.failureReason) || has(self.status.failureMessage) ? 'Failed'
        : condition(self, 'Ready').?severity.orValue('') == 'Error'
          || condition(self, 'Ready').?reason.orValue('').endsWith('Failed') ? 'Failed'
        : condition(self, 'Remediating').?status.orValue('') == 'True' ? 'Failed'
        : self.status.?observedGeneration.optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false)
          ? 'Pending'
        : self.status.?conditions.orValue([]).exists(c,
            c.type in ['RollingOut', 'ScalingUp', 'ScalingDown'] && c.status == 'True') ? 'Pending'
        : self.status.?phase.orValue('') == 'Unknown' ? 'Unknown'
        : self.status.?phase.orValue('') != 'Running' ? 'Pending'
        : condition(self, 'Available').?status.orValue('') == 'False'
          ? (isPast(timestamp(condition(self, 'Available').?lastTransitionTime.orValue('1970-01-01T00:00:00Z'))
              + duration('30m')) ? 'Failed' : 'Pending')
        : [self.status.?replicas, self.status.?readyReplicas,
            self.status.?upToDateReplicas, self.status.?updatedReplicas]
            .exists(count, count.hasValue() && count.value() != self.?spec.?replicas.orValue(count.value()))
          ? 'Pending'
        : 'Ready'
      selectable: true
  columns:
    - {name: Cluster, jsonPath: .spec.clusterName}
    - {name: Ready, field: replicasRatio}
    - {name: Status, field: shortStatus}
    - {name: Up-to-date, field: upToDateCount}
    - {name: Phase, jsonPath: .status.phase}
    - {name: Version, jsonPath: .spec.template.spec.version}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Available")].message', wide: true}
