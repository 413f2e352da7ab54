x-crd: catalog/kafkatopics.kafka.strimzi.io.json
columns: CLUSTER | READY | STATUS | PARTITIONS | REPLICATION FACTOR | AGE
object:
  apiVersion: kafka.strimzi.io/v1
  kind: KafkaTopic
  metadata: {namespace: default}
  spec: {partitions: 6, replicas: 3}
samples:
  healthy:
    row: "main | True | Ready | 6 | 3"
    reason: Ready
    metadata: {labels: {strimzi.io/cluster: main}}
    status: {observedGeneration: 1, conditions: [Ready=True/Ready]}
  busy:
    row: " | True | Pending | 6 | 3"
    reason: MovingReplicas
    status: {replicasChange: {state: ongoing, targetReplicas: 3}, conditions: [Ready=True/Ready]}
  broken:
    row: " | False | Failed | 6 | 3"
    reason: ReconciliationFailed
    status: {conditions: [Ready=False/NotSupported]}
  unmanaged:
    row: " |  | Paused | 6 | 3"
    reason: Unmanaged
    status: {conditions: [Unmanaged=True/Unmanaged]}
  new:
    row: " |  | Pending | 6 | 3"
    reason: NotReported
    after: {11m: Failed/Stuck}
  edited:
    row: " | True | Pending | 6 | 3"
    reason: SpecChanged
    after: {11m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status: {observedGeneration: 1, conditions: [Ready=True/Ready]}
  change-not-taken-up:
    row: " | True | Pending | 6 | 3"
    reason: ReplicasChangePending
    after: {29m: Pending, 31m: Failed/Stuck}
    status: {replicasChange: {state: pending, targetReplicas: 3}, conditions: [Ready=True/Ready]}
  change-fails-midway:
    row: " | True | Failed | 6 | 3"
    reason: ReplicasChangeFailed
    message: no answer
    status: {replicasChange: {state: ongoing, targetReplicas: 3, message: no answer}, conditions: [Ready=True/Ready]}
  paused:
    row: " |  | Paused | 6 | 3"
    reason: ReconciliationPaused
    status: {conditions: [ReconciliationPaused=True/Paused]}
