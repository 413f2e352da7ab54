x-crd: catalog/clusters.postgresql.cnpg.io.json
columns: READY | STATUS | PRIMARY | PHASE | AGE
object:
  apiVersion: postgresql.cnpg.io/v1
  kind: Cluster
  metadata: {namespace: default}
  spec: {instances: 3}
samples:
  healthy:
    row: "3/3 | Ready | db-1 | Cluster in healthy state"
    reason: Healthy
    status:
      phase: Cluster in healthy state
      readyInstances: 3
      currentPrimary: db-1
  busy:
    row: "2/3 | Pending | db-1 | Creating a new replica"
    reason: CopyingData
    status:
      phase: Creating a new replica
      readyInstances: 2
      currentPrimary: db-1
      conditions: [Ready=False/ClusterIsNotReady]
  broken:
    row: "2/3 | Failed | db-1 | Failing over"
    reason: FailingOver
    status:
      phase: Failing over
      readyInstances: 2
      currentPrimary: db-1
  not-archiving:
    row: "3/3 | Failed | db-1 | Cluster in healthy state"
    reason: ArchivingFailed
    status:
      phase: Cluster in healthy state
      readyInstances: 3
      currentPrimary: db-1
      conditions: [ContinuousArchiving=False/ContinuousArchivingFailing]
  hibernating:
    row: "0/3 | Paused | db-1 | Cluster in healthy state"
    reason: Hibernated
    status:
      phase: Cluster in healthy state
      readyInstances: 0
      currentPrimary: db-1
      conditions: [cnpg.io/hibernation=True/Hibernated]
  new:
    row: "0/3 | Pending |  | "
    reason: NotReported
    after: {11m: Failed/Stuck}
  disk-full-and-fenced:
    row: "0/3 | Failed |  | Not enough disk space"
    reason: DiskFull
    metadata: {annotations: {cnpg.io/fencedInstances: '["*"]'}}
    status:
      phase: Not enough disk space
      readyInstances: 0
  instances-unreachable:
    row: "3/3 | Failed |  | Instance Status Extraction Error: HTTP communication issue"
    reason: CannotProceed
    message: check the network
    status:
      phase: "Instance Status Extraction Error: HTTP communication issue"
      readyInstances: 3
      phaseReason: check the network
  two-databases:
    row: "3/3 | Failed |  | Cluster in healthy state"
    reason: SystemIDMismatch
    status:
      phase: Cluster in healthy state
      readyInstances: 3
      conditions: [ConsistentSystemID=False/Mismatch]
  not-archiving-during-an-update:
    row: "2/3 | Failed |  | Upgrading cluster"
    reason: ArchivingFailed
    status:
      phase: Upgrading cluster
      readyInstances: 2
      conditions: [ContinuousArchiving=False/ContinuousArchivingFailing]
  switching-over-after-days:
    row: "2/3 | Pending |  | Switchover in progress"
    reason: Progressing
    x-offline: true
    metadata: {creationTimestamp: now-720h}
    after: {59m: Pending, 61m: Failed/Stuck}
    status:
      phase: Switchover in progress
      readyInstances: 2
      targetPrimaryTimestamp: now-0s
      conditions:
        - Ready=False/ClusterIsNotReady/now-72h
        - {type: ContinuousArchiving, status: "False", message: "switchover in progress, refusing archiving"}
  backup-failed:
    row: "3/3 | Failed |  | Cluster in healthy state"
    reason: BackupFailed
    status:
      phase: Cluster in healthy state
      readyInstances: 3
      conditions: [LastBackupSucceeded=False/LastBackupFailed]
  backup-running:
    row: "3/3 | Ready |  | Cluster in healthy state"
    reason: Healthy
    status:
      phase: Cluster in healthy state
      readyInstances: 3
      conditions: [LastBackupSucceeded=False/BackupStarted]
  role-refused:
    row: "3/3 | Failed |  | Cluster in healthy state"
    reason: RoleFailed
    message: "Role app: it owns a database"
    status:
      phase: Cluster in healthy state
      readyInstances: 3
      managedRolesStatus: {cannotReconcile: {app: [it owns a database]}}
  tablespace-refused:
    row: "3/3 | Failed |  | Cluster in healthy state"
    reason: TablespaceFailed
    message: "Tablespace cold: no such owner"
    status:
      phase: Cluster in healthy state
      readyInstances: 3
      tablespacesStatus: [{name: cold, state: pending, error: no such owner}]
  not-reconciled:
    row: "3/3 | Paused |  | Cluster in healthy state"
    reason: ReconciliationDisabled
    metadata: {annotations: {cnpg.io/reconciliationLoop: disabled}}
    status:
      phase: Cluster in healthy state
      readyInstances: 3
  one-fenced:
    row: "2/3 | Paused |  | Cluster in healthy state"
    reason: Fenced
    metadata: {annotations: {cnpg.io/fencedInstances: '["db-2"]'}}
    status:
      phase: Cluster in healthy state
      readyInstances: 2
  none-fenced:
    row: "3/3 | Ready |  | Cluster in healthy state"
    reason: Healthy
    metadata: {annotations: {cnpg.io/fencedInstances: '[]'}}
    status:
      phase: Cluster in healthy state
      readyInstances: 3
  going-to-sleep:
    row: "1/3 | Paused |  | Cluster in healthy state"
    reason: Hibernating
    metadata: {annotations: {cnpg.io/hibernation: "on"}}
    status:
      phase: Cluster in healthy state
      readyInstances: 1
      conditions: [cnpg.io/hibernation=False/DeletingPods]
  too-sick-to-sleep:
    row: "2/3 | Pending |  | Waiting for the instances to become active"
    reason: Progressing
    metadata: {annotations: {cnpg.io/hibernation: "on"}}
    status:
      phase: Waiting for the instances to become active
      readyInstances: 2
      conditions: [cnpg.io/hibernation=False/WaitingForHealthy, Ready=False/ClusterIsNotReady]
  supervised:
    row: "3/3 | Paused |  | Waiting for user action"
    reason: WaitingForUser
    status:
      phase: Waiting for user action
      readyInstances: 3
  delayed:
    row: "3/3 | Pending |  | Cluster upgrade delayed"
    reason: UpgradeDelayed
    status:
      phase: Cluster upgrade delayed
      readyInstances: 3
  never-starts:
    row: "0/3 | Pending |  | Setting up primary"
    reason: Progressing
    after: {61m: Failed/Stuck}
    status:
      phase: Setting up primary
      readyInstances: 0
      conditions: [Ready=False/ClusterIsNotReady]
  restoring:
    row: "0/3 | Pending |  | Setting up primary"
    reason: CopyingData
    after: {11h: Pending, 13h: Failed/Stuck}
    spec: {bootstrap: {recovery: {source: old}}}
    status:
      phase: Setting up primary
      readyInstances: 0
      conditions: [Ready=False/ClusterIsNotReady]
  replica-down:
    row: "2/3 | Pending |  | Cluster in healthy state"
    reason: InstancesNotReady
    after: {31m: Failed/Stuck}
    status:
      phase: Cluster in healthy state
      readyInstances: 2
