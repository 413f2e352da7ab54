apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: machinepools.cluster.x-k8s.io
  labels:
    statline.dev/project: cluster-api
spec:
  variables:
    - {name: phase, expression: "self.status.?phase.orValue('')"}
    - name: conditions
      expression: self.status.?conditions.orValue([]) + self.status.?deprecated.?v1beta1.?conditions.orValue([])
    - name: paused
      expression: variables.conditions.filter(c, c.type == 'Paused' && c.status == 'True')[?0]
    - name: notReady
      expression: variables.conditions.filter(c, c.type == 'Ready' && c.status == 'False')[?0]
    # Only the deprecated count is of real nodes with every provider.
    - name: readyNodes
      expression: |-
        self.status.?deprecated.?v1beta1.hasValue()
          ? self.status.deprecated.v1beta1.?readyReplicas.orValue(0)
          : self.status.?readyReplicas.orValue(0)
    # GKE scales a pool without changing its spec, so the phase is wrong there.
    - name: gke
      expression: |-
        self.?spec.?template.?spec.?infrastructureRef.?kind.orValue('') == 'GCPManagedMachinePool'
          && self.status.?replicas.orValue(0) > 0
    - {name: wantedNodes, expression: "variables.gke ? self.status.replicas : self.?spec.?replicas.orValue(1)"}
    - name: settled
      expression: |-
        variables.gke
          ? variables.readyNodes >= variables.wantedNodes
          : variables.phase == 'Running' && !variables.notReady.hasValue()
    - name: failure
      expression: |-
        self.status.?deprecated.?v1beta1.?failureMessage.or(self.status.?deprecated.?v1beta1.?failureReason)
          .or(self.status.?failureMessage).or(self.status.?failureReason)
    - name: fault
      expression: |-
        variables.conditions.filter(c, c.type in ['Ready', 'InfrastructureReady'] && c.status == 'False'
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
    - when: >-
        variables.paused.hasValue()
          || self.metadata.?annotations[?'cluster.x-k8s.io/paused'].hasValue()
      word: Paused
      reason: Paused
      since: variables.paused.?lastTransitionTime
    - when: variables.phase == 'Unknown' && !variables.gke
      word: Unknown
      reason: PhaseUnknown
      description: Cluster API does not know its phase.
    # The phase Scaling is for a pool that an autoscaler outside Cluster API sizes. Its spec may never catch up.
    - when: |-
        !variables.settled && variables.phase == 'Scaling' && !variables.notReady.hasValue()
          && variables.readyNodes >= self.status.?replicas.orValue(0)
      word: Pending
      reason: Autoscaled
      description: An autoscaler has given it another size than its spec has.
      message: "'An autoscaler has given it another size than its spec has.'"
      timeout: never
    - when: variables.phase in ['', 'Pending'] && !variables.gke && !variables.notReady.hasValue()
      word: Pending
      reason: NotReported
      description: Its controller has not reported on it.
      message: "'Cluster API has not reported on it.'"
      since: self.metadata.?creationTimestamp
    # A provider replaces a pool's nodes with no sign of progress.
    - when: "!variables.settled"
      word: Pending
      reason: Scaling
      description: It is coming up, scaling or being updated.
      message: |-
        'It has ' + ratio(variables.readyNodes, variables.wantedNodes) + ' nodes ready. '
          + variables.notReady.?message.or(variables.notReady.?reason).orValue('')
      since: variables.notReady.?lastTransitionTime
      timeout: 2h
    - when: self.status.?observedGeneration.optMap(seen, seen < self.metadata.?generation.orValue(0)).orValue(false)
      word: Pending
      reason: NotObserved
      description: Its controller has not reported on the latest spec.
      message: "'Cluster API has not finished a pass over the latest spec.'"
      timeout: 2h
    - {word: Ready, reason: Running}
  fields:
    - name: replicasRatio
      type: string
      description: Ready nodes out of desired nodes.
      expression: ratio(variables.readyNodes, variables.wantedNodes)
  columns:
    - {name: Cluster, jsonPath: .spec.clusterName}
    - {name: Ready, field: replicasRatio}
    - {name: Status, field: shortStatus}
    - {name: Up-to-date, jsonPath: .status.upToDateReplicas, type: integer}
    - {name: Phase, jsonPath: .status.phase}
    - {name: Version, jsonPath: .spec.template.spec.version}
    - {name: Message, field: errorSummary, wide: true}
