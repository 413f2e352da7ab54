apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: kafkas.kafka.strimzi.io
  labels:
    statline.dev/project: strimzi
spec:
  # The operator takes a status field that it does not know for a change, and reconciles on its own write, for ever.
  writeTo: None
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
  rules:
    - when: variables.failure.hasValue()
      word: Failed
      reason: ReconciliationFailed
      message: variables.failure.?message.or(variables.failure.?reason)
      since: variables.failure.?lastTransitionTime
    - when: |-
        self.metadata.?annotations[?'strimzi.io/pause-reconciliation'].orValue('').lowerAscii() == 'true'
        || condition(self, 'ReconciliationPaused').?status.orValue('') == 'True'
      word: Paused
      reason: ReconciliationPaused
      since: condition(self, 'ReconciliationPaused').?lastTransitionTime
    - when: condition(self, 'NotReady').?status.orValue('') == 'True'
      word: Pending
      reason: Creating
      message: condition(self, 'NotReady').?message
      since: condition(self, 'NotReady').?lastTransitionTime
    # The operator reports only once it has rolled every broker.
    - when: variables.isBehind
      word: Pending
      reason: SpecChanged
      description: The operator has not reported on this generation.
      timeout: 6h
    - when: variables.ready.?status.orValue('') == 'True'
      word: Ready
      reason: Ready
      since: variables.ready.?lastTransitionTime
    - word: Pending
      reason: NotReported
      description: The operator has not reported on it.
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: warningCount
      type: integer
      description: How many Warning conditions it has.
      expression: size(self.status.?conditions.orValue([]).filter(c, c.?type.orValue('') == 'Warning'))
  columns:
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Warnings, field: warningCount}
    - {name: Kafka version, jsonPath: .status.kafkaVersion}
    - {name: Metadata version, jsonPath: .status.kafkaMetadataVersion}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, field: errorSummary, wide: true}
