x-crd: catalog/kafkas.kafka.strimzi.io.json
columns: READY | WARNINGS | KAFKA VERSION | METADATA VERSION | AGE
object:
  apiVersion: kafka.strimzi.io/v1
  kind: Kafka
  metadata: {namespace: default}
  spec: {kafka: {listeners: [{name: plain, port: 9092, type: internal, tls: false}]}}
samples:
  healthy:
    row: "True | True | 4.1.0 | 4.1-IV1"
    word: Ready
    reason: Ready
    status:
      observedGeneration: 1
      kafkaVersion: 4.1.0
      kafkaMetadataVersion: 4.1-IV1
      conditions: [Warning=True/KafkaStorage, Ready=True/Ready]
  busy:
    row: " |  |  | "
    word: Pending
    reason: Creating
    status: {conditions: [NotReady=True/Creating]}
  broken:
    row: " |  |  | "
    word: Failed
    reason: ReconciliationFailed
    status: {observedGeneration: 1, conditions: [NotReady=True/TimeoutException]}
  paused:
    row: " |  |  | "
    word: Paused
    reason: ReconciliationPaused
    status: {conditions: [ReconciliationPaused=True/Paused]}
  new:
    row: " |  |  | "
    word: Pending
    reason: NotReported
    after: {11m: Failed/Stuck}
    x-offline: true
    metadata: {creationTimestamp: now-0s}
  edited:
    row: "True |  |  | "
    word: Pending
    reason: SpecChanged
    after: {7h: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status: {observedGeneration: 1, conditions: [Ready=True/Ready]}
  never-comes-up:
    row: " |  |  | "
    word: Failed
    reason: Stuck
    x-offline: true
    metadata: {creationTimestamp: now-3h}
    status: {conditions: [NotReady=True/Creating/now-3h]}
  paused-while-broken:
    row: " |  |  | "
    word: Failed
    message: InvalidResourceException
    metadata: {annotations: {strimzi.io/pause-reconciliation: "true"}}
    status: {observedGeneration: 1, conditions: [NotReady=True/InvalidResourceException]}
  just-paused:
    row: "True |  |  | "
    word: Paused
    metadata: {annotations: {strimzi.io/pause-reconciliation: "True"}}
    status: {observedGeneration: 1, conditions: [Ready=True/Ready]}
  no-node-pools:
    row: " |  |  | "
    word: Failed
    message: no KafkaNodePools found
    status:
      observedGeneration: 1
      conditions:
        - {type: NotReady, status: "True", reason: InvalidConfigurationException, message: no KafkaNodePools found}
  paused-from-the-start:
    row: " |  |  | "
    word: Paused
    status: {observedGeneration: 0, conditions: [{type: ReconciliationPaused, status: "True"}]}
