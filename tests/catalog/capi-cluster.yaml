x-crd: cluster-api/clusters.yaml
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
    after: {29m: Pending, 31m: Failed/Stuck}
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
    reason: Unreachable
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      conditions: [RemoteConnectionProbe=False/ProbeFailed, ControlPlaneAvailable=True/Available]
  starting:
    row: "Pending | small | 3/3 | 0/5 | Provisioned | v1.34.1"
    after: {59m: Pending, 61m: Failed/Stuck}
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
    x-offline: true
    apiVersion: cluster.x-k8s.io/v1beta1
    spec: {topology: null}
    status: {phase: Provisioned, conditions: [Ready=True/Ready]}
  v1beta1-broken:
    row: "Failed |  | - | - | Provisioning | "
    x-offline: true
    apiVersion: cluster.x-k8s.io/v1beta1
    spec: {topology: null}
    status: {phase: Provisioning, conditions: [{type: Ready, status: "False", severity: Error}]}
  deleting:
    row: "Deleting | small | 3/3 | 5/5 | Deleting | v1.34.1"
    status:
      phase: Deleting
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      conditions: [Available=True/Available/now-96h]
  provider-gave-up:
    row: "Failed | small | 3/3 | 5/5 | Provisioned | v1.34.1"
    message: no such network
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      deprecated: {v1beta1: {failureMessage: no such network}}
      conditions: [Available=False/NotAvailable]
  provider-recovered:
    row: "Ready | small | 3/3 | 5/5 | Provisioned | v1.34.1"
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      deprecated: {v1beta1: {failureMessage: no such network}}
      conditions: [Available=True/Available/now-96h]
  bad-cloud-keys:
    row: "Failed | small | 3/3 | 5/5 | Provisioning | v1.34.1"
    message: VpcReconciliationFailed
    status:
      phase: Provisioning
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      conditions: [Available=False/NotAvailable, InfrastructureReady=False/VpcReconciliationFailed]
  topology-failed:
    row: "Failed | small | 3/3 | 5/5 | Provisioned | v1.34.1"
    reason: TopologyFailed
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      conditions:
        - ControlPlaneInitialized=True/Initialized/now-96h
        - Available=False/NotAvailable
        - TopologyReconciled=False/ReconcileFailed
  remediating:
    row: "Failed | small | 3/3 | 4/5 | Provisioned | v1.34.1"
    reason: Remediating
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 4}
      conditions:
        - ControlPlaneInitialized=True/Initialized/now-96h
        - Available=True/Available/now-96h
        - Remediating=True/Remediating
  down-in-a-rollout:
    row: "Failed | small | 3/3 | 5/5 | Provisioned | v1.34.1"
    reason: Unreachable
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      conditions:
        - ControlPlaneInitialized=True/Initialized/now-96h
        - RemoteConnectionProbe=False/ProbeFailed/now-2m
        - ControlPlaneAvailable=False/NotAvailable
        - RollingOut=True/RollingOut
  paused-and-down:
    row: "Failed | small | 3/3 | 5/5 | Provisioned | v1.34.1"
    reason: Unreachable
    spec: {paused: true}
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      conditions:
        - ControlPlaneInitialized=True/Initialized/now-96h
        - RemoteConnectionProbe=False/ProbeFailed/now-1h
        - Paused=True/Paused
  paused-in-a-change:
    row: "Paused | small | 3/3 | 3/5 | Provisioned | v1.34.1"
    after: {48h: Paused}
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 3}
      conditions:
        - ControlPlaneInitialized=True/Initialized/now-96h
        - Available=False/NotAvailable/now-5m
        - ScalingUp=True/ScalingUp/now-5m
        - Paused=True/Paused
  paused-after-a-long-fault:
    row: "Failed | small | 3/3 | 3/5 | Provisioned | v1.34.1"
    reason: NotAvailable
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 3}
      conditions:
        - ControlPlaneInitialized=True/Initialized/now-96h
        - Available=False/NotAvailable/now-48h
        - Paused=True/Paused
  just-up:
    row: "Pending | small | 3/3 | 5/5 | Provisioned | v1.34.1"
    reason: Connecting
    after: {11m: Failed/Stuck}
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      conditions:
        - ControlPlaneInitialized=True/Initialized
        - RemoteConnectionProbe=False/ProbeFailed/now-12m
        - Available=False/NotAvailable/now-12m
  just-moved:
    row: "Pending | small | 3/3 | 5/5 | Provisioned | v1.34.1"
    reason: Connecting
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      conditions:
        - ControlPlaneInitialized=True/Initialized
        - type: RemoteConnectionProbe
          status: "False"
          reason: ProbeFailed
          message: Remote connection not established yet
          lastTransitionTime: now-0s
  long-rollout:
    row: "Pending | small | 3/3 | 5/5 | Provisioned | v1.34.1"
    reason: Changing
    after: {50m: Pending, 61m: Failed/Stuck}
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      conditions:
        - ControlPlaneInitialized=True/Initialized/now-96h
        - Available=True/Available/now-96h
        - RollingOut=True/RollingOut/now-5h
        - ScalingDown=False/NotScalingDown/now-2m
  one-machine-down:
    row: "Pending | small | 3/3 | 4/5 | Provisioned | v1.34.1"
    reason: MachinesNotReady
    after: {61m: Failed/Stuck}
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 4}
      conditions:
        - ControlPlaneInitialized=True/Initialized/now-96h
        - Available=True/Available/now-96h
        - WorkerMachinesReady=False/NotReady
  pool-grows:
    row: "Pending | small | 3/3 | 4/5 | Provisioned | v1.34.1"
    after: {48h: Pending/NodesNotAvailable}
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 4}
      conditions:
        - ControlPlaneInitialized=True/Initialized/now-96h
        - Available=True/Available/now-96h
        - WorkerMachinesReady=True/NoReplicas/now-96h
  gke:
    row: "Ready | small | 3/3 | 0/5 | Provisioned | v1.34.1"
    spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: GCPManagedCluster, name: a}}
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 0}
      conditions: [ControlPlaneInitialized=True/Initialized/now-96h, Available=True/Available/now-96h]
  hook-holds-upgrade:
    row: "Pending | small | 3/3 | 5/5 | Provisioned | v1.34.1"
    after: {48h: Pending/TopologyPending}
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      conditions:
        - ControlPlaneInitialized=True/Initialized/now-96h
        - Available=True/Available/now-96h
        - TopologyReconciled=False/LifecycleHookBlocking
  upgrade-deferred:
    row: "Ready | small | 3/3 | 5/5 | Provisioned | v1.34.1"
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      conditions:
        - ControlPlaneInitialized=True/Initialized/now-96h
        - Available=True/Available/now-96h
        - TopologyReconciled=False/MachineDeploymentsUpgradeDeferred
  edited:
    row: "Pending | small | 3/3 | 5/5 | Provisioned | v1.34.1"
    x-offline: true
    reason: NotObserved
    metadata: {generation: 2}
    status:
      phase: Provisioned
      controlPlane: {desiredReplicas: 3, availableReplicas: 3}
      workers: {desiredReplicas: 5, availableReplicas: 5}
      observedGeneration: 1
      conditions: [ControlPlaneInitialized=True/Initialized/now-96h, Available=True/Available/now-96h]
  new:
    row: "Pending | small | - | - |  | v1.34.1"
    after: {31m: Failed/Stuck}
  v1beta1-unreachable:
    row: "Failed |  | - | - | Provisioned | "
    x-offline: true
    reason: Unreachable
    apiVersion: cluster.x-k8s.io/v1beta1
    spec: {topology: null}
    status:
      phase: Provisioned
      conditions: [Ready=True/Ready]
      v1beta2:
        conditions: [ControlPlaneInitialized=True/Initialized/now-96h, RemoteConnectionProbe=False/ProbeFailed]
