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
    status:
      observedGeneration: 1
      kafkaVersion: 4.1.0
      kafkaMetadataVersion: 4.1-IV1
      conditions: [Warning=True/KafkaStorage, Ready=True/Ready]
  busy:
    row: " | Pending | 0 |  | "
    status: {conditions: [NotReady=True/Creating]}
  broken:
    row: " | Failed | 0 |  | "
    status: {observedGeneration: 1, conditions: [NotReady=True/TimeoutException]}
  paused:
    row: " | Paused | 0 |  | "
    status: {conditions: [ReconciliationPaused=True/Paused]}
