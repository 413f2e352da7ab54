apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: machinedeployments.cluster.x-k8s.io
  labels:
    statline.dev/project: cluster-api
spec:
  variables:
    # The conditions of v1beta2, which the last releases of v1beta1 keep in a place of their own.
    - {name: conditions, expression: "self.status.?v1beta2.?conditions.or(self.status.?conditions).orValue([])"}
    - {name: phase, expression: "self.status.?phase.orValue('')"}
    - {name: available, expression: "variables.conditions.filter(c, c.type == 'Available')[?0]"}
    - name: paused
      expression: variables.conditions.filter(c, c.type == 'Paused' && c.status == 'True')[?0]
    - name: remediating
      expression: variables.conditions.filter(c, c.type == 'Remediating' && c.status == 'True')[?0]
    - name: scalingUp
      expression: variables.conditions.filter(c, c.type == 'ScalingUp' && c.status == 'True')[?0]
    - name: change
      expression: |-
        variables.conditions.filter(c, c.type in ['RollingOut', 'ScalingUp', 'ScalingDown'] && c.status == 'True')[?0]
    - name: unreadyMachines
      expression: |-
        variables.conditions.filter(c, c.type in ['MachinesReady', 'MachineSetReady'] && c.status != 'True')[?0]
    # A change that makes progress turns one of these for each machine, one way or the other.
    - name: lastTurn
      expression: |-
        variables.conditions
          .filter(c, c.type in ['RollingOut', 'ScalingUp', 'ScalingDown', 'Available', 'Paused',
            'MachinesReady', 'MachineSetReady'])
          .filter(c, has(c.lastTransitionTime)).map(c, c.lastTransitionTime).sort().last()
    # At the start of a rollout only the deprecated count is behind. The others wait for each Machine's own condition.
    - name: countsDiffer
      expression: |-
        [self.status.?replicas, self.status.?readyReplicas, self.status.?upToDateReplicas,
          self.status.?updatedReplicas.or(self.status.?deprecated.?v1beta1.?updatedReplicas)]
          .exists(count, count.hasValue() && count.value() != self.?spec.?replicas.orValue(count.value()))
    - {name: failure, expression: "self.status.?failureMessage.or(self.status.?failureReason)"}
    - name: fault
      expression: |-
        (self.status.?conditions.orValue([]) + self.status.?deprecated.?v1beta1.?conditions.orValue([])).filter(c,
          c.type == 'Ready' && c.status == 'False'
            && (c.?severity.orValue('') == 'Error' || c.?reason.orValue('').endsWith('Failed')))[?0]
  rules:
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
        variables.available.?status.orValue('True') != 'True'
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
    # The template may be applied a moment after the MachineDeployment.
    - when: variables.scalingUp.?message.orValue('').matches('blocked .*not exist')
      word: Pending
      reason: TemplateMissing
      description: It cannot make machines, because a template does not exist.
      message: variables.scalingUp.?message
      since: variables.scalingUp.?lastTransitionTime
      timeout: 5m
    # With OnDelete, a rollout waits for a person to delete each old machine.
    - when: |-
        self.?spec.?rollout.?strategy.or(self.?spec.?strategy).?type.orValue('') == 'OnDelete'
          && variables.change.?type.orValue('') == 'RollingOut'
          && !variables.scalingUp.hasValue() && !variables.unreadyMachines.hasValue()
      word: Pending
      reason: WaitingForDeletes
      description: Its strategy is OnDelete, and old machines are left.
      message: variables.change.?message
      timeout: never
    - when: variables.change.hasValue()
      word: Pending
      reason: Changing
      description: It is scaling or rolling out. The timeout starts again with each machine.
      message: |-
        optional.ofNonZeroValue(variables.unreadyMachines.or(variables.change).?message.orValue(''))
          .orValue('Its machines are being replaced or scaled.')
      since: variables.lastTurn
      timeout: 1h
    - when: variables.phase == 'Unknown'
      word: Unknown
      reason: PhaseUnknown
      description: Cluster API does not know its phase.
    - when: variables.available.?status.orValue('True') != 'True'
      word: Pending
      reason: NotAvailable
      message: |-
        optional.ofNonZeroValue(variables.unreadyMachines.or(variables.available).?message.orValue(''))
          .orValue('It has too few available machines.')
      since: variables.lastTurn
    - when: variables.unreadyMachines.hasValue() && (variables.countsDiffer || variables.phase != 'Running')
      word: Pending
      reason: MachinesNotReady
      description: It is available, but some machines are not ready.
      message: |-
        optional.ofNonZeroValue(variables.unreadyMachines.?message.orValue('')).orValue('Some machines are not ready.')
      since: variables.lastTurn
      timeout: 1h
    - when: variables.phase == ''
      word: Pending
      reason: NotReported
      description: Its controller has not reported on it.
      message: "'Cluster API has not reported on it.'"
      since: self.metadata.?creationTimestamp
    # Older releases have no condition for a rollout, and so no clock of its progress.
    - when: variables.countsDiffer || variables.phase != 'Running'
      word: Pending
      reason: Scaling
      description: Its counts differ from its spec, and no condition says why.
      message: "'Its machines are being replaced or scaled.'"
      timeout: never
    - when: self.status.?observedGeneration.optMap(seen, seen < self.metadata.?generation.orValue(0)).orValue(false)
      word: Pending
      reason: NotObserved
      description: Its controller has not reported on the latest spec.
      message: "'Cluster API has not finished a pass over the latest spec.'"
    - {word: Ready, reason: Available}
  fields:
    - name: replicasRatio
      type: string
      description: Ready machines out of desired machines.
      expression: ratio(self.?status.?readyReplicas.orValue(0), self.?spec.?replicas.orValue(1))
    - name: upToDateCount
      type: integer
      description: The machines that have the latest spec.
      expression: self.status.?upToDateReplicas.or(self.status.?updatedReplicas).orValue(0)
  columns:
    - {name: Cluster, jsonPath: .spec.clusterName}
    - {name: Ready, field: replicasRatio}
    - {name: Status, field: shortStatus}
    - {name: Up-to-date, field: upToDateCount}
    - {name: Phase, jsonPath: .status.phase}
    - {name: Version, jsonPath: .spec.template.spec.version}
    - {name: Message, field: errorSummary, wide: true}
