apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: clusters.cluster.x-k8s.io
  labels:
    statline.dev/project: cluster-api
spec:
  fields:
    # Up to v1beta1 a failure has a reason, a message or the severity Error. From v1beta2 a machine that starts looks
    # like one that broke, so only time tells them apart.
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Pending while it comes up, scales or rolls out. Failed when it cannot be reached, a
        machine is being remediated, or it has been unavailable for 30 minutes with no change under way.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.status.?phase.orValue('') in ['Deleting', 'Deleted'] ? 'Deleting'
        : self.?spec.?paused.orValue(false) || self.?metadata.?annotations[?'cluster.x-k8s.io/paused'].hasValue()
          || condition(self, 'Paused').?status.orValue('') == 'True' ? 'Paused'
        : self.status.?phase.orValue('') == 'Failed'
          || has(self.status.failureReason) || has(self.status.failureMessage) ? 'Failed'
        : condition(self, 'Ready').?severity.orValue('') == 'Error'
          || condition(self, 'Ready').?reason.orValue('').endsWith('Failed') ? 'Failed'
        : condition(self, 'TopologyReconciled').?reason.orValue('').endsWith('ReconcileFailed')
          || condition(self, 'Remediating').?status.orValue('') == 'True' ? 'Failed'
        : self.status.?phase.orValue('') in ['Pending', 'Provisioning'] ? 'Pending'
        : condition(self, 'RemoteConnectionProbe').?status.orValue('') == 'False'
          && condition(self, 'ControlPlaneAvailable').?status.orValue('False') != 'False' ? 'Failed'
        : self.status.?observedGeneration.optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false)
          ? 'Pending'
        : self.status.?conditions.orValue([]).exists(c,
            c.type in ['RollingOut', 'ScalingUp', 'ScalingDown'] && c.status == 'True') ? 'Pending'
        : condition(self, 'Available').or(condition(self, 'Ready')).optMap(c,
            c.status == 'True'
              ? ([self.status.?controlPlane, self.status.?workers].exists(count,
                  count.?availableReplicas.orValue(0) < count.?desiredReplicas.orValue(0)) ? 'Pending' : 'Ready')
            : c.?reason.orValue('').matches('^(Scaling|Rolling|Waiting)') ? 'Pending'
            : isPast(timestamp(c.?lastTransitionTime.orValue('1970-01-01T00:00:00Z')) + duration('30m')) ? 'Failed'
            : 'Pending'
          ).orValue(self.status.?controlPlaneReady.orValue(false) ? 'Ready' : 'Pending')
      selectable: true
    - name: controlPlaneRatio
      type: string
      description: Available control plane machines out of those desired; a dash where none are counted.
      expression: |-
        self.status.?controlPlane.or(self.status.?v1beta2.?controlPlane)
          .optMap(count, ratio(count.?availableReplicas.orValue(0), count.?desiredReplicas.orValue(0)))
          .orValue('-')
    - name: workersRatio
      type: string
      description: Available worker machines out of those desired; a dash where none are counted.
      expression: |-
        self.status.?workers.or(self.status.?v1beta2.?workers)
          .optMap(count, ratio(count.?availableReplicas.orValue(0), count.?desiredReplicas.orValue(0)))
          .orValue('-')
  columns:
    - {name: Status, field: shortStatus}
    - {name: ClusterClass}
    - {name: Control-plane, field: controlPlaneRatio}
    - {name: Workers, field: workersRatio}
    - {name: Phase, jsonPath: .status.phase}
    - {name: Version, jsonPath: .spec.topology.version}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Available")].message', wide: true}
