# Policies and objects as 0.3.0 stored them, less managedFields. Never edit this file.
apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  annotations:
    meta.helm.sh/release-name: statline
    meta.helm.sh/release-namespace: statline
  creationTimestamp: "2026-12-30T09:09:17Z"
  generation: 1
  labels:
    app.kubernetes.io/instance: statline
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: statline
    app.kubernetes.io/version: "0.3.0"
  name: widgets.example.com
  resourceVersion: "288"
  uid: 8feccf53-4686-46ca-b48a-c9517acf31cb
spec:
  columns:
  - field: shortStatus
    name: Status
  - field: shortStatusSince
    name: Since
    wide: true
  rules:
  - message: "'no disk'"
    reason: Broken
    when: self.status.?phase.orValue('') == 'Broken'
    word: Failed
  - reason: Starting
    timeout: never
    when: variables.ready < self.spec.replicas
    word: Pending
  - reason: Whole
    word: Ready
  variables:
  - expression: self.status.?ready.orValue(0)
    name: ready
status:
  applied:
    columns:
    - field: shortStatus
      name: Status
    - field: shortStatusSince
      name: Since
      wide: true
    rules:
    - message: "'no disk'"
      reason: Broken
      when: self.status.?phase.orValue('') == 'Broken'
      word: Failed
    - reason: Starting
      timeout: never
      when: variables.ready < self.spec.replicas
      word: Pending
    - reason: Whole
      word: Ready
    variables:
    - expression: self.status.?ready.orValue(0)
      name: ready
  conditions:
  - lastTransitionTime: "2026-12-30T09:09:18Z"
    message: the policy is in effect
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T09:09:18Z"
    message: the spec is valid
    observedGeneration: 1
    reason: Accepted
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-30T09:09:18Z"
    message: all of status.applied is on the CRD
    observedGeneration: 1
    reason: Applied
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-30T09:09:18Z"
    message: no expression fails on any object
    observedGeneration: 1
    reason: Evaluated
    status: "True"
    type: Evaluated
  failingObjects: 0
  observedGeneration: 1
---
apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  annotations:
    meta.helm.sh/release-name: statline
    meta.helm.sh/release-namespace: statline
  creationTimestamp: "2026-12-30T09:09:17Z"
  generation: 1
  labels:
    app.kubernetes.io/instance: statline
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: statline
    app.kubernetes.io/version: "0.3.0"
  name: gadgets.example.com
  resourceVersion: "287"
  uid: 5635be34-e410-4137-a7cc-903f3ee1c7ea
spec:
  columns:
  - field: ratio
    name: Ready
  fields:
  - expression: ratio(self.status.ready, self.spec.replicas)
    name: ratio
    type: string
status:
  applied:
    columns:
    - field: ratio
      name: Ready
    fields:
    - expression: ratio(self.status.ready, self.spec.replicas)
      name: ratio
      type: string
  conditions:
  - lastTransitionTime: "2026-12-30T09:09:18Z"
    message: the policy is in effect
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T09:09:18Z"
    message: the spec is valid
    observedGeneration: 1
    reason: Accepted
    status: "True"
    type: Accepted
  - lastTransitionTime: "2026-12-30T09:09:18Z"
    message: all of status.applied is on the CRD
    observedGeneration: 1
    reason: Applied
    status: "True"
    type: Applied
  - lastTransitionTime: "2026-12-30T09:09:18Z"
    message: no expression fails on any object
    observedGeneration: 1
    reason: Evaluated
    status: "True"
    type: Evaluated
  failingObjects: 0
  observedGeneration: 1
---
apiVersion: example.com/v1
kind: Widget
metadata:
  creationTimestamp: "2026-12-30T09:09:16Z"
  generation: 1
  name: broken
  namespace: default
  resourceVersion: "281"
  uid: 669c9c63-5073-437b-960c-ffbe268e73f6
spec:
  replicas: 3
status:
  errorSummary: no disk
  phase: Broken
  ready: 3
  shortStatus: Failed
  shortStatusReason: Broken
  shortStatusSince: "2026-12-30T09:09:17Z"
---
apiVersion: example.com/v1
kind: Widget
metadata:
  creationTimestamp: "2026-12-30T09:09:16Z"
  generation: 1
  name: whole
  namespace: default
  resourceVersion: "280"
  uid: 031c6a63-8f00-4d42-a751-3672fc9a1536
spec:
  replicas: 3
status:
  phase: Running
  ready: 3
  readyGeneration: 1
  shortStatus: Ready
  shortStatusReason: Whole
  shortStatusSince: "2026-12-30T09:09:17Z"
