# Policies and objects as 0.2.0 stored them, less managedFields. Never edit this file.
apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  annotations: {meta.helm.sh/release-name: statline, meta.helm.sh/release-namespace: statline}
  creationTimestamp: '2026-12-27T13:54:56Z'
  generation: 2
  labels: {app.kubernetes.io/instance: statline, app.kubernetes.io/managed-by: Helm, app.kubernetes.io/name: statline, app.kubernetes.io/version: 0.2.0}
  name: widgets.example.com
  resourceVersion: '321'
  uid: 5cf34fb5-77e7-48c5-8670-a00f6f8d8ec0
spec:
  columns:
  - {field: shortStatus, name: Status}
  - {field: gadgetCount, name: Gadgets}
  - {name: Wanted, wide: true}
  description: A widget.
  descriptions: {spec.free.note: A note., spec.replicas: How many are wanted.}
  fields:
  - {expression: shortStatus(self), name: shortStatus, selectable: true, type: string}
  - {expression: size(gadgets), name: gadgetCount, type: integer}
  related:
  - match: {other: other.spec.widget, self: self.metadata.name}
    name: gadgets
    resource: gadgets.example.com
status:
  applied:
    columns:
    - {field: shortStatus, name: Status}
    - {field: gadgetCount, name: Gadgets}
    - {name: Wanted, wide: true}
    description: A widget.
    descriptions: {spec.free.note: A note., spec.replicas: How many are wanted.}
    fields:
    - {expression: shortStatus(self), name: shortStatus, selectable: true, type: string}
    - {expression: size(gadgets), name: gadgetCount, type: integer}
    related:
    - match: {other: other.spec.widget, self: self.metadata.name}
      name: gadgets
      resource: gadgets.example.com
  conditions:
  - {lastTransitionTime: '2026-12-27T13:57:10Z', message: the policy is in effect, observedGeneration: 2, reason: Ready, status: 'True', type: Ready}
  - {lastTransitionTime: '2026-12-27T13:57:10Z', message: the spec is valid, observedGeneration: 2, reason: Accepted, status: 'True', type: Accepted}
  - {lastTransitionTime: '2026-12-27T13:57:10Z', message: all of status.applied is on the CRD, observedGeneration: 2, reason: Applied, status: 'True', type: Applied}
  - {lastTransitionTime: '2026-12-27T13:57:10Z', message: no expression fails on any object, observedGeneration: 2, reason: Evaluated, status: 'True', type: Evaluated}
  failingObjects: 0
  observedGeneration: 2
---
apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata: {creationTimestamp: '2026-12-27T13:54:57Z', generation: 1, name: gadgets.example.com, resourceVersion: '299', uid: 1c1ebe7d-9832-4377-bb66-fa08651bba0c}
spec:
  columns:
  - {field: size, name: Size}
  fields:
  - {expression: self.spec.replicas * 2, name: size, type: integer}
  writeTo: Object
status:
  applied:
    columns:
    - {field: size, name: Size}
    fields:
    - {expression: self.spec.replicas * 2, name: size, type: integer}
    writeTo: Object
  conditions:
  - {lastTransitionTime: '2026-12-27T13:55:02Z', message: the policy is in effect, observedGeneration: 1, reason: Ready, status: 'True', type: Ready}
  - {lastTransitionTime: '2026-12-27T13:55:02Z', message: the spec is valid, observedGeneration: 1, reason: Accepted, status: 'True', type: Accepted}
  - {lastTransitionTime: '2026-12-27T13:55:02Z', message: all of status.applied is on the CRD, observedGeneration: 1, reason: Applied, status: 'True', type: Applied}
  - {lastTransitionTime: '2026-12-27T13:55:02Z', message: no expression fails on any object, observedGeneration: 1, reason: Evaluated, status: 'True', type: Evaluated}
  failingObjects: 0
  observedGeneration: 1
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: MultiClusterService
metadata: {creationTimestamp: '2026-12-27T13:54:57Z', generation: 1, name: observability, resourceVersion: '300', uid: dbfe30c0-ffb2-46f9-a02f-a24b7c911db4}
spec:
  clusterSelector:
    matchLabels: {env: prod}
  serviceSpec:
    services:
    - {name: logs, template: logs-1-0-0}
    - {name: metrics, template: metrics-1-0-0}
    - dependsOn:
      - {name: metrics}
      name: traces
      template: traces-1-0-0
status: {clustersRatio: 0/1, failedClusters: 0, readyClusters: 0, servicesRatio: 1/3, shortStatus: Deploying, shortStatusReason: ServicesDeploying, shortStatusSince: '2026-12-27T13:54:57Z', totalClusters: 1}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ServiceSet
metadata: {creationTimestamp: '2026-12-27T13:54:57Z', generation: 1, name: cluster2, namespace: default, resourceVersion: '273', uid: 90093bcd-012f-4b9d-a2dc-1c6a323e3442}
spec: {cluster: cluster2}
status:
  services:
  - {name: dns, state: Deployed, template: dns-1-0-0}
  - {name: ingress, state: Deployed, template: ingress-1-0-0}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ServiceSet
metadata: {creationTimestamp: '2026-12-27T13:54:57Z', generation: 1, name: cluster2-observability, namespace: default, resourceVersion: '274', uid: 86b38fa4-b40a-4e60-b76c-82deb00c76ed}
spec: {cluster: cluster2, multiClusterService: observability}
status:
  services:
  - {name: logs, state: Deployed, template: logs-1-0-0}
  - {name: metrics, state: Provisioning, template: metrics-1-0-0}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ServiceSet
