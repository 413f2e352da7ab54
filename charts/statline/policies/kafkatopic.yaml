apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: kafkatopics.kafka.strimzi.io
  labels:
    statline.dev/project: strimzi
spec:
  fields:
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Paused while its reconciliation is. So is an unmanaged topic. Pending while its
        replication factor changes.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?metadata.?annotations[?'strimzi.io/pause-reconciliation'].orValue('') == 'true' ? 'Paused'
        : condition(self, 'ReconciliationPaused').?status.orValue('') == 'True' ? 'Paused'
        : condition(self, 'Unmanaged').?status.orValue('') == 'True' ? 'Paused'
        : condition(self, 'NotReady').?status.orValue('') == 'True'
          ? (condition(self, 'NotReady').?reason.orValue('') == 'Creating' ? 'Pending' : 'Failed')
        : condition(self, 'Ready').?status.orValue('') == 'False' ? 'Failed'
        : self.status.?observedGeneration.optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false)
          ? 'Pending'
        : self.status.?replicasChange.?state.hasValue() ? 'Pending'
        : condition(self, 'Ready').?status.orValue('') == 'True' ? 'Ready'
        : 'Pending'
      selectable: true
    - name: errorSummary
      type: string
      description: Why the last reconciliation failed.
      expression: |-
        condition(self, 'Ready').?status.orValue('') == 'False'
          ? condition(self, 'Ready').?message
          : condition(self, 'NotReady').?message
  columns:
    - {name: Cluster, jsonPath: '.metadata.labels.strimzi\.io/cluster'}
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Partitions, jsonPath: .spec.partitions, type: integer}
    - {name: Replication factor, jsonPath: .spec.replicas, type: integer}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, field: errorSummary, wide: true}