---
apiVersion: example.com/v1
kind: Gadget
metadata:
  creationTimestamp: "2026-12-30T09:09:16Z"
  generation: 1
  name: n0
  namespace: default
  resourceVersion: "279"
  uid: 194ca338-10c5-45b6-a952-6671d007fa92
spec:
  replicas: 3
status:
  phase: Running
  ratio: 3/3
  ready: 3
  statlineDigest: 96b1707a
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: MultiClusterService
metadata:
  creationTimestamp: "2026-12-30T09:09:16Z"
  generation: 1
  name: observability
  resourceVersion: "239"
  uid: 0320b88f-51a5-4704-8e9b-1ce02f3cda15
spec:
  clusterSelector:
    matchLabels:
      env: prod
  serviceSpec:
    services:
    - name: logs
      namespace: logs
      template: logs-1-0-0
    - name: metrics
      namespace: metrics
      template: metrics-1-0-0
    - name: traces
      namespace: traces
      template: traces-1-0-0
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ServiceSet
metadata:
  creationTimestamp: "2026-12-30T09:09:16Z"
  generation: 1
  name: cluster2
  namespace: default
  resourceVersion: "241"
  uid: 09aac657-8742-422d-a121-edacd20d5e2d
spec:
  cluster: cluster2
  multiClusterService: ""
  provider:
    name: sveltos
  services:
  - name: dns
    namespace: dns
    template: dns-1-0-0
  - name: ingress
    namespace: ingress
    template: ingress-1-0-0
status:
  deployed: true
  services:
  - failureMessage: ""
    lastStateTransitionTime: "2026-12-30T09:09:14Z"
    name: dns
    namespace: dns
    state: Deployed
    template: dns-1-0-0
    type: Helm
    version: "1.0.0"
  - failureMessage: ""
    lastStateTransitionTime: "2026-12-30T09:09:14Z"
    name: ingress
    namespace: ingress
    state: Deployed
    template: ingress-1-0-0
    type: Helm
    version: "1.0.0"
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ServiceSet
metadata:
  creationTimestamp: "2026-12-30T09:09:16Z"
  generation: 1
  name: cluster2-58ee0007
  namespace: default
  resourceVersion: "243"
  uid: 502371a0-cecc-461d-a05d-91ea808d0516
spec:
  cluster: cluster2
  multiClusterService: observability
  provider:
    name: sveltos
  services:
  - name: logs
    namespace: logs
    template: logs-1-0-0
  - name: metrics
    namespace: metrics
    template: metrics-1-0-0
status:
  deployed: false
  services:
  - failureMessage: ""
    lastStateTransitionTime: "2026-12-30T09:09:14Z"
    name: logs
    namespace: logs
    state: Deployed
    template: logs-1-0-0
    type: Helm
    version: "1.0.0"
  - failureMessage: ""
    lastStateTransitionTime: "2026-12-30T09:09:14Z"
    name: metrics
    namespace: metrics
    state: Provisioning
    template: metrics-1-0-0
    type: Helm
    version: "1.0.0"
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ServiceSet
metadata:
  creationTimestamp: "2026-12-30T09:09:16Z"
  generation: 1
  name: cluster3
  namespace: default
  resourceVersion: "245"
  uid: df15a689-76e0-4a02-8749-ee3842cd4f8a
spec:
  cluster: cluster3
  multiClusterService: ""
  provider:
    name: sveltos
  services:
  - name: dns
    namespace: dns
    template: dns-1-0-0
  - name: ingress
    namespace: ingress
    template: ingress-1-0-0
status:
  deployed: true
  services:
  - failureMessage: ""
    lastStateTransitionTime: "2026-12-30T09:09:14Z"
    name: dns
    namespace: dns
    state: Deployed
    template: dns-1-0-0
    type: Helm
    version: "1.0.0"
  - failureMessage: ""
    lastStateTransitionTime: "2026-12-30T09:09:14Z"
    name: ingress
    namespace: ingress
    state: Deployed
    template: ingress-1-0-0
    type: Helm
    version: "1.0.0"
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2026-12-30T09:09:16Z"
  generation: 1
  labels:
    helm.toolkit.fluxcd.io/name: cluster1
  name: cluster1
  namespace: default
  resourceVersion: "247"
  uid: de209456-c8b1-488e-b220-167a24df83eb
spec:
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: K0sControlPlane
    name: cluster1
status:
  conditions:
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Available
    status: "False"
    type: Available
  controlPlane:
    desiredReplicas: 1
    readyReplicas: 0
  initialization:
    controlPlaneInitialized: false
  workers:
    desiredReplicas: 2
    readyReplicas: 0
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2026-12-30T09:09:16Z"
  generation: 1
  labels:
    helm.toolkit.fluxcd.io/name: cluster2
  name: cluster2
  namespace: default
  resourceVersion: "249"
  uid: 39bcc982-4981-43c6-90cc-319474bb3ee3
