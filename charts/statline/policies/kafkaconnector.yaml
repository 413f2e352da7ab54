apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: kafkaconnectors.kafka.strimzi.io
  labels:
    statline.dev/project: strimzi
spec:
  fields:
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Paused while its reconciliation is. So is a paused or stopped connector. Failed when
        the connector or any task is.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?metadata.?annotations[?'strimzi.io/pause-reconciliation'].orValue('') == 'true' ? 'Paused'
        : condition(self, 'ReconciliationPaused').?status.orValue('') == 'True' ? 'Paused'
        : condition(self, 'NotReady').?status.orValue('') == 'True'
          ? (condition(self, 'NotReady').?reason.orValue('') == 'Creating' ? 'Pending' : 'Failed')
        : condition(self, 'Ready').?status.orValue('') == 'False' ? 'Failed'
        : self.status.?connectorStatus.?connector.?state.orValue('') == 'FAILED' ? 'Failed'
        : self.status.?connectorStatus.?tasks.orValue([]).exists(task, task.?state.orValue('') == 'FAILED')
          ? 'Failed'
        : self.?spec.?state.orValue('') in ['paused', 'stopped'] || self.?spec.?pause.orValue(false) ? 'Paused'
        : self.status.?connectorStatus.?connector.?state.orValue('') in ['PAUSED', 'STOPPED'] ? 'Paused'
        : self.status.?observedGeneration.optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false)
          ? 'Pending'
        : self.status.?connectorStatus.?connector.?state.orValue('RUNNING') != 'RUNNING' ? 'Pending'
        : self.status.?connectorStatus.?tasks.orValue([]).exists(task, task.?state.orValue('') != 'RUNNING')
          ? 'Pending'
        : condition(self, 'Ready').?status.orValue('') == 'True' ? 'Ready'
        : 'Pending'
      selectable: true
    - name: tasksRatio
      type: string
      description: Running tasks out of all the connector's tasks.
      expression: |-
        ratio(
          size(self.status.?connectorStatus.?tasks.orValue([]).filter(task, task.?state.orValue('') == 'RUNNING')),
          size(self.status.?connectorStatus.?tasks.orValue([])))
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
    - {name: Tasks, field: tasksRatio}
    - {name: Max Tasks, jsonPath: .spec.tasksMax, type: integer}
    - {name: Connector class, jsonPath: .spec.class}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, field: errorSummary, wide: true}
