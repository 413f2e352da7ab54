crd: catalog/kafkaconnectors.kafka.strimzi.io.json
columns: CLUSTER | READY | STATUS | TASKS | MAX TASKS | CONNECTOR CLASS | AGE
object:
  apiVersion: kafka.strimzi.io/v1
  kind: KafkaConnector
  metadata: {namespace: default}
  spec: {class: FileSink, tasksMax: 2}
samples:
  healthy:
    row: " | True | Ready | 2/2 | 2 | FileSink"
    reason: Ready
    status:
      connectorStatus: {connector: {state: RUNNING}, tasks: [{id: 0, state: RUNNING}, {id: 1, state: RUNNING}]}
      conditions: [Ready=True/Ready]
  busy:
    row: " | True | Pending | 1/2 | 2 | FileSink"
    reason: Starting
    status:
      connectorStatus: {connector: {state: RUNNING}, tasks: [{id: 0, state: RUNNING}, {id: 1, state: UNASSIGNED}]}
      conditions: [Ready=True/Ready]
  broken:
    row: " | True | Failed | 1/2 | 2 | FileSink"
    reason: TaskFailed
    status:
      connectorStatus: {connector: {state: RUNNING}, tasks: [{id: 0, state: RUNNING}, {id: 1, state: FAILED}]}
      conditions: [Ready=True/Ready]
  paused:
    row: " | True | Paused | 0/2 | 2 | FileSink"
    reason: ConnectorPaused
    spec: {state: paused}
    status:
      connectorStatus: {connector: {state: PAUSED}, tasks: [{id: 0, state: PAUSED}, {id: 1, state: PAUSED}]}
      conditions: [Ready=True/Ready]
  new:
    row: " |  | Pending | 0/0 | 2 | FileSink"
    reason: NotReported
    after: {11m: Failed/Stuck}
  edited:
    row: " | True | Pending | 0/0 | 2 | FileSink"
    reason: SpecChanged
    after: {11m: Failed/Stuck}
    offline: true
    metadata: {generation: 2}
    status: {observedGeneration: 1, conditions: [Ready=True/Ready]}
  task-has-the-cause:
    row: " |  | Failed | 0/1 | 2 | FileSink"
    message: "Task 0: ConnectException: the table is missing"
    status:
      connectorStatus:
        connector: {state: RUNNING}
        tasks: [{id: 0, state: FAILED, trace: "ConnectException: the table is missing\n\tat Sink.put"}]
      conditions: [NotReady=True/Throwable]
  failed-and-paused:
    row: " |  | Failed | 0/0 | 2 | FileSink"
    reason: ConnectorFailed
    message: "ConfigException: no file"
    spec: {state: paused}
    status:
      connectorStatus: {connector: {state: FAILED, trace: "ConfigException: no file"}}
      conditions: [NotReady=True/Throwable]
  no-connect-cluster:
    row: " |  | Failed | 0/0 | 2 | FileSink"
    reason: ReconciliationFailed
    message: NoSuchResourceException
    status: {conditions: [NotReady=True/NoSuchResourceException]}
  not-reconciled:
    row: " |  | Paused | 0/0 | 2 | FileSink"
    reason: ReconciliationPaused
    status: {conditions: [ReconciliationPaused=True/Paused]}
