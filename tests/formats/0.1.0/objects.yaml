# Policies and objects as 0.1.0 stored them, less managedFields. Never edit this file.
apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  annotations: {meta.helm.sh/release-name: statline, meta.helm.sh/release-namespace: statline}
  creationTimestamp: '2026-12-26T11:28:58Z'
  generation: 1
  labels: {app.kubernetes.io/instance: statline, app.kubernetes.io/managed-by: Helm, app.kubernetes.io/name: statline, app.kubernetes.io/version: 0.1.0}
  name: widgets.example.com
  resourceVersion: '300'
  uid: fb7ea63f-3ea9-4671-b458-7dcf633feb69
spec:
  columns:
  - {field: readyRatio, name: Ready}
  - {field: shortStatus, name: Status}
  - {name: Wanted}
  - {jsonPath: '.spec.parts[?(@.main==true)].name', name: Part, type: string, wide: true}
  descriptions: {status.readyReplicas: How many are ready.}
  fields:
  - {expression: 'ratio(self.?status.?readyReplicas.orValue(0), self.spec.replicas)', name: readyRatio, type: string}
  - {expression: 'self.?status.?readyReplicas.orValue(0) > 0 ? ''Ready'' : ''Pending''', name: shortStatus, selectable: true, type: string}
status:
  applied:
    columns:
    - {field: readyRatio, name: Ready}
    - {field: shortStatus, name: Status}
    - {name: Wanted}
    - {jsonPath: '.spec.parts[?(@.main==true)].name', name: Part, type: string, wide: true}
    descriptions: {status.readyReplicas: How many are ready.}
    fields:
    - {expression: 'ratio(self.?status.?readyReplicas.orValue(0), self.spec.replicas)', name: readyRatio, type: string}
    - {expression: 'self.?status.?readyReplicas.orValue(0) > 0 ? ''Ready'' : ''Pending''', name: shortStatus, selectable: true, type: string}
  conditions:
  - {lastTransitionTime: '2026-12-26T11:28:59Z', message: the policy is in effect, observedGeneration: 1, reason: Ready, status: 'True', type: Ready}
  - {lastTransitionTime: '2026-12-26T11:28:59Z', message: the spec is valid, observedGeneration: 1, reason: Accepted, status: 'True', type: Accepted}
  - {lastTransitionTime: '2026-12-26T11:28:59Z', message: all of status.applied is on the CRD, observedGeneration: 1, reason: Applied, status: 'True', type: Applied}
  - {lastTransitionTime: '2026-12-26T11:28:59Z', message: no expression fails on any object, observedGeneration: 1, reason: Evaluated, status: 'True', type: Evaluated}
  failingObjects: 0
  observedGeneration: 1
---
apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata: {creationTimestamp: '2026-12-26T11:28:58Z', generation: 1, name: gadgets.example.com, resourceVersion: '301', uid: ee8394b3-a6a7-4dde-8509-9e9879d3b74c}
spec:
  columns:
  - {field: size, name: Size}
  fields:
  - {expression: self.spec.replicas * 2, name: size, type: integer}
status:
  applied:
    columns:
    - {field: size, name: Size}
    fields:
    - {expression: self.spec.replicas * 2, name: size, type: integer}
  conditions:
  - {lastTransitionTime: '2026-12-26T11:28:59Z', message: the policy is in effect, observedGeneration: 1, reason: Ready, status: 'True', type: Ready}
  - {lastTransitionTime: '2026-12-26T11:28:59Z', message: the spec is valid, observedGeneration: 1, reason: Accepted, status: 'True', type: Accepted}
  - {lastTransitionTime: '2026-12-26T11:28:59Z', message: all of status.applied is on the CRD, observedGeneration: 1, reason: Applied, status: 'True', type: Applied}
  - {lastTransitionTime: '2026-12-26T11:28:59Z', message: no expression fails on any object, observedGeneration: 1, reason: Evaluated, status: 'True', type: Evaluated}
  failingObjects: 0
  observedGeneration: 1
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: MultiClusterService
metadata: {creationTimestamp: '2026-12-26T11:28:55Z', generation: 1, name: observability, resourceVersion: '242', uid: a895f824-5e0f-4165-b215-873594a9664b}
spec:
  clusterSelector:
    matchLabels: {env: prod}
  serviceSpec:
    services:
    - {name: logs, namespace: logs, template: logs-1-0-0}
    - {name: metrics, namespace: metrics, template: metrics-1-0-0}
    - {name: traces, namespace: traces, template: traces-1-0-0}
