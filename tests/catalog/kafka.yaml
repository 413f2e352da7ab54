crd: catalog/kafkas.kafka.strimzi.io.json
columns: READY | STATUS | WARNINGS | KAFKA VERSION | METADATA VERSION | AGE
object:
  apiVersion: kafka.strimzi.io/v1
  kind: Kafka
  metadata: {namespace: default}
  spec: {kafka: {listeners: [{name: plain, port: 9092, type: internal, tls: false}]}}
samples:
  healthy:
    row: "True | Ready | 1 | 4.1.0 | 4.1-IV1"
    reason: Ready
    status:
      observedGeneration: 1
      kafkaVersion: 4.1.0
      kafkaMetadataVersion: 4.1-IV1
      conditions: [Warning=True/KafkaStorage, Ready=True/Ready]
  busy:
    row: " | Pending | 0 |  | "
    reason: Creating
    status: {conditions: [NotReady=True/Creating]}
  broken:
    row: " | Failed | 0 |  | "
    reason: ReconciliationFailed
    status: {observedGeneration: 1, conditions: [NotReady=True/TimeoutException]}
  paused:
    row: " | Paused | 0 |  | "
    reason: ReconciliationPaused
    status: {conditions: [ReconciliationPaused=True/Paused]}
  new:
    row: " | Pending | 0 |  | "
    reason: NotReported
    after: {11m: Failed/Stuck}
  edited:
    row: "True | Pending | 0 |  | "
    reason: SpecChanged
    after: {7h: Failed/Stuck}
    offline: true
    metadata: {generation: 2}
    status: {observedGeneration: 1, conditions: [Ready=True/Ready]}
  never-comes-up:
    row: " | Failed | 0 |  | "
    reason: Stuck
    offline: true
    metadata: {creationTimestamp: now-3h}
    status: {conditions: [NotReady=True/Creating/now-3h]}
  paused-while-broken:
    row: " | Failed | 0 |  | "
    message: InvalidResourceException
    metadata: {annotations: {strimzi.io/pause-reconciliation: "true"}}
    status: {observedGeneration: 1, conditions: [NotReady=True/InvalidResourceException]}
  just-paused:
    row: "True | Paused | 0 |  | "
    metadata: {annotations: {strimzi.io/pause-reconciliation: "True"}}
    status: {observedGeneration: 1, conditions: [Ready=True/Ready]}
