apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: kafkaconnectors.kafka.strimzi.io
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
    - {name: connector, expression: "self.status.?connectorStatus.?connector"}
    - {name: tasks, expression: "self.status.?connectorStatus.?tasks.orValue([])"}
    - {name: failedTask, expression: "variables.tasks.filter(task, task.?state.orValue('') == 'FAILED')[?0]"}
  rules:
    # A trace begins with its exception. The operator's own message only points here.
    - when: variables.connector.?state.orValue('') == 'FAILED'
      word: Failed
      reason: ConnectorFailed
      message: variables.connector.?trace.orValue('The connector has failed').split('\n')[0]
    - when: variables.failedTask.hasValue()
      word: Failed
      reason: TaskFailed
      message: |-
        'Task %s: %s'.format([
          variables.failedTask.?id.orValue('?'),
          variables.failedTask.?trace.orValue('it has failed').split('\n')[0]])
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
    - when: |-
        self.?spec.?state.orValue('') in ['paused', 'stopped']
        || self.?spec.?pause.orValue(false)
        || variables.connector.?state.orValue('') in ['PAUSED', 'STOPPED']
      word: Paused
      reason: ConnectorPaused
      description: The connector is paused or stopped.
    - when: variables.isBehind
      word: Pending
      reason: SpecChanged
      description: The operator has not reported on this generation.
      timeout: 10m
    # The operator renews Ready's time whenever anything in the status changes.
    - when: |-
        variables.connector.?state.orValue('RUNNING') != 'RUNNING'
        || variables.tasks.exists(task, task.?state.orValue('') != 'RUNNING')
      word: Pending
      reason: Starting
      description: The connector or a task is not running yet.
      since: variables.ready.?lastTransitionTime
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
    - name: tasksRatio
      type: string
      description: Running tasks out of all the connector's tasks.
      expression: ratio(size(variables.tasks.filter(task, task.?state.orValue('') == 'RUNNING')), size(variables.tasks))
  columns:
    - {name: Cluster, jsonPath: '.metadata.labels.strimzi\.io/cluster'}
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Tasks, field: tasksRatio}
    - {name: Max Tasks, jsonPath: .spec.tasksMax, type: integer}
    - {name: Connector class, jsonPath: .spec.class}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, field: errorSummary, wide: true}
