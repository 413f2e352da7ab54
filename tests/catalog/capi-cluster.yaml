crd: cluster-api/clusters.yaml
columns: STATUS | CLUSTERCLASS | CONTROL-PLANE | WORKERS | PHASE | VERSION | AGE
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: Cluster
  metadata: {namespace: default}
  spec: {topology: {classRef: {name: small}, version: v1.34.1}}
samples:
  healthy:
    row: "Ready | small | 3/3 | 5/5 | Provisioned | v1.34.1"
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      conditions: [Available=True/Available]
  busy:
    row: "Pending | small | 3/3 | 3/5 | Provisioned | v1.34.1"
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 3}
      conditions: [Available=False/NotAvailable, ScalingUp=False/NotScalingUp]
  broken:
    row: "Failed | small | 3/3 | 3/5 | Provisioned | v1.34.1"
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 3}
      conditions: [Available=False/NotAvailable/now-1h]
  unreachable:
    row: "Failed | small | 3/3 | 5/5 | Provisioned | v1.34.1"
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      conditions: [RemoteConnectionProbe=False/ProbeFailed, ControlPlaneAvailable=True/Available]
  starting:
    row: "Pending | small | 3/3 | 0/5 | Provisioned | v1.34.1"
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 0}
      conditions: [RemoteConnectionProbe=False/ProbeFailed, ControlPlaneAvailable=False/NotAvailable]
  paused:
    row: "Paused | small | - | - |  | v1.34.1"
    spec: {paused: true}
  v1beta1-healthy:
    row: "Ready |  | - | - | Provisioned | "
    offline: true
    apiVersion: cluster.x-k8s.io/v1beta1
    spec: {topology: null}
    status: {phase: Provisioned, conditions: [Ready=True/Ready]}
  v1beta1-broken:
    row: "Failed |  | - | - | Provisioning | "
    offline: true
    apiVersion: cluster.x-k8s.io/v1beta1
    spec: {topology: null}
    status: {phase: Provisioning, conditions: [{type: Ready, status: "False", severity: Error}]}
