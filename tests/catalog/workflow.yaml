x-crd: others/workflows-minimal.yaml
columns: STATUS | PHASE | PROGRESS | DURATION | AGE | MESSAGE
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Workflow
  metadata: {namespace: default}
  spec: {entrypoint: main}
samples:
  healthy:
    row: "Ready | Succeeded | 3/3 | 5m | "
    status: {phase: Succeeded, progress: 3/3, startedAt: now-65m, finishedAt: now-60m}
  busy:
    row: "Pending | Running | 1/3 | 2h | "
    status: {phase: Running, progress: 1/3, startedAt: now-150m, finishedAt: null}
  broken:
    row: "Failed | Failed | 2/3 | 90s | exit code 1"
    status: {phase: Failed, progress: 2/3, startedAt: now-100s, finishedAt: now-10s, message: exit code 1}
  suspended:
    row: "Paused |  |  | - | "
    spec: {suspend: true}
  runs-for-days:
    row: "Pending | Running |  | 3d | "
    reason: Running
    after: {720h: Pending}
    status: {phase: Running, startedAt: now-80h}
  outlives-its-deadline:
    row: "Pending | Running |  | 2h | "
    reason: PastDeadline
    after: {29m: Pending, 31m: Failed/Stuck}
    spec: {activeDeadlineSeconds: 7200}
    status: {phase: Running, startedAt: now-150m}
  within-its-deadline:
    row: "Pending | Running |  | 2h | "
    reason: Running
    spec: {activeDeadlineSeconds: 86400}
    status: {phase: Running, startedAt: now-150m}
  waits-for-a-lock:
    row: "Pending | Pending |  | - | Waiting for a lock"
    reason: Queued
    after: {720h: Pending}
    status: {phase: Pending, message: Waiting for a lock}
  unknown-phase:
    row: "Unknown | Other |  | - | "
    reason: UnknownPhase
    status: {phase: Other}
  new:
    row: "Pending |  |  | - | "
    reason: NotReported
    after: {11m: Failed/Stuck}
