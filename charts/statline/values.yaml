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
# The default is 2. With hostNetwork it is 1, since each replica then needs a node of its own.
# replicas: 2

k0rdent:
  # The built-in view of ClusterDeployments. Off, statline has no right to k0rdent's or Cluster API's kinds.
  enabled: true
  # The built-in view of MultiClusterServices. It needs the whole fleet, so a release with a scope has none.
  multiClusterServices: true
  # How long a start, a change or a service may show no progress before that counts as a failure.
  provisioningTimeout: 30m
  # Adds what `statline why` reads to k0rdent's user roles. Only the global admin gets the kinds that hold Helm values.
  aggregateRoles: false
  # The regions to read, each with a read-only kubeconfig in a Secret of the release's namespace: see docs/regions.md.
  #   - name: west
  #     kubeconfigSecret: {name: statline-west, key: kubeconfig}
  regions: []

# Each entry gets its DisplayPolicy, its RBAC rules and its webhook rules.
#   - leaderworkerset              # shipped: a kind or a whole project, from docs/catalog.md
#   - group: ec2.aws.upbound.io    # every kind of a group, now or later, by the usual conventions
#   - group: example.com           # rights only, for policies that come with the group's own chart
#     spec: {}
#   - name: widgets.example.com    # inline
#     spec: {fields: [...], columns: [...]}
#   - name: workflows.argoproj.io  # rules only, for a policy that you apply yourself
#     related: [{resource: pods}]  # with its related kinds, if any
#     writeTo: Object              # and this, if it has it
policies: []

admission:
  # Folds the display fields into the owner's own writes. Off, each of those blanks the cells for a moment.
  enabled: true
  # The API server must be able to reach the Pods on this port. The default is 9443, or 19443 with hostNetwork.
  # port: 9443
  # The longest that a hung webhook can delay an owner's write.
  timeoutSeconds: 2
  # How long to wait for the owner's own write to carry a change.
  gracePeriod: 2s
  certManager:
    # Off, each Pod makes a certificate of its own when it starts.
    enabled: false
    # Defaults to a self-signed Issuer made by the chart.
    issuerRef: {}

# Who may read the controller's Lease, by which `statline wait` sees that it lives. These are RBAC subjects.
# Set it to [] where the cluster refuses this group, as GKE Autopilot does.
leaseReaders:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}

# Limits this release to some of the target objects, so that several releases can share a fleet.
scope:
  namespace: ""
  # matchLabels and matchExpressions.
  selector: {}
# Whether this release writes the CRDs and the policies, and restores the CRDs when uninstalled. Of several, one does.
keepOverlays: true
# Whether the release has the Jobs that `helm uninstall` runs. By default it has them only if Helm sees the cluster,
# since kubectl would take rendered ones for ordinary Jobs, and run them at once.
# uninstallHooks: true

# Health and metrics. The default is 8080, or 18080 with hostNetwork.
# httpPort: 8080
# "::" is every address, of both families. "$(POD_IP)" is the Pod's own.
bindAddress: "::"
# For a control plane that cannot reach the Pod network. httpPort and admission.port are then the node's.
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
  # KOF must collect from the management cluster, which by default it does not: see docs/alerts.md.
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

# These apply to the uninstall hook's Pods too.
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
