# The chart's defaults in 0.2.0, which `helm upgrade --reuse-values` keeps. Never edit this file.
global:
  registry: ""
image:
  repository: statline
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []
replicas: 2
k0rdent:
  enabled: true
  multiClusterServices: true
  provisioningTimeout: 30m
  aggregateRoles: false
policies: []
admission:
  enabled: true
  port: 9443
  timeoutSeconds: 2
  gracePeriod: 2s
  certManager:
    enabled: false
    issuerRef: {}
scope:
  namespace: ""
  selector: {}
keepOverlays: true
httpPort: 8080
bindAddress: 0.0.0.0
hostNetwork: false
log:
  format: text
  level: info
resources:
  requests:
    cpu: 10m
    memory: 32Mi
  limits:
    memory: 128Mi
metrics:
  objects: false
podDisruptionBudget:
  enabled: false
serviceMonitor:
  enabled: false
  labels: {}
  interval: ""
prometheusRule:
  enabled: false
  labels: {}
  disabled: []
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"
  annotations: {}
networkPolicy:
  enabled: false
  metricsFrom: []
commonLabels: {}
serviceAccount:
  annotations: {}
extraEnv: []
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
