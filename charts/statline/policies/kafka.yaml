apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: kafkas.kafka.strimzi.io
  labels:
    statline.dev/project: strimzi
spec:
  fields:
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Paused while its reconciliation is. Failed when the last reconciliation failed.
        Warnings do not count.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?metadata.?annotations[?'strimzi.io/pause-reconciliation'].orValue('') == 'true' ? 'Paused'
        : condition(self, 'ReconciliationPaused').?status.orValue('') == 'True' ? 'Paused'
        : condition(self, 'NotReady').?status.orValue('') == 'True'
          ? (condition(self, 'NotReady').?reason.orValue('') == 'Creating' ? 'Pending' : 'Failed')
        : condition(self, 'Ready').?status.orValue('') == 'False' ? 'Failed'
        : self.status.?observedGeneration.optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false)
          ? 'Pending'
        : condition(self, 'Ready').?status.orValue('') == 'True' ? 'Ready'
        : 'Pending'
      selectable: true
    - name: warningCount
      type: integer
      description: How many Warning conditions it has.
      expression: size(self.status.?conditions.orValue([]).filter(c, c.?type.orValue('') == 'Warning'))
    - name: errorSummary
      type: string
      description: Why the last reconciliation failed.
      expression: |-
        condition(self, 'Ready').?status.orValue('') == 'False'
          ? condition(self, 'Ready').?message
          : condition(self, 'NotReady').?message
  columns:
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Warnings, field: warningCount}
    - {name: Kafka version, jsonPath: .status.kafkaVersion}
    - {name: Metadata version, jsonPath: .status.kafkaMetadataVersion}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, field: errorSummary, wide: true}
