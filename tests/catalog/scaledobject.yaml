x-crd: catalog/scaledobjects.keda.sh.json
columns: READY | STATUS | ACTIVE | TARGET | MIN | MAX | TRIGGERS | AGE
object:
  apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata: {namespace: default}
  spec: {scaleTargetRef: {name: web}, minReplicaCount: 1, maxReplicaCount: 9, triggers: [{type: cron, metadata: {}}]}
samples:
  healthy:
    row: "True | Ready | False | Deployment/web | 1 | 9 | cron"
    reason: Ready
    status: {conditions: [Ready=True/ScaledObjectReady, Active=False/ScalerNotActive]}
  busy:
    row: "Unknown | Pending | Unknown | Deployment/web | 1 | 9 | cron"
    reason: NotReported
    status: {conditions: [{type: Ready, status: Unknown}, {type: Active, status: Unknown}]}
  broken:
    row: "False | Failed |  | Deployment/web | 1 | 9 | cron"
    reason: NotReady
    status: {conditions: [Ready=False/ScaledObjectCheckFailed]}
  one-trigger-fails:
    row: "Unknown | Failed | True | Deployment/web | 1 | 9 | cron"
    reason: TriggerFailed
    status: {conditions: [Ready=Unknown/PartialTriggerError, Active=True/ScalerActive]}
  fallback:
    row: "True | Failed |  | Deployment/web | 1 | 9 | cron"
    reason: FallingBack
    status: {conditions: [Ready=True/ScaledObjectReady, Fallback=True/FallbackExists]}
  paused:
    row: "True | Paused |  | Deployment/web | 1 | 9 | cron"
    reason: ScalingHeld
    metadata: {annotations: {autoscaling.keda.sh/paused-scale-in: "true"}}
    status: {conditions: [Ready=True/ScaledObjectReady, Paused=True/ScaledObjectPaused]}
  failing-before-the-fallback:
    row: "True | Failed |  | Deployment/web | 1 | 9 | cron"
    reason: TriggerFailed
    message: s0-cron
    spec: {fallback: {failureThreshold: 3, replicas: 2}}
    status:
      health: {s0-cron: {status: Failing, numberOfFailures: 2}}
      conditions: [Ready=True/ScaledObjectReady]
  fallback-taken-out:
    row: "True | Ready |  | Deployment/web | 1 | 9 | cron"
    reason: Ready
    status:
      health: {s0-cron: {status: Failing, numberOfFailures: 2}}
      conditions: [Ready=True/ScaledObjectReady]
  hpa-has-no-metrics:
    row: "True | Failed |  | Deployment/web | 1 | 9 | cron"
    reason: HPAInactive
    message: FailedGetExternalMetric
    status: {conditions: [Ready=True/ScaledObjectReady, HPAActive=False/FailedGetExternalMetric]}
  at-zero:
    row: "True | Ready |  | Deployment/web | 1 | 9 | cron"
    reason: Ready
    status: {conditions: [Ready=True/ScaledObjectReady, HPAActive=True/ScalingDisabled]}
  paused-with-no-hpa:
    row: "True | Paused |  | Deployment/web | 1 | 9 | cron"
    reason: Paused
    metadata: {annotations: {autoscaling.keda.sh/paused: "yes"}}
    status: {conditions: [Ready=True/ScaledObjectReady, HPAActive=False/FailedGetExternalMetric]}
  pause-fails:
    row: "False | Failed |  | Deployment/web | 1 | 9 | cron"
    reason: NotReady
    metadata: {annotations: {autoscaling.keda.sh/paused-replicas: two}}
    status: {conditions: [Ready=False/ScaledObjectCheckFailed]}
  not-paused:
    row: "True | Ready |  | Deployment/web | 1 | 9 | cron"
    reason: Ready
    metadata: {annotations: {autoscaling.keda.sh/paused: "False"}}
    status: {conditions: [Ready=True/ScaledObjectReady]}
  held-and-falling-back:
    row: "True | Failed |  | Deployment/web | 1 | 9 | cron"
    reason: FallingBack
    status: {conditions: [Ready=True/ScaledObjectReady, Paused=True/ScaledObjectPaused, Fallback=True/FallbackExists]}