status: {observedGeneration: 1}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ServiceSet
metadata: {creationTimestamp: '2026-12-26T11:28:55Z', generation: 1, name: cluster2-own, namespace: default, resourceVersion: '244', uid: 80eb6c2a-0db1-4f50-bc57-a46f94ed0693}
spec:
  cluster: cluster2
  multiClusterService: ''
  provider: {name: sveltos}
  services:
  - {name: dns, namespace: dns, template: dns-1-0-0}
  - {name: ingress, namespace: ingress, template: ingress-1-0-0}
status:
  deployed: true
  services:
  - {failureMessage: '', lastStateTransitionTime: '2026-01-01T00:00:00Z', name: dns, namespace: dns, state: Deployed, template: dns-1-0-0, type: Helm, version: 1.0.0}
  - {failureMessage: '', lastStateTransitionTime: '2026-01-01T00:00:00Z', name: ingress, namespace: ingress, state: Deployed, template: ingress-1-0-0, type: Helm,
    version: 1.0.0}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ServiceSet
metadata: {creationTimestamp: '2026-12-26T11:28:55Z', generation: 1, name: cluster2-observability, namespace: default, resourceVersion: '246', uid: 2ef6473b-ac72-433f-a254-162ae77a9465}
spec:
  cluster: cluster2
  multiClusterService: observability
  provider: {name: sveltos}
  services:
  - {name: logs, namespace: logs, template: logs-1-0-0}
  - {name: metrics, namespace: metrics, template: metrics-1-0-0}
status:
  deployed: false
  services:
  - {failureMessage: '', lastStateTransitionTime: '2026-01-01T00:00:00Z', name: logs, namespace: logs, state: Deployed, template: logs-1-0-0, type: Helm, version: 1.0.0}
  - {failureMessage: '', lastStateTransitionTime: '2026-01-01T00:00:00Z', name: metrics, namespace: metrics, state: Provisioning, template: metrics-1-0-0, type: Helm,
    version: 1.0.0}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ServiceSet
metadata: {creationTimestamp: '2026-12-26T11:28:55Z', generation: 1, name: cluster3-own, namespace: default, resourceVersion: '248', uid: 08ef8010-2aca-4c32-8162-f87ea5d0573b}
spec:
  cluster: cluster3
  multiClusterService: ''
  provider: {name: sveltos}
  services:
  - {name: dns, namespace: dns, template: dns-1-0-0}
  - {name: ingress, namespace: ingress, template: ingress-1-0-0}
status:
  deployed: true
  services:
  - {failureMessage: '', lastStateTransitionTime: '2026-01-01T00:00:00Z', name: dns, namespace: dns, state: Deployed, template: dns-1-0-0, type: Helm, version: 1.0.0}
  - {failureMessage: '', lastStateTransitionTime: '2026-01-01T00:00:00Z', name: ingress, namespace: ingress, state: Deployed, template: ingress-1-0-0, type: Helm,
    version: 1.0.0}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-26T11:28:55Z'
  generation: 1
  labels: {helm.toolkit.fluxcd.io/name: cluster1}
  name: cluster1
  namespace: default
  resourceVersion: '250'
  uid: 47a22b26-361a-4844-a489-7e0d45086afd
spec:
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: K0sControlPlane, name: cluster1}
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Available, status: 'False', type: Available}
  controlPlane: {desiredReplicas: 1, readyReplicas: 0}
  initialization: {controlPlaneInitialized: false}
  workers: {desiredReplicas: 2, readyReplicas: 0}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-26T11:28:55Z'
  generation: 1
  labels: {helm.toolkit.fluxcd.io/name: cluster2}
  name: cluster2
  namespace: default
  resourceVersion: '252'
  uid: 04569ecd-deff-4a2e-a8f3-cf524d2656de
spec:
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: K0sControlPlane, name: cluster2}
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Available, status: 'True', type: Available}
  controlPlane: {desiredReplicas: 1, readyReplicas: 1}
  initialization: {controlPlaneInitialized: true}
  workers: {desiredReplicas: 4, readyReplicas: 4}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-26T11:28:55Z'
  generation: 1
  labels: {helm.toolkit.fluxcd.io/name: cluster3}
  name: cluster3
  namespace: default
  resourceVersion: '254'
  uid: 54a48aeb-c9fc-4e6d-a29c-ecdb830bf52e
