apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: kafkatopics.kafka.strimzi.io
  labels:
    statline.dev/project: strimzi
spec:
  variables:
    - {name: ready, expression: "condition(self, 'Ready')"}
    - name: failure
      expression: |-
        self.status.?conditions.orValue([]).filter(c,
          c.type == 'Ready' && c.status == 'False'
          || c.type == 'NotReady' && c.status == 'True' && c.?reason.orValue('') != 'Creating')[?0]
    - name: isBehind
      expression: |-
        self.status.?observedGeneration.optMap(seen, seen < self.metadata.?generation.orValue(0)).orValue(false)
    - {name: change, expression: "self.status.?replicasChange"}
  rules:
    - when: variables.failure.hasValue()
      word: Failed
      reason: ReconciliationFailed
      message: variables.failure.?message.or(variables.failure.?reason)
      since: variables.failure.?lastTransitionTime
    - when: variables.change.?message.orValue('') != ''
      word: Failed
      reason: ReplicasChangeFailed
      description: Cruise Control has refused or failed to change the replication factor.
      message: variables.change.?message
    - when: |-
        self.metadata.?annotations[?'strimzi.io/pause-reconciliation'].orValue('').lowerAscii() == 'true'
        || condition(self, 'ReconciliationPaused').?status.orValue('') == 'True'
      word: Paused
      reason: ReconciliationPaused
    - when: |-
        self.metadata.?annotations[?'strimzi.io/managed'].orValue('') == 'false'
        || condition(self, 'Unmanaged').?status.orValue('') == 'True'
      word: Paused
      reason: Unmanaged
    - when: variables.isBehind
      word: Pending
      reason: SpecChanged
      description: The operator has not reported on this generation.
      timeout: 10m
    - when: variables.change.?state.orValue('') == 'ongoing'
      word: Pending
      reason: MovingReplicas
      description: Cruise Control is copying the topic's data.
      timeout: never
    # The operator renews Ready's time whenever anything in the status changes.
    - when: variables.change.?state.hasValue()
      word: Pending
      reason: ReplicasChangePending
      description: Cruise Control has not taken up the change of the replication factor.
      since: variables.ready.?lastTransitionTime
    - when: variables.ready.?status.orValue('') == 'True'
      word: Ready
      reason: Ready
    - word: Pending
      reason: NotReported
      description: The operator has not reported on it.
      since: self.metadata.?creationTimestamp
      timeout: 10m
  columns:
    - {name: Cluster, jsonPath: '.metadata.labels.strimzi\.io/cluster'}
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Partitions, jsonPath: .spec.partitions, type: integer}
    - {name: Replication factor, jsonPath: .spec.replicas, type: integer}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, field: errorSummary, wide: true}
