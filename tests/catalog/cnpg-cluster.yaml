crd: catalog/clusters.postgresql.cnpg.io.json
columns: READY | STATUS | PRIMARY | PHASE | AGE
object:
  apiVersion: postgresql.cnpg.io/v1
  kind: Cluster
  metadata: {namespace: default}
  spec: {instances: 3}
samples:
  healthy:
    row: "3/3 | Ready | db-1 | Cluster in healthy state"
    status:
      phase: Cluster in healthy state
      readyInstances: 3
      currentPrimary: db-1
  busy:
    row: "2/3 | Pending | db-1 | Creating a new replica"
    status:
      phase: Creating a new replica
      readyInstances: 2
      currentPrimary: db-1
      conditions: [Ready=False/ClusterIsNotReady]
  broken:
    row: "2/3 | Failed | db-1 | Failing over"
    status:
      phase: Failing over
      readyInstances: 2
      currentPrimary: db-1
  not-archiving:
    row: "3/3 | Failed | db-1 | Cluster in healthy state"
    status:
      phase: Cluster in healthy state
      readyInstances: 3
      currentPrimary: db-1
      conditions: [ContinuousArchiving=False/ContinuousArchivingFailing]
  hibernating:
    row: "0/3 | Paused | db-1 | Cluster in healthy state"
    status:
      phase: Cluster in healthy state
      readyInstances: 0
      currentPrimary: db-1
      conditions: [cnpg.io/hibernation=True/Hibernated]
