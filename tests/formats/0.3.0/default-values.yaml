global:
  # A mirror, such as registry.example.com/mirror. It replaces the host in image.repository, or goes before one with none.
  registry: ""
image:
  # A release's chart names that release's image. With this folder's, build the Dockerfile, push it, and name it here.
  repository: statline
  # Defaults to the chart's appVersion.
  tag: ""
  # sha256:..., which wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# One replica writes. All answer the webhook, so with two a restart leaves no blank cell.
replicas: 2

k0rdent:
  # The built-in view of ClusterDeployments. Off, statline has no right to k0rdent's or Cluster API's kinds.
  enabled: true
  # The built-in view of MultiClusterServices. It needs the whole fleet, so a release with a scope has none.
  multiClusterServices: true
  # How long a start, a change or a service may show no progress before that counts as a failure.
  provisioningTimeout: 30m
  # Adds what `statline why` reads to k0rdent's user roles.
  aggregateRoles: false
  # The regions to read, each with a read-only kubeconfig in a Secret of the release's namespace: see docs/regions.md.
  #   - name: west
  #     kubeconfigSecret: {name: statline-west, key: kubeconfig}
  regions: []

# Each entry gets its DisplayPolicy, its RBAC rules and its webhook rules.
#   - leaderworkerset              # shipped: a kind or a whole project, from docs/catalog.md
#   - name: widgets.example.com    # inline
#     spec: {fields: [...], columns: [...]}
#   - name: workflows.argoproj.io  # rules only, for a policy that you apply yourself
#     related: [{resource: pods}]  # with its related kinds, if any
#     writeTo: Object              # and this, if it has it
policies: []

admission:
  # Folds the display fields into the owner's own writes. Off, each of those blanks the cells for a moment.
  enabled: true
  # The API server must be able to reach the Pods on this port.
  port: 9443
  # The longest that a hung webhook can delay an owner's write.
  timeoutSeconds: 2
  # How long to wait for the owner's own write to carry a change.
  gracePeriod: 2s
  certManager:
    # Off, the chart makes a ten-year certificate and keeps it across upgrades.
    enabled: false
    # Defaults to a self-signed Issuer made by the chart.
    issuerRef: {}

# Limits this release to some of the target objects, so that several releases can share a fleet.
scope:
  namespace: ""
  # matchLabels and matchExpressions.
  selector: {}
# Whether this release writes the CRDs and the policies, and restores the CRDs when uninstalled. Of several, one does.
keepOverlays: true

# Health and metrics.
httpPort: 8080
# Use "::" on an IPv6 cluster, or "$(POD_IP)".
bindAddress: 0.0.0.0
# For a control plane that cannot reach the Pod network. httpPort and admission.port are then the node's, and k0s uses
# both defaults itself: choose others, such as 18080 and 19443.
hostNetwork: false

log:
  # text or json
  format: text
  level: info

# The request is about what 1,000 clusters take, and the limit covers 10,000: see docs/performance.md.
resources:
  requests:
    cpu: 10m
    memory: 32Mi
  limits:
    memory: 128Mi

metrics:
  # A few series for each object that has a shortStatus. The alerts and the dashboard turn them on.
  objects: false

podDisruptionBudget:
  enabled: false
serviceMonitor:
  enabled: false
  labels: {}
  # Such as 30s. Empty is the Prometheus's own.
  interval: ""
prometheusRule:
  # The alerts of docs/alerts.md. They expect the labels that the ServiceMonitor gives.
  enabled: false
  labels: {}
  # Empty is the release's own, or with kof.enabled KOF's.
  namespace: ""
  # The names of alerts to leave out, under KOF too.
  disabled: []
dashboard:
  # A ConfigMap for Grafana's sidecar.
  enabled: false
  labels:
    grafana_dashboard: "1"
  annotations: {}
  # Empty is the release's own, or with kof.enabled KOF's.
  namespace: ""
kof:
  # For k0rdent's monitoring: the ServiceMonitor, and the alerts and the dashboard in the forms that KOF reads.
  enabled: false
  # Where KOF is installed.
  namespace: kof
  # The GrafanaDashboard. It is left out anyway if Helm sees that the cluster has no such kind.
  dashboard: true
networkPolicy:
  # Admits traffic to the webhook and metrics ports only.
  enabled: false
  # Who may scrape metrics, as NetworkPolicy peers. Empty is anybody.
  metricsFrom: []

# On every object of the release, and on its Pods.
commonLabels: {}
serviceAccount:
  annotations: {}

# These apply to the uninstall hook's Pod too.
extraEnv: []
# Both pass the restricted Pod Security check. To drop a key, as OpenShift needs for the IDs, set that key to null.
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
