crd: catalog/kafkatopics.kafka.strimzi.io.json
columns: CLUSTER | READY | STATUS | PARTITIONS | REPLICATION FACTOR | AGE
object:
  apiVersion: kafka.strimzi.io/v1
  kind: KafkaTopic
  metadata: {namespace: default}
  spec: {partitions: 6, replicas: 3}
samples:
  healthy:
    row: "main | True | Ready | 6 | 3"
    metadata: {labels: {strimzi.io/cluster: main}}
    status: {observedGeneration: 1, conditions: [Ready=True/Ready]}
  busy:
    row: " | True | Pending | 6 | 3"
    status: {replicasChange: {state: ongoing, targetReplicas: 3}, conditions: [Ready=True/Ready]}
  broken:
    row: " | False | Failed | 6 | 3"
    status: {conditions: [Ready=False/NotSupported]}
  unmanaged:
    row: " |  | Paused | 6 | 3"
    status: {conditions: [Unmanaged=True/Unmanaged]}
