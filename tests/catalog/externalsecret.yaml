x-crd: catalog/externalsecrets.external-secrets.io.json
columns: READY | STATUS | REASON | STORE | REFRESH INTERVAL | LAST SYNC | AGE
object:
  apiVersion: external-secrets.io/v1
  kind: ExternalSecret
  metadata: {namespace: default}
  spec: {refreshInterval: 1h, secretStoreRef: {name: vault}}
samples:
  healthy:
    row: "True | Ready | SecretSynced | SecretStore/vault | 1000h | 30d"
    spec: {refreshInterval: 1000h}
    status: {refreshTime: now-720h, conditions: [Ready=True/SecretSynced]}
  busy:
    row: " | Pending |  | SecretStore/vault | 1h | "
  broken:
    row: "False | Failed | SecretSyncedError | SecretStore/vault | 1h | "
    status: {conditions: [Ready=False/SecretSyncedError]}
  edited:
    row: "True | Pending | SecretSynced | SecretStore/vault | 1h | "
    reason: SpecChanged
    after: {9m: Pending, 11m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status: {syncedResourceVersion: 1-abc, conditions: [Ready=True/SecretSynced]}
  edited-but-created-once:
    row: "True | Ready | SecretSynced | SecretStore/vault | 1h | 30d"
    reason: Ready
    x-offline: true
    metadata: {generation: 2}
    spec: {refreshPolicy: CreatedOnce}
    status: {syncedResourceVersion: 1-abc, refreshTime: now-720h, conditions: [Ready=True/SecretSynced]}
  never-refreshed-on-purpose:
    row: "True | Ready | SecretSynced | SecretStore/vault | 0 | 30d"
    reason: Ready
    spec: {refreshInterval: "0"}
    status: {refreshTime: now-720h, conditions: [Ready=True/SecretSynced]}
  refreshed-on-change:
    row: "True | Ready | SecretSynced | SecretStore/vault | 1h | 30d"
    reason: Ready
    spec: {refreshPolicy: OnChange}
    status: {refreshTime: now-720h, conditions: [Ready=True/SecretSynced]}
  overdue:
    row: "True | Failed | SecretSynced | SecretStore/vault | 1h0m0s | 30d"
    reason: RefreshOverdue
    message: "has not been refreshed since"
    spec: {refreshInterval: 1h0m0s}
    status: {refreshTime: now-720h, conditions: [Ready=True/SecretSynced]}
  nothing-to-merge-into:
    row: "True | Pending | SecretMissing | SecretStore/vault | 1h | "
    reason: TargetMissing
    after: {29m: Pending, 31m: Failed/Stuck}
    status: {conditions: [Ready=True/SecretMissing]}
  gone-from-the-provider:
    row: "True | Failed | SecretDeleted | SecretStore/vault | 1h | "
    reason: TargetDeleted
    message: "no data"
    status: {conditions: [Ready=True/SecretDeleted]}
