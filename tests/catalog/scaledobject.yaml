crd: catalog/scaledobjects.keda.sh.json
columns: READY | STATUS | ACTIVE | TARGET | MIN | MAX | TRIGGERS | AGE
object:
  apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  metadata: {namespace: default}
  spec: {scaleTargetRef: {name: web}, minReplicaCount: 1, maxReplicaCount: 9, triggers: [{type: cron, metadata: {}}]}
samples:
  healthy:
    row: "True | Ready | False | Deployment/web | 1 | 9 | cron"
    status: {conditions: [Ready=True/ScaledObjectReady, Active=False/ScalerNotActive]}
  busy:
    row: "Unknown | Pending | Unknown | Deployment/web | 1 | 9 | cron"
    status: {conditions: [{type: Ready, status: Unknown}, {type: Active, status: Unknown}]}
  broken:
    row: "False | Failed |  | Deployment/web | 1 | 9 | cron"
    status: {conditions: [Ready=False/ScaledObjectCheckFailed]}
  one-trigger-fails:
    row: "Unknown | Failed | True | Deployment/web | 1 | 9 | cron"
    status: {conditions: [Ready=Unknown/PartialTriggerError, Active=True/ScalerActive]}
  fallback:
    row: "True | Failed |  | Deployment/web | 1 | 9 | cron"
    status: {conditions: [Ready=True/ScaledObjectReady, Fallback=True/FallbackExists]}
  paused:
    row: "True | Paused |  | Deployment/web | 1 | 9 | cron"
    status: {conditions: [Ready=True/ScaledObjectReady, Paused=True/ScaledObjectPaused]}
