apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: machines.cluster.x-k8s.io
  labels:
    statline.dev/project: cluster-api
spec:
  variables:
    # The conditions of v1beta2, which the last releases of v1beta1 keep in a place of their own.
    - {name: conditions, expression: "self.status.?v1beta2.?conditions.or(self.status.?conditions).orValue([])"}
    - {name: phase, expression: "self.status.?phase.orValue('')"}
    - {name: ready, expression: "variables.conditions.filter(c, c.type == 'Ready')[?0]"}
    - name: paused
      expression: variables.conditions.filter(c, c.type == 'Paused' && c.status == 'True')[?0]
    - name: unhealthy
      expression: variables.conditions.filter(c, c.type == 'HealthCheckSucceeded' && c.status == 'False')[?0]
    - {name: updating, expression: "variables.conditions.filter(c, c.type == 'Updating')[?0]"}
    - name: unready
      expression: variables.conditions.filter(c, c.type in ['Ready', 'NodeHealthy'] && c.status != 'True')
    - name: cause
      expression: variables.unready.map(c, c.?message.orValue('')).filter(text, text != '')[?0]
    # Ready is False from a machine's creation, so its time alone would blame a node that has only just joined.
    - name: lastTurn
      expression: |-
        (variables.conditions
          .filter(c, c.type in ['Ready', 'BootstrapConfigReady', 'InfrastructureReady', 'NodeHealthy', 'Updating']
            || c.type == 'Paused' && c.status == 'False')
          .filter(c, has(c.lastTransitionTime)).map(c, c.lastTransitionTime)
          + (has(self.status.lastUpdated) ? [self.status.lastUpdated] : [])
        ).sort().last()
    # From v1beta2 a failure is not final and is never cleared, so it counts only until the object works.
    - name: failure
      expression: |-
        variables.ready.?status.orValue('') != 'True' && self.status.?deprecated.?v1beta1.hasValue()
          ? self.status.deprecated.v1beta1.?failureMessage.or(self.status.deprecated.v1beta1.?failureReason)
          : self.status.?failureMessage.or(self.status.?failureReason)
    - name: fault
      expression: |-
        (self.status.?conditions.orValue([]) + self.status.?deprecated.?v1beta1.?conditions.orValue([])).filter(c,
          c.type in ['Ready', 'InfrastructureReady', 'BootstrapConfigReady'] && c.status == 'False'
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
    - when: variables.unhealthy.hasValue()
      word: Failed
      reason: HealthCheckFailed
      message: |-
        optional.ofNonZeroValue(variables.unhealthy.?message.orValue('')).orValue('It fails a MachineHealthCheck.')
      since: variables.unhealthy.?lastTransitionTime
    - when: variables.updating.?reason.orValue('') == 'InPlaceUpdateFailed'
      word: Failed
      reason: UpdateFailed
      message: |-
        optional.ofNonZeroValue(variables.updating.?message.orValue('')).orValue('Its update in place has failed.')
    # A pause stops the clock, since the conditions are then left as they are.
    - when: |-
        variables.phase == 'Running' && size(variables.unready) > 0
          && variables.lastTurn.optMap(start, timestamp(start) + duration('10m')).optMap(end,
            variables.paused.?lastTransitionTime.optMap(pause, timestamp(pause) > end).orValue(isPast(end))
          ).orValue(false)
      word: Failed
      reason: NotReady
      message: variables.cause.orValue('It has not been ready for 10 minutes.')
    - when: >-
        variables.paused.hasValue()
          || self.metadata.?annotations[?'cluster.x-k8s.io/paused'].hasValue()
      word: Paused
      reason: Paused
      since: variables.paused.?lastTransitionTime
    - when: variables.phase == 'Unknown'
      word: Unknown
      reason: PhaseUnknown
      description: Cluster API does not know its phase.
    - when: variables.phase == 'Updating'
      word: Pending
      reason: Updating
      description: It is being updated in place.
      message: variables.cause.orValue('It is being updated in place.')
      since: variables.lastTurn
      timeout: 1h
    - when: variables.phase == 'Provisioned' && condition(self, 'InfrastructureReady').?status.orValue('') != 'False'
      word: Pending
      reason: WaitingForNode
      description: The machine exists, but its node has not joined.
      message: variables.cause.orValue('Its node has not joined.')
      since: variables.lastTurn
    # Bare metal can take more than an hour.
    - when: variables.phase != 'Running'
      word: Pending
      reason: Provisioning
      message: variables.cause.orValue('Its provider has not made the machine.')
      since: variables.lastTurn.or(self.metadata.?creationTimestamp)
      timeout: 2h
    - when: size(variables.unready) > 0
      word: Pending
      reason: NotReady
      message: variables.cause.orValue('It is not ready.')
      since: variables.lastTurn
      timeout: 10m
    - when: self.status.?observedGeneration.optMap(seen, seen < self.metadata.?generation.orValue(0)).orValue(false)
      word: Pending
      reason: NotObserved
      description: Its controller has not reported on the latest spec.
      message: "'Cluster API has not finished a pass over the latest spec.'"
    - {word: Ready, reason: Running, since: "variables.ready.?lastTransitionTime"}
  fields:
    - name: failureDomainName
      type: string
      description: The failure domain that the machine is in, or else the one that its spec asks for.
      expression: self.status.?failureDomain.or(self.?spec.?failureDomain)
  columns:
    - {name: Cluster, jsonPath: .spec.clusterName}
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Up-to-date, jsonPath: '.status.conditions[?(@.type=="UpToDate")].status'}
    - {name: Node Name, jsonPath: .status.nodeRef.name}
    - {name: Failure domain, field: failureDomainName}
    - {name: Phase, jsonPath: .status.phase}
    - {name: Version, jsonPath: .spec.version}
    - {name: Message, field: errorSummary, wide: true}
