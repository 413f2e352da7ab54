apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: clusters.cluster.x-k8s.io
  labels:
    statline.dev/project: cluster-api
spec:
  variables:
    # The conditions of v1beta2, which the last releases of v1beta1 keep in a place of their own.
    - {name: conditions, expression: "self.status.?v1beta2.?conditions.or(self.status.?conditions).orValue([])"}
    - {name: phase, expression: "self.status.?phase.orValue('')"}
    - name: available
      expression: variables.conditions.filter(c, c.type == 'Available')[?0].or(condition(self, 'Ready'))
    - name: paused
      expression: variables.conditions.filter(c, c.type == 'Paused' && c.status == 'True')[?0]
    - name: remediating
      expression: variables.conditions.filter(c, c.type == 'Remediating' && c.status == 'True')[?0]
    - name: noProbe
      expression: variables.conditions.filter(c, c.type == 'RemoteConnectionProbe' && c.status == 'False')[?0]
    - name: topology
      expression: variables.conditions.filter(c, c.type == 'TopologyReconciled' && c.status == 'False')[?0]
    # The condition that says that the control plane has come up.
    - name: started
      expression: |-
        variables.conditions.filter(c, c.type == 'ControlPlaneInitialized')[?0]
          .or(variables.conditions.filter(c, c.type == 'ControlPlaneAvailable')[?0])
    - {name: hasStarted, expression: "variables.started.?status.orValue('') == 'True'"}
    - name: change
      expression: |-
        variables.conditions.filter(c, c.type in ['RollingOut', 'ScalingUp', 'ScalingDown'] && c.status == 'True')[?0]
    - name: unreadyMachines
      expression: variables.conditions.filter(c, c.type.endsWith('MachinesReady') && c.status != 'True')[?0]
    # A change that makes progress turns one of these for each machine, one way or the other.
    - name: lastTurn
      expression: |-
        variables.conditions
          .filter(c, c.type in ['RollingOut', 'ScalingUp', 'ScalingDown', 'Available', 'Ready', 'Paused',
            'ControlPlaneInitialized', 'ControlPlaneMachinesReady', 'WorkerMachinesReady'])
          .filter(c, has(c.lastTransitionTime)).map(c, c.lastTransitionTime).sort().last()
    # GKE's provider never counts a worker as available.
    - name: lacksMachines
      expression: |-
        self.status.?controlPlane.?availableReplicas.orValue(0) < self.status.?controlPlane.?desiredReplicas.orValue(0)
          || self.status.?workers.?availableReplicas.orValue(0) < self.status.?workers.?desiredReplicas.orValue(0)
            && self.?spec.?infrastructureRef.?kind.orValue('') != 'GCPManagedCluster'
    # From v1beta2 a failure is not final and is never cleared, so it counts only until the object works.
    - name: failure
      expression: |-
        variables.available.?status.orValue('') != 'True' && self.status.?deprecated.?v1beta1.hasValue()
          ? self.status.deprecated.v1beta1.?failureMessage.or(self.status.deprecated.v1beta1.?failureReason)
          : self.status.?failureMessage.or(self.status.?failureReason)
    - name: fault
      expression: |-
        (self.status.?conditions.orValue([]) + self.status.?deprecated.?v1beta1.?conditions.orValue([])).filter(c,
          c.type in ['Ready', 'InfrastructureReady'] && c.status == 'False'
            && (c.?severity.orValue('') == 'Error' || c.?reason.orValue('').endsWith('Failed')))[?0]
  rules:
    - {when: "variables.phase in ['Deleting', 'Deleted']", word: Deleting, reason: Deleting}
    - when: variables.failure.hasValue() || variables.phase == 'Failed'
      word: Failed
      reason: ProviderFailed
      description: Its provider has given up.
      message: variables.failure.orValue('Its phase is Failed.')
    - when: variables.fault.hasValue()
      word: Failed
      reason: ProviderError
      description: Its provider's last attempt failed.
      message: |-
        variables.fault.optMap(c, c.?message.orValue('') != '' ? c.message : c.?reason.orValue(c.type + ' is False.'))
      since: variables.fault.?lastTransitionTime
    - when: variables.topology.?reason.orValue('').endsWith('ReconcileFailed')
      word: Failed
      reason: TopologyFailed
      description: Its ClusterClass cannot be applied.
      message: |-
        optional.ofNonZeroValue(variables.topology.?message.orValue('')).orValue('The topology cannot be applied.')
      since: variables.topology.?lastTransitionTime
    # The probe is also False from a cluster's creation until its first answer.
    - when: |-
        variables.hasStarted && variables.noProbe.hasValue()
          && !variables.noProbe.?message.orValue('').contains('not established yet')
          && timestamp(variables.noProbe.value().lastTransitionTime)
            >= timestamp(variables.started.value().lastTransitionTime)
      word: Failed
      reason: Unreachable
      description: Its API server has stopped answering.
      message: |-
        optional.ofNonZeroValue(variables.noProbe.?message.orValue('')).orValue('Its API server does not answer.')
      since: variables.noProbe.?lastTransitionTime
    - when: variables.remediating.hasValue()
      word: Failed
      reason: Remediating
      description: A machine has failed a health check, and is being replaced.
      message: |-
        optional.ofNonZeroValue(variables.remediating.?message.orValue(''))
          .orValue('An unhealthy machine is being replaced.')
      since: variables.remediating.?lastTransitionTime
    # No change excuses two hours of this. A pause stops the clock, since the conditions are then left as they are.
    - when: |-
        variables.hasStarted && variables.available.?status.orValue('True') != 'True'
          && variables.available.?lastTransitionTime.optMap(start, timestamp(start) + duration('2h')).optMap(end,
            variables.paused.?lastTransitionTime.optMap(pause, timestamp(pause) > end).orValue(isPast(end))
          ).orValue(false)
      word: Failed
      reason: NotAvailable
      message: |-
        optional.ofNonZeroValue(variables.available.?message.orValue(''))
          .orValue('It has not been available for two hours.')
    - when: >-
        self.?spec.?paused.orValue(false) || variables.paused.hasValue()
          || self.metadata.?annotations[?'cluster.x-k8s.io/paused'].hasValue()
      word: Paused
      reason: Paused
      since: variables.paused.?lastTransitionTime
    - when: variables.hasStarted && variables.noProbe.hasValue()
      word: Pending
      reason: Connecting
      description: Its control plane is up, but has not answered yet.
      message: "'Its control plane is up, but its API server has not answered.'"
      since: variables.started.?lastTransitionTime
      timeout: 10m
    - when: variables.phase in ['Pending', 'Provisioning'] || variables.started.hasValue() && !variables.hasStarted
      word: Pending
      reason: Provisioning
      message: |-
        optional.ofNonZeroValue(variables.available.?message.orValue('')).orValue('Its control plane has not come up.')
      since: variables.lastTurn.or(self.metadata.?creationTimestamp)
      timeout: 1h
    # Up to v1beta1, only the reason of Ready tells of a change.
    - when: variables.change.hasValue() || variables.available.?reason.orValue('').matches('^(Scaling|Rolling|Waiting)')
      word: Pending
      reason: Changing
      description: It is scaling or rolling out. The timeout starts again with each machine.
      message: variables.unreadyMachines.or(variables.change).or(variables.available).?message
      since: variables.lastTurn
      timeout: 1h
    - when: variables.available.?status.orValue('True') != 'True'
      word: Pending
      reason: NotAvailable
      message: optional.ofNonZeroValue(variables.available.?message.orValue('')).orValue('It is not available.')
      since: variables.lastTurn
    - when: variables.lacksMachines && variables.unreadyMachines.hasValue()
      word: Pending
      reason: MachinesNotReady
      description: It is available, but some machines are not ready.
      message: |-
        optional.ofNonZeroValue(variables.unreadyMachines.?message.orValue('')).orValue('Some machines are not ready.')
      since: variables.lastTurn
      timeout: 1h
    # A pool's nodes have no condition here, and so no clock. The MachinePool has one.
    - when: variables.lacksMachines
      word: Pending
      reason: NodesNotAvailable
      description: It is available, but lacks nodes that no Machine accounts for, as in a pool.
      message: "'It has fewer available nodes than it wants.'"
      timeout: never
    # A lifecycle hook may hold an upgrade for as long as it likes. A deferred upgrade is not under way.
    - when: variables.topology.hasValue() && !variables.topology.?reason.orValue('').endsWith('Deferred')
      word: Pending
      reason: TopologyPending
      description: A change of its topology waits, as for a lifecycle hook.
      message: variables.topology.?message
      timeout: never
    - when: self.status.?observedGeneration.optMap(seen, seen < self.metadata.?generation.orValue(0)).orValue(false)
      word: Pending
      reason: NotObserved
      description: Its controller has not reported on the latest spec.
      message: "'Cluster API has not finished a pass over the latest spec.'"
    - when: variables.available.hasValue() || self.status.?controlPlaneReady.orValue(false)
      word: Ready
      reason: Available
    - word: Pending
      reason: NotReported
      description: Its controller has not reported on it.
      message: "'Cluster API has not reported on it.'"
      since: self.metadata.?creationTimestamp
  fields:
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
    - {name: Message, field: errorSummary, wide: true}
