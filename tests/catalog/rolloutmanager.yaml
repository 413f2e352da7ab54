x-crd: others/rolloutmanagers.yaml
columns: STATUS | SCOPE | AGE
object:
  apiVersion: argoproj.io/v1alpha1
  kind: RolloutManager
  metadata: {namespace: default}
  spec: {}
samples:
  healthy:
    row: "Ready | Cluster"
    status: {phase: Available, conditions: [Reconciled=True/Success]}
  busy:
    row: "Pending | Cluster"
    status: {phase: Pending, conditions: [Reconciled=True/Success]}
  broken:
    row: "Failed | Cluster"
    status: {phase: Failure, conditions: [Reconciled=False/MultipleClusterScopedRolloutManager]}
  deployment-missing:
    row: "Failed | Cluster"
    reason: ControllerMissing
    message: "does not exist"
    status: {phase: Failure, conditions: [Reconciled=True/Success]}
  unknown-phase:
    row: "Unknown | Cluster"
    reason: UnknownPhase
    status: {phase: Unknown}
  new:
    row: "Pending | Cluster"
    reason: NotReported
    after: {11m: Failed/Stuck}