spec:
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: K0sControlPlane, name: cluster3}
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Available, status: 'True', type: Available}
  controlPlane: {desiredReplicas: 1, readyReplicas: 1}
  initialization: {controlPlaneInitialized: true}
  workers: {desiredReplicas: 2, readyReplicas: 2}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ClusterDeployment
metadata:
  creationTimestamp: '2026-12-26T11:28:55Z'
  generation: 1
  labels: {env: dev}
  name: cluster1
  namespace: default
  resourceVersion: '297'
  uid: 24bbe810-1d76-4ee5-bf27-06341b119dab
spec:
  credential: aws
  serviceSpec:
    services: []
  template: aws-1-0-0
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: Credential not found, reason: Failed, status: 'False', type: Ready}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: Credential not found, reason: Failed, status: 'False', type: CredentialReady}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: TemplateReady}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: HelmChartReady}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: HelmReleaseReady}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: CAPIClusterSummary}
  errorSummary: Credential not found
  nodesRatio: 0/3
  observedGeneration: 1
  readyNodes: 0
  readyServices: 0
  servicesRatio: 0/0
  shortStatus: Failed
  totalNodes: 3
  totalServices: 0
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ClusterDeployment
metadata:
  creationTimestamp: '2026-12-26T11:28:55Z'
  generation: 1
  labels: {env: prod}
  name: cluster2
  namespace: default
  resourceVersion: '295'
  uid: 5dd1e778-dbd4-4c26-9b62-171fcbbd82fe
spec:
  credential: aws
  serviceSpec:
    services:
    - {name: dns, namespace: dns, template: dns-1-0-0}
    - {name: ingress, namespace: ingress, template: ingress-1-0-0}
  template: aws-1-0-0
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: Waiting for services, reason: Progressing, status: 'False', type: Ready}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: 3/4, reason: Progressing, status: 'False', type: ServicesInReadyState}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: TemplateReady}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: CredentialReady}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: HelmChartReady}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: HelmReleaseReady}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: CAPIClusterSummary}
  nodesRatio: 5/5
  observedGeneration: 1
  readyNodes: 5
  readyServices: 3
  servicesRatio: 3/5
  shortStatus: Deploying
  totalNodes: 5
  totalServices: 5
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ClusterDeployment
metadata:
  creationTimestamp: '2026-12-26T11:28:55Z'
  generation: 1
  labels: {env: dev}
  name: cluster3
  namespace: default
  resourceVersion: '296'
  uid: 658c277b-703b-4121-8321-dd2531d100dc
spec:
  credential: aws
  serviceSpec:
    services:
    - {name: dns, namespace: dns, template: dns-1-0-0}
    - {name: ingress, namespace: ingress, template: ingress-1-0-0}
  template: aws-1-0-0
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: 2/2, reason: Succeeded, status: 'True', type: ServicesInReadyState}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: Object is ready, reason: Succeeded, status: 'True', type: Ready}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: TemplateReady}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: CredentialReady}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: HelmChartReady}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: HelmReleaseReady}
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: CAPIClusterSummary}
  nodesRatio: 3/3
  observedGeneration: 1
  readyNodes: 3
  readyServices: 2
  servicesRatio: 2/2
  shortStatus: Ready
  totalNodes: 3
  totalServices: 2
---
apiVersion: example.com/v1
kind: Widget
metadata: {creationTimestamp: '2026-12-26T11:28:57Z', generation: 1, name: w, namespace: default, resourceVersion: '298', uid: 7df0456c-8947-4bbf-9e26-8040ac120304}
spec:
  parts:
  - {main: true, name: lid}
  replicas: 3
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: Ready}
  readyRatio: 2/3
  readyReplicas: 2
  shortStatus: Ready
---
apiVersion: example.com/v1
kind: Gadget
metadata: {creationTimestamp: '2026-12-26T11:28:57Z', generation: 1, name: g, namespace: default, resourceVersion: '293', uid: 1c98b5f2-770d-4fae-aec7-eab3a9e8d6fa}
spec:
  parts:
  - {main: true, name: lid}
  replicas: 3
status:
  conditions:
  - {lastTransitionTime: '2026-01-01T00:00:00Z', message: '', reason: Succeeded, status: 'True', type: Ready}
  readyReplicas: 2
  size: 6