metadata: {creationTimestamp: '2026-12-27T13:54:58Z', generation: 1, name: cluster3, namespace: default, resourceVersion: '275', uid: c0c6d228-a905-4f4a-9078-7f9614794e3c}
spec: {cluster: cluster3}
status:
  services:
  - {name: dns, state: Deployed, template: dns-1-0-0}
  - {name: ingress, state: Deployed, template: ingress-1-0-0}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-27T13:54:58Z'
  generation: 1
  labels: {helm.toolkit.fluxcd.io/name: cluster1}
  name: cluster1
  namespace: default
  resourceVersion: '276'
  uid: bccf75eb-1ca0-4aac-bfdf-10989ce1114f
status:
  controlPlane: {desiredReplicas: 1, readyReplicas: 0}
  workers: {desiredReplicas: 2, readyReplicas: 0}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-27T13:54:58Z'
  generation: 1
  labels: {helm.toolkit.fluxcd.io/name: cluster2}
  name: cluster2
  namespace: default
  resourceVersion: '278'
  uid: eea7f1c7-acba-4448-93b6-179b04e665f4
status:
  controlPlane: {desiredReplicas: 1, readyReplicas: 1}
  workers: {desiredReplicas: 4, readyReplicas: 4}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-27T13:54:58Z'
  generation: 1
  labels: {helm.toolkit.fluxcd.io/name: cluster3}
  name: cluster3
  namespace: default
  resourceVersion: '279'
  uid: a546944a-a5b4-41ab-bd30-62111b664316
status:
  controlPlane: {desiredReplicas: 1, readyReplicas: 1}
  workers: {desiredReplicas: 2, readyReplicas: 2}
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ClusterDeployment
metadata: {creationTimestamp: '2026-12-27T13:54:57Z', generation: 1, name: cluster1, namespace: default, resourceVersion: '295', uid: fe33c41e-1023-44f3-84ba-ae05a89c7787}
spec: {template: aws-1-0-0}
status:
  conditions:
  - {message: Credential not found, reason: Failed, status: 'False', type: Ready}
  - {message: Credential not found, reason: Failed, status: 'False', type: CredentialReady}
  errorSummary: Credential not found
  nodesRatio: 0/3
  readyNodes: 0
  readyServices: 0
  servicesRatio: 0/0
  shortStatus: Failed
  shortStatusReason: SetupFailed
  shortStatusSince: '2026-12-27T13:55:02Z'
  totalNodes: 3
  totalServices: 0
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ClusterDeployment
metadata:
  creationTimestamp: '2026-12-27T13:54:57Z'
  generation: 1
  labels: {env: prod}
  name: cluster2
  namespace: default
  resourceVersion: '297'
  uid: a60f6110-054e-4927-af6a-b0f348e715bf
spec:
  serviceSpec:
    services:
    - {name: dns, template: dns-1-0-0}
    - {name: ingress, template: ingress-1-0-0}
  template: aws-1-0-0
status:
  conditions:
  - {message: Waiting for services, reason: Progressing, status: 'False', type: Ready}
  - {status: 'True', type: HelmReleaseReady}
  - {status: 'True', type: CAPIClusterSummary}
  nodesRatio: 5/5
  readyNodes: 5
  readyServices: 3
  servicesRatio: 3/5
  shortStatus: Deploying
  shortStatusReason: ServicesDeploying
  shortStatusSince: '2026-12-27T13:54:57Z'
  totalNodes: 5
  totalServices: 5
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ClusterDeployment
metadata: {creationTimestamp: '2026-12-27T13:54:57Z', generation: 1, name: cluster3, namespace: default, resourceVersion: '296', uid: ecb358f8-c630-417f-8c8b-96239ea8efe3}
spec:
  serviceSpec:
    services:
    - {name: dns, template: dns-1-0-0}
    - {name: ingress, template: ingress-1-0-0}
  template: aws-1-0-0
status:
  conditions:
  - {message: Object is ready, status: 'True', type: Ready}
  - {status: 'True', type: HelmReleaseReady}
  - {status: 'True', type: CAPIClusterSummary}
  nodesRatio: 3/3
  readyGeneration: 1
  readyNodes: 3
  readyServices: 2
  servicesRatio: 2/2
  shortStatus: Ready
  shortStatusReason: Ready
  shortStatusSince: '2026-12-27T13:54:57Z'
  totalNodes: 3
  totalServices: 2
---
apiVersion: example.com/v1
kind: Widget
metadata: {creationTimestamp: '2026-12-27T13:54:57Z', generation: 1, name: w, namespace: default, resourceVersion: '320', uid: eb9b531a-5b98-4535-b44b-08cfe8867881}
spec: {replicas: 3}
status:
  conditions:
  - {status: 'True', type: Ready}
  gadgetCount: 1
  shortStatus: Ready
---
apiVersion: example.com/v1
kind: Gadget
metadata: {creationTimestamp: '2026-12-27T13:54:57Z', generation: 2, name: g, namespace: default, resourceVersion: '293', uid: 9155a1f0-ffd9-49de-9ce7-3598cd25e72a}
spec: {replicas: 2, widget: w}
status: {phase: Running, size: 4}
