crd: others/sveltosclusters.yaml
columns: READY | STATUS | VERSION | SHARD | AGE
object:
  apiVersion: lib.projectsveltos.io/v1beta1
  kind: SveltosCluster
  metadata: {namespace: default}
  spec: {}
samples:
  healthy:
    row: "true | Ready | v1.34.1 | east"
    metadata: {annotations: {sharding.projectsveltos.io/key: east}}
    status: {ready: true, connectionStatus: Healthy, version: v1.34.1}
  busy:
    row: " | Pending |  | "
  broken:
    row: "true | Failed |  | "
    status: {ready: true, connectionStatus: Down, failureMessage: timed out}
  one-miss:
    row: "true | Unknown |  | "
    status: {ready: true, connectionStatus: Healthy, failureMessage: timed out}
