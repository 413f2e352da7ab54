x-crd: others/rollouts.yaml
columns: READY | STATUS | STEP | WEIGHT | UP-TO-DATE | AVAILABLE | AGE
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Rollout
  metadata: {namespace: default}
  spec: {replicas: 5, strategy: {canary: {steps: [{setWeight: 20}, {pause: {}}, {setWeight: 60}]}}}
samples:
  healthy:
    row: "5/5 | Ready | 3/3 | 100% | 5 | 5"
    status:
      phase: Healthy
      currentStepIndex: 3
      readyReplicas: 5
      availableReplicas: 5
      updatedReplicas: 5
      observedGeneration: "1"
  busy:
    row: "5/5 | Pending | 2/3 | 60% | 3 | 5"
    status:
      phase: Progressing
      currentStepIndex: 2
      readyReplicas: 5
      availableReplicas: 5
      updatedReplicas: 3
  broken:
    row: "5/5 | Failed | 0/3 | 0% | 0 | 5"
    status:
      phase: Degraded
      currentStepIndex: 0
      readyReplicas: 5
      availableReplicas: 5
      updatedReplicas: 0
      abort: true
  paused:
    row: "5/5 | Paused | 1/3 | 20% | 1 | 5"
    status:
      phase: Paused
      currentStepIndex: 1
      readyReplicas: 5
      availableReplicas: 5
      updatedReplicas: 1
  routed:
    row: "5/5 | Pending | 2/3 | 20% | 1 | 5"
    status:
      phase: Progressing
      currentStepIndex: 2
      readyReplicas: 5
      availableReplicas: 5
      updatedReplicas: 1
      canary: {weights: {canary: {weight: 20}, stable: {weight: 80}}}
  edited:
    row: "5/5 | Pending | 3/3 | 100% | 5 | 5"
    x-offline: true
    metadata: {generation: 2}
    status:
      phase: Healthy
      currentStepIndex: 3
      readyReplicas: 5
      availableReplicas: 5
      updatedReplicas: 5
      observedGeneration: "1"
  blue-green:
    row: "5/5 | Ready | - | - | 5 | 5"
    spec: {strategy: {canary: null, blueGreen: {activeService: web}}}
    status:
      phase: Healthy
      currentStepIndex: 0
      readyReplicas: 5
      availableReplicas: 5
      updatedReplicas: 5
  aborted:
    row: "0/5 | Failed | 0/3 | - |  | "
    reason: Degraded
    message: "error-rate"
    status:
      phase: Degraded
      message: "RolloutAborted: the metric error-rate failed"
  invalid-on-an-old-release:
    row: "0/5 | Failed | 0/3 | - |  | "
    reason: Degraded
    message: "no selector"
    status:
      conditions:
        - {type: InvalidSpec, status: "True", reason: InvalidSpec, message: no selector,
           lastTransitionTime: now-0s, lastUpdateTime: now-0s}
  over-quota:
    row: "0/5 | Failed | 0/3 | - |  | "
    reason: ReplicaFailure
    message: "exceeded quota"
    status:
      phase: Progressing
      conditions:
        - {type: ReplicaFailure, status: "True", reason: FailedCreate, message: exceeded quota,
           lastTransitionTime: now-0s, lastUpdateTime: now-0s}
  short-of-pods-in-a-pause:
    row: "0/5 | Paused | 0/3 | - |  | "
    reason: Paused
    after: {11m: Failed/UnavailableWhilePaused}
    status:
      phase: Paused
      stableRS: a
      conditions:
        - {type: Available, status: "False", reason: AvailableReason, message: no minimum availability,
           lastTransitionTime: now-0s, lastUpdateTime: now-0s}
  down-in-a-pause:
    row: "0/5 | Failed | 0/3 | - |  | "
    reason: UnavailableWhilePaused
    message: "0 of 5 Pods"
    status:
      phase: Paused
      stableRS: a
      conditions:
        - {type: Available, status: "False", reason: AvailableReason, message: no minimum availability,
           lastTransitionTime: now-1h, lastUpdateTime: now-1h}
  analyzing:
    row: "0/5 | Pending | 0/3 | - |  | "
    reason: Analyzing
    after: {72h: Pending}
    status:
      phase: Progressing
      canary: {currentStepAnalysisRunStatus: {name: web, status: Running}}
      conditions:
        - {type: Progressing, status: "True", reason: ReplicaSetUpdated, message: progressing,
           lastTransitionTime: now-2h, lastUpdateTime: now-2h}
  long-deadline:
    row: "0/5 | Pending | 0/3 | - |  | "
    reason: LongDeadline
    after: {2h: Pending, 126m: Failed/Stuck}
    spec: {progressDeadlineSeconds: 7200}
    status:
      phase: Progressing
      conditions:
        - {type: Progressing, status: "True", reason: ReplicaSetUpdated, message: progressing,
           lastTransitionTime: now-0s, lastUpdateTime: now-0s}
  restarting:
    row: "0/5 | Pending | 0/3 | - |  | "
    reason: Progressing
    after: {29m: Pending, 31m: Failed/Stuck}
    status:
      phase: Progressing
      conditions:
        - {type: Progressing, status: "True", reason: NewReplicaSetAvailable, message: progressed,
           lastTransitionTime: now-72h, lastUpdateTime: now-72h}
  unknown-phase:
    row: "0/5 | Unknown | 0/3 | - |  | "
    reason: UnknownPhase
    status:
      phase: Other
  only-a-selector:
    row: "0/5 | Pending | 0/3 | - |  | "
    reason: NotReported
    after: {11m: Failed/Stuck}
    status: {selector: app=web}
