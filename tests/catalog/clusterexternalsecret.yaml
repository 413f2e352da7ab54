x-crd: catalog/clusterexternalsecrets.external-secrets.io.json
columns: READY | STATUS | NAMESPACES | STORE | REFRESH INTERVAL | AGE
object:
  apiVersion: external-secrets.io/v1
  kind: ClusterExternalSecret
  spec: {refreshTime: 1m, externalSecretSpec: {secretStoreRef: {name: vault}}}
samples:
  healthy:
    row: "True | Ready | 2/2 | vault | 1m"
    status: {provisionedNamespaces: [a, b], conditions: [Ready=True/Ready]}
  busy:
    row: " | Pending | 0/0 | vault | 1m"
  broken:
    row: "False | Failed | 1/2 | vault | 1m"
    status:
      provisionedNamespaces: [a]
      failedNamespaces: [{namespace: b}]
      conditions: [Ready=False/Failed]
  recovered-on-an-old-release:
    row: "True | Ready | 1/1 | vault | 1m"
    status: {provisionedNamespaces: [a], conditions: [NotReady=True/Failed, Ready=True/Ready]}
  two-namespaces-failed:
    row: "False | Failed | 0/2 | vault | 1m"
    reason: NamespacesFailed
    message: "a: it already exists (+1 more)"
    status:
      failedNamespaces: [{namespace: a, reason: it already exists}, {namespace: b, reason: it already exists}]
      conditions: [Ready=False/Failed]
  write-conflict:
    row: "False | Pending | 0/1 | vault | 1m"
    reason: WriteConflict
    after: {11m: Failed/Stuck}
    status:
      failedNamespaces: [{namespace: a, reason: "could not update: the object has been modified"}]
      conditions: [Ready=False/Failed]
  not-ready:
    row: "False | Failed | 0/0 | vault | 1m"
    reason: NotReady
    message: "Failed"
    status: {conditions: [Ready=False/Failed]}
