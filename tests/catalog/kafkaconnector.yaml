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
    status:
      connectorStatus: {connector: {state: RUNNING}, tasks: [{id: 0, state: RUNNING}, {id: 1, state: RUNNING}]}
      conditions: [Ready=True/Ready]
  busy:
    row: " | True | Pending | 1/2 | 2 | FileSink"
    status:
      connectorStatus: {connector: {state: RUNNING}, tasks: [{id: 0, state: RUNNING}, {id: 1, state: UNASSIGNED}]}
      conditions: [Ready=True/Ready]
  broken:
    row: " | True | Failed | 1/2 | 2 | FileSink"
    status:
      connectorStatus: {connector: {state: RUNNING}, tasks: [{id: 0, state: RUNNING}, {id: 1, state: FAILED}]}
      conditions: [Ready=True/Ready]
  paused:
    row: " | True | Paused | 0/2 | 2 | FileSink"
    spec: {state: paused}
    status:
      connectorStatus: {connector: {state: PAUSED}, tasks: [{id: 0, state: PAUSED}, {id: 1, state: PAUSED}]}
      conditions: [Ready=True/Ready]