spec:
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: K0sControlPlane
    name: cluster2
status:
  conditions:
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Available
    status: "True"
    type: Available
  controlPlane:
    desiredReplicas: 1
    readyReplicas: 1
  initialization:
    controlPlaneInitialized: true
  workers:
    desiredReplicas: 4
    readyReplicas: 4
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: "2026-12-30T09:09:16Z"
  generation: 1
  labels:
    helm.toolkit.fluxcd.io/name: cluster3
  name: cluster3
  namespace: default
  resourceVersion: "251"
  uid: ed71ae50-4d6c-455b-854a-bac3d616442c
spec:
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: K0sControlPlane
    name: cluster3
status:
  conditions:
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Available
    status: "True"
    type: Available
  controlPlane:
    desiredReplicas: 1
    readyReplicas: 1
  initialization:
    controlPlaneInitialized: true
  workers:
    desiredReplicas: 2
    readyReplicas: 2
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ClusterDeployment
metadata:
  creationTimestamp: "2026-12-30T09:09:16Z"
  generation: 1
  labels:
    env: dev
  name: cluster1
  namespace: default
  resourceVersion: "283"
  uid: 708a7dcd-4821-4aaa-be92-048b35410a73
spec:
  credential: aws
  serviceSpec:
    services: []
  template: aws-1-0-0
status:
  conditions:
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: Credential not found
    reason: Failed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: Credential not found
    reason: Failed
    status: "False"
    type: CredentialReady
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: TemplateReady
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: HelmChartReady
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: HelmReleaseReady
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: CAPIClusterSummary
  errorSummary: Credential not found
  nodesRatio: 0/3
  observedGeneration: 1
  readyNodes: 0
  readyServices: 0
  servicesRatio: 0/0
  shortStatus: Failed
  shortStatusReason: SetupFailed
  shortStatusSince: "2026-12-30T09:09:16Z"
  totalNodes: 3
  totalServices: 0
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ClusterDeployment
metadata:
  creationTimestamp: "2026-12-30T09:09:16Z"
  generation: 1
  labels:
    env: prod
  name: cluster2
  namespace: default
  resourceVersion: "285"
  uid: 9c7898c0-338d-444b-b12b-e43195e5eca8
spec:
  credential: aws
  serviceSpec:
    services:
    - name: dns
      namespace: dns
      template: dns-1-0-0
    - name: ingress
      namespace: ingress
      template: ingress-1-0-0
  template: aws-1-0-0
status:
  conditions:
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: Waiting for services
    reason: Progressing
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: 3/4
    reason: Progressing
    status: "False"
    type: ServicesInReadyState
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: TemplateReady
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: CredentialReady
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: HelmChartReady
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: HelmReleaseReady
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: CAPIClusterSummary
  nodesRatio: 5/5
  observedGeneration: 1
  readyNodes: 5
  readyServices: 3
  servicesRatio: 3/5
  shortStatus: Deploying
  shortStatusReason: ServicesDeploying
  shortStatusSince: "2026-12-30T09:09:16Z"
  totalNodes: 5
  totalServices: 5
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ClusterDeployment
metadata:
  creationTimestamp: "2026-12-30T09:09:16Z"
  generation: 1
  labels:
    env: dev
  name: cluster3
  namespace: default
  resourceVersion: "284"
  uid: aa1bdd4e-aab8-4544-8305-dc427cfcf588
spec:
  credential: aws
  serviceSpec:
    services:
    - name: dns
      namespace: dns
      template: dns-1-0-0
    - name: ingress
      namespace: ingress
      template: ingress-1-0-0
  template: aws-1-0-0
status:
  conditions:
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: 2/2
    reason: Succeeded
    status: "True"
    type: ServicesInReadyState
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: Object is ready
    reason: Succeeded
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: TemplateReady
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: CredentialReady
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: HelmChartReady
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: HelmReleaseReady
  - lastTransitionTime: "2026-01-01T00:00:00Z"
    message: ""
    reason: Succeeded
    status: "True"
    type: CAPIClusterSummary
  nodesRatio: 3/3
  observedGeneration: 1
  readyGeneration: 1
  readyNodes: 3
  readyServices: 2
  servicesRatio: 2/2
  shortStatus: Ready
  shortStatusReason: Ready
  shortStatusSince: "2026-12-30T09:09:16Z"
  totalNodes: 3
  totalServices: 2
