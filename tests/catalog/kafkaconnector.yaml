x-crd: catalog/kafkaconnectors.kafka.strimzi.io.json
columns: CLUSTER | READY | MAX TASKS | CONNECTOR CLASS | AGE
absentPaths: [spec.pause]
object:
  apiVersion: kafka.strimzi.io/v1
  kind: KafkaConnector
  metadata: {namespace: default}
  spec: {class: FileSink, tasksMax: 2}
samples:
  healthy:
    row: " | True | 2 | FileSink"
    word: Ready
    reason: Ready
    status:
      connectorStatus: {connector: {state: RUNNING}, tasks: [{id: 0, state: RUNNING}, {id: 1, state: RUNNING}]}
      conditions: [Ready=True/Ready]
  busy:
    row: " | True | 2 | FileSink"
    word: Pending
    reason: Starting
    status:
      connectorStatus: {connector: {state: RUNNING}, tasks: [{id: 0, state: RUNNING}, {id: 1, state: UNASSIGNED}]}
      conditions: [Ready=True/Ready]
  broken:
    row: " | True | 2 | FileSink"
    word: Failed
    reason: TaskFailed
    status:
      connectorStatus: {connector: {state: RUNNING}, tasks: [{id: 0, state: RUNNING}, {id: 1, state: FAILED}]}
      conditions: [Ready=True/Ready]
  paused:
    row: " | True | 2 | FileSink"
    word: Paused
    reason: ConnectorPaused
    spec: {state: paused}
    status:
      connectorStatus: {connector: {state: PAUSED}, tasks: [{id: 0, state: PAUSED}, {id: 1, state: PAUSED}]}
      conditions: [Ready=True/Ready]
  new:
    row: " |  | 2 | FileSink"
    word: Pending
    reason: NotReported
    after: {11m: Failed/Stuck}
    x-offline: true
    metadata: {creationTimestamp: now-0s}
  edited:
    row: " | True | 2 | FileSink"
    word: Pending
    reason: SpecChanged
    after: {11m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status: {observedGeneration: 1, conditions: [Ready=True/Ready]}
  task-has-the-cause:
    row: " |  | 2 | FileSink"
    word: Failed
    message: "Task 0: ConnectException: the table is missing"
    status:
      connectorStatus:
        connector: {state: RUNNING}
        tasks: [{id: 0, state: FAILED, trace: "ConnectException: the table is missing\n\tat Sink.put"}]
      conditions: [NotReady=True/Throwable]
  failed-and-paused:
    row: " |  | 2 | FileSink"
    word: Failed
    reason: ConnectorFailed
    message: "ConfigException: no file"
    spec: {state: paused}
    status:
      connectorStatus: {connector: {state: FAILED, trace: "ConfigException: no file"}}
      conditions: [NotReady=True/Throwable]
  no-connect-cluster:
    row: " |  | 2 | FileSink"
    word: Failed
    reason: ReconciliationFailed
    message: NoSuchResourceException
    status: {conditions: [NotReady=True/NoSuchResourceException]}
  not-reconciled:
    row: " |  | 2 | FileSink"
    word: Paused
    reason: ReconciliationPaused
    status: {conditions: [ReconciliationPaused=True/Paused]}
