image:
  # No image is published yet: build the Dockerfile, push it, and name it here.
  repository: statline
  # Defaults to the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# One replica writes. All answer the webhook, so with two a restart leaves no blank cell.
replicas: 2

k0rdent:
  # The built-in view of ClusterDeployments. Off, statline has no right to k0rdent's or Cluster API's kinds.
  enabled: true
  # How long a cluster may take to come up, roll out or scale before that counts as a failure.
  provisioningTimeout: 30m

# Each entry gets its DisplayPolicy, its RBAC rules and its webhook rules.
#   - leaderworkerset              # shipped: certificate, helmrelease, leaderworkerset, rollout, rolloutmanager
#   - name: widgets.example.com    # inline
#     spec: {fields: [...], columns: [...]}
#   - name: workflows.argoproj.io  # rules only, for a policy that you apply yourself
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
# For a control plane that cannot reach the Pod network.
hostNetwork: false

log:
  # text or json
  format: text
  level: info

# The request covers 1,000 clusters and the limit 10,000: see docs/performance.md.
resources:
  requests:
    cpu: 10m
    memory: 32Mi
  limits:
    memory: 128Mi

podDisruptionBudget:
  enabled: false
serviceMonitor:
  enabled: false
  labels: {}
networkPolicy:
  # Admits traffic to the webhook and metrics ports only.
  enabled: false
  # Who may scrape metrics, as NetworkPolicy peers. Empty is anybody.
  metricsFrom: []

# These apply to the uninstall hook's Pod too.
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
