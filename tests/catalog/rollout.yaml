crd: others/rollouts.yaml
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
    offline: true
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
