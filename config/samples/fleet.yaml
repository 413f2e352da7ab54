# A small fleet, statuses included, for `statline preview -f` and `statline why -f`.
# It also applies to a cluster with crds/standalone, where kubectl leaves the statuses out.
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ClusterDeployment
metadata: {name: cluster1}
spec: {template: aws-1-0-0}
status:
  conditions:
    - {type: Ready, status: "False", reason: Failed, message: Credential not found}
    - {type: CredentialReady, status: "False", reason: Failed, message: Credential not found}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ClusterDeployment
metadata:
  name: cluster2
  labels: {env: prod}
spec:
  template: aws-1-0-0
  serviceSpec:
    services:
      - {name: dns, template: dns-1-0-0}
      - {name: ingress, template: ingress-1-0-0}
status:
  conditions:
    - {type: Ready, status: "False", reason: Progressing, message: Waiting for services}
    - {type: HelmReleaseReady, status: "True"}
    - {type: CAPIClusterSummary, status: "True"}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ClusterDeployment
metadata: {name: cluster3}
spec:
  template: aws-1-0-0
  serviceSpec:
    services:
      - {name: dns, template: dns-1-0-0}
      - {name: ingress, template: ingress-1-0-0}
status:
  conditions:
    - {type: Ready, status: "True", message: Object is ready}
    - {type: HelmReleaseReady, status: "True"}
    - {type: CAPIClusterSummary, status: "True"}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: MultiClusterService
metadata: {name: observability}
spec:
  clusterSelector:
    matchLabels: {env: prod}
  serviceSpec:
    services:
      - {name: logs, template: logs-1-0-0}
      - {name: metrics, template: metrics-1-0-0}
      - {name: traces, template: traces-1-0-0, dependsOn: [{name: metrics}]}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ServiceSet
metadata: {name: cluster2}
spec: {cluster: cluster2}
status:
  services:
    - {name: dns, template: dns-1-0-0, state: Deployed}
    - {name: ingress, template: ingress-1-0-0, state: Deployed}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ServiceSet
metadata: {name: cluster2-58ee0007}
spec: {cluster: cluster2, multiClusterService: observability}
status:
  services:
    - {name: logs, template: logs-1-0-0, state: Deployed}
    - {name: metrics, template: metrics-1-0-0, state: Provisioning}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ServiceSet
metadata: {name: cluster3}
spec: {cluster: cluster3}
status:
  services:
    - {name: dns, template: dns-1-0-0, state: Deployed}
    - {name: ingress, template: ingress-1-0-0, state: Deployed}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: cluster1
  labels: {helm.toolkit.fluxcd.io/name: cluster1}
status:
  controlPlane: {readyReplicas: 0, desiredReplicas: 1}
  workers: {readyReplicas: 0, desiredReplicas: 2}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: cluster2
  labels: {helm.toolkit.fluxcd.io/name: cluster2}
status:
  controlPlane: {readyReplicas: 1, desiredReplicas: 1}
  workers: {readyReplicas: 4, desiredReplicas: 4}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: cluster3
  labels: {helm.toolkit.fluxcd.io/name: cluster3}
status:
  controlPlane: {readyReplicas: 1, desiredReplicas: 1}
  workers: {readyReplicas: 2, desiredReplicas: 2}
