x-crd: others/sveltosclusters.yaml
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
    after: {11m: Failed/Stuck}
  broken:
    row: "true | Failed |  | "
    message: timed out
    status: {ready: true, connectionStatus: Down, failureMessage: timed out}
  one-miss:
    row: "true | Unknown |  | "
    status: {ready: true, connectionStatus: Healthy, failureMessage: timed out}
  never-answered:
    row: " | Failed |  | "
    message: no such host
    status: {failureMessage: no such host}
  paused:
    row: "true | Paused |  | "
    spec: {paused: true}
    status: {ready: true, connectionStatus: Healthy}
  paused-and-down:
    row: "true | Failed |  | "
    spec: {paused: true}
    status: {ready: true, connectionStatus: Down, failureMessage: timed out}
  no-agent:
    row: " | Pending |  | "
    after: {48h: Pending/WaitingForAgent}
    spec: {pullMode: true}
