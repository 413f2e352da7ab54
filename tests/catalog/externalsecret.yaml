crd: catalog/externalsecrets.external-secrets.io.json
columns: READY | STATUS | REASON | STORE | REFRESH INTERVAL | LAST SYNC | AGE
object:
  apiVersion: external-secrets.io/v1
  kind: ExternalSecret
  metadata: {namespace: default}
  spec: {refreshInterval: 1h, secretStoreRef: {name: vault}}
samples:
  healthy:
    row: "True | Ready | SecretSynced | SecretStore/vault | 1h | 30d"
    status: {refreshTime: now-720h, conditions: [Ready=True/SecretSynced]}
  busy:
    row: " | Pending |  | SecretStore/vault | 1h | "
  broken:
    row: "False | Failed | SecretSyncedError | SecretStore/vault | 1h | "
    status: {conditions: [Ready=False/SecretSyncedError]}
