# The CRDs as 0.3.0 left them, less managedFields. Never edit this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    statline.dev/overlay: v2
  creationTimestamp: "2026-12-30T09:09:13Z"
  generation: 3
  name: clusterdeployments.k0rdent.mirantis.com
  resourceVersion: "278"
  uid: f8778fa1-4de8-4ce0-8d6e-aecacef3932b
spec:
  conversion:
    strategy: None
  group: k0rdent.mirantis.com
  names:
    kind: ClusterDeployment
    listKind: ClusterDeploymentList
    plural: clusterdeployments
    shortNames:
    - clusterd
    - cld
    singular: clusterdeployment
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - description: The state of the cluster in one word. Run `statline why NAME` for the causes.
      jsonPath: .status.shortStatus
      name: Status
      type: string
    - description: >-
        Deployed services out of wanted services, such as 3/5; `<unknown>` before
        k0rdent v1.3, and while its region does not answer.
      jsonPath: .status.servicesRatio
      name: Services
      type: string
    - description: >-
        Ready nodes out of desired nodes, such as 4/5; `<unknown>` for adopted
        clusters, for those in a region that statline cannot read, and until Cluster API reports.
      jsonPath: .status.nodesRatio
      name: Nodes
      type: string
    - jsonPath: .spec.template
      name: Template
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - description: When shortStatus became what it is.
      jsonPath: .status.shortStatusSince
      name: Since
      priority: 1
      type: date
    - description: Why shortStatus is what it is, for alerts to route on.
      jsonPath: .status.shortStatusReason
      name: Reason
      priority: 1
      type: string
    - description: "When Failed or Degraded: the first cause, and how many more there are. When Deleting: what it waits for."
      jsonPath: .status.errorSummary
      name: Errors
      priority: 1
      type: string
    - jsonPath: .spec.dryRun
      name: DryRun
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Messages
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: "ClusterDeployment. A small stand-in for demos and tests. Never apply it over the real CRD: it would replace the real schema, and data would be lost."
        example: >-
          statline.dev/v2/record
          {"columns":[["Ready",".status.conditions[?(@.type==\"Ready\")].status"],["Status",".status.shortStatus"],["Services",".status.servicesRatio"],["Nodes",".status.nodesRatio"],["Template",".spec.template"],["Age",".metadata.creationTimestamp"],["Since",".status.shortStatusSince"],["Reason",".status.shortStatusReason"],["Errors",".status.errorSummary"],["DryRun",".spec.dryRun"],["Messages",".status.conditions[?(@.type==\"Ready\")].message"]],"ownerColumns":[{"jsonPath":".status.conditions[?(@.type==\"Ready\")].status","name":"Ready","type":"string"},{"jsonPath":".status.conditions[?(@.type==\"ServicesInReadyState\")].message","name":"Services","type":"string"},{"jsonPath":".spec.template","name":"Template","type":"string"},{"jsonPath":".status.conditions[?(@.type==\"Ready\")].message","name":"Messages","type":"string"},{"jsonPath":".metadata.creationTimestamp","name":"Age","type":"date"},{"jsonPath":".spec.dryRun","name":"DryRun","priority":1,"type":"string"}],"selectable":[".status.shortStatus",".status.shortStatusReason"],"settings":{"provisioningTimeout":"30m"}}
        properties:
          spec:
            description: The desired state.
            properties:
              credential:
                description: The Credential that the cluster is made with.
                type: string
              dryRun:
                description: Validate the configuration without creating a cluster.
                type: boolean
              serviceSpec:
                description: The services to run on the cluster.
                properties:
                  provider:
                    description: What deploys them.
                    properties:
                      name:
                        description: The StateManagementProvider; Sveltos when left out.
                        type: string
                      selfManagement:
                        description: Deploy the services on the management cluster too.
                        type: boolean
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  services:
                    description: The add-ons, such as Helm releases.
                    items:
                      description: An add-on, such as a Helm release.
                      properties:
                        disable:
                          description: Leave this service out.
                          type: boolean
                        helmAction:
                          description: Install or Uninstall.
                          type: string
                        name:
                          description: The name of the release.
                          type: string
                        namespace:
                          description: The namespace of the release; `default` when left out.
                          type: string
                        template:
                          description: The ServiceTemplate to deploy.
                          type: string
                        values:
                          description: The chart's values, as YAML.
                          type: string
                        valuesFrom:
                          description: The ConfigMaps and Secrets that have more values.
                          items:
                            description: An object that has values.
                            properties:
                              kind:
                                description: ConfigMap or Secret.
                                type: string
                              name:
                                description: The name of the object.
                                type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                        version:
                          description: The version of that template's chart.
                          type: string
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                type: object
                x-kubernetes-preserve-unknown-fields: true
              template:
                description: The ClusterTemplate that the cluster is made from.
                type: string
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            description: The state last observed.
            properties:
              conditions:
                description: What k0rdent has found out about the cluster.
                items:
                  description: One aspect of an object's state.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      type: string
                    message:
                      description: The same for a person to read.
                      type: string
                    observedGeneration:
                      description: The generation of the spec that it is about.
                      format: int64
                      nullable: true
                      type: integer
                    reason:
                      description: Why the status is what it is, in CamelCase.
                      type: string
                    status:
                      description: True, False or Unknown.
                      type: string
                    type:
                      description: The aspect, in CamelCase.
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              errorSummary:
                description: "When Failed or Degraded: the first cause, and how many more there are. When Deleting: what it waits for."
                example: statline.dev/v2/field
                type: string
              nodesRatio:
                description: |-
                  Ready nodes out of desired nodes, such as 4/5; `<unknown>` for adopted clusters, for those in a region that
                  statline cannot read, and until Cluster API reports.
                example: statline.dev/v2/field
                type: string
              observedGeneration:
                description: The generation of the spec that k0rdent last acted on.
                format: int64
                nullable: true
                type: integer
              readyGeneration:
                description: |-
                  The object's generation while shortStatus is Ready, and else absent. To wait for it cannot end on the Ready of
                  an earlier spec.
                example: statline.dev/v2/field
                type: integer
              readyNodes:
                description: How many of the desired nodes are ready. Absent when not known.
                example: statline.dev/v2/field
                type: integer
              readyServices:
                description: >-
                  How many of the wanted services are deployed at the wanted template, with the
                  wanted values. Absent when not known.
                example: statline.dev/v2/field
                type: integer
              region:
                description: The regional cluster that holds the Cluster API objects, if it is not this one.
                type: string
              servicesRatio:
                description: |-
                  Deployed services out of wanted services, such as 3/5; `<unknown>` before k0rdent v1.3, and while its region
                  does not answer.
                example: statline.dev/v2/field
                type: string
              shortStatus:
                description: |-
                  The state of the cluster in one word. Run `statline why NAME` for the causes.

                  Ready: the cluster is up, at the current spec, and every wanted service is deployed.
                  Pending: k0rdent has not reported on it yet.
                  DryRun: the configuration is only validated.
                  Provisioning: the cluster is coming up for the first time.
                  Deploying: the machines are up, and some services are not ready yet.
                  Updating: a change to the spec, a rollout or scaling is under way.
                  Degraded: it came up, and now something is failing or stuck.
                  Failed: it never came up, and a set-up step fails or the start is stuck.
                  Paused: reconciliation is paused, or its HelmRelease is suspended, and nothing has failed.
                  Deleting: the cluster is being deleted.
                  Unknown: the evidence is missing or old, its region has just stopped answering, or the object cannot be read.
                example: statline.dev/v2/field
                type: string
              shortStatusReason:
                description: |-
                  Why shortStatus is what it is, for alerts to route on.

                  statline's timeout here is 30m.

                  Deleting: It is being deleted.
                  DeletionBlocked: A step of its deletion fails, or that has taken longer than the timeout.
                  RegionUnreachable: A region does not answer, so the state of its clusters is not known.
                  SetupFailed: A set-up step fails, such as the template or the credential.
                  HelmFailed: Helm could not install or upgrade the cluster's chart.
                  DryRun: The configuration is only validated, and no cluster is created.
                  NotReported: k0rdent has not reported on it yet.
                  Starting: The cluster is coming up for the first time.
                  StartTimedOut: The cluster never came up, and has made no progress for the timeout.
                  NoEvidence: It is adopted into a region that is out of sight, and nothing here says whether it is up.
                  ClusterMissing: The cluster has been up, and its Cluster or SveltosCluster is gone.
                  ClusterUnreachable: The cluster's API server does not answer.
                  SpecChanging: k0rdent and Helm are acting on a change to the spec.
                  UpdateStuck: k0rdent or Helm has not finished with a change within the timeout.
                  NodesChanging: Machines are being added, removed or replaced.
                  RolloutStuck: A rollout or scaling has made no progress for the timeout.
                  NodesNotReady: Some nodes are not ready, and no change explains that.
                  ClusterUnavailable: Cluster API reports a fault, and no change explains it.
                  ServiceFailed: A wanted service has failed.
                  ServiceRemovalFailed: A service that is no longer wanted cannot be uninstalled.
                  ServiceRejected: A MultiClusterService fails validation, so its services are not deployed.
                  ServiceProviderDown: The provider that deploys the services is not ready.
                  ServiceReportsStale: k0rdent has no current report of the services' states.
                  ServicesPaused: Some services are not ready, and their deployment is paused.
                  ServicesDeploying: Some of the wanted services are not ready yet, or an unwanted one is not gone yet.
                  ServiceStuck: A service is not as it is wanted, and has made no progress for the timeout.
                  ConditionFalse: Another of k0rdent's conditions is False.
                  ConditionUnknown: Another of k0rdent's conditions is Unknown.
                  Paused: Reconciliation is paused.
                  ClusterPaused: A Cluster or SveltosCluster is paused, so no change reaches it.
                  ReleaseSuspended: Its HelmRelease is suspended, so no change to its configuration is applied.
                  DryRunOnLiveCluster: The cluster is up, and with dryRun set no change reaches it.
                  Ready: Everything that is wanted is up, at the current spec.
                  Unreadable: The object does not have the shape that statline reads.
                example: statline.dev/v2/field
                type: string
              shortStatusSince:
                description: When shortStatus became what it is.
                example: statline.dev/v2/field
                type: string
              totalNodes:
                description: How many control plane and worker nodes there should be. Absent when not known.
                example: statline.dev/v2/field
                type: integer
              totalServices:
                description: |-
                  How many services this ClusterDeployment and the MultiClusterServices that select it want, each counted once.
                  Absent when not known.
                example: statline.dev/v2/field
                type: integer
            type: object
        type: object
    selectableFields:
    - jsonPath: .status.shortStatus
    - jsonPath: .status.shortStatusReason
    served: true
    storage: true
    subresources:
      status: {}
status:
  acceptedNames:
    kind: ClusterDeployment
    listKind: ClusterDeploymentList
    plural: clusterdeployments
    shortNames:
    - clusterd
    - cld
    singular: clusterdeployment
  conditions:
  - lastTransitionTime: "2026-12-30T09:09:13Z"
    message: no conflicts found
    reason: NoConflicts
    status: "True"
    type: NamesAccepted
  - lastTransitionTime: "2026-12-30T09:09:13Z"
    message: the initial names have been accepted
    reason: InitialNamesAccepted
    status: "True"
    type: Established
  storedVersions:
  - v1beta1
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    statline.dev/overlay: v2
  creationTimestamp: "2026-12-30T09:09:13Z"
  generation: 2
  name: widgets.example.com
  resourceVersion: "275"
  uid: 9ed0d32c-7b2d-411b-965e-7d52ac469ab6
spec:
  conversion:
    strategy: None
  group: example.com
  names:
    kind: Widget
    listKind: WidgetList
    plural: widgets
    singular: widget
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - description: "The state in one word: Ready, Pending, Failed, Paused, Deleting or Unknown. shortStatusReason says why. Run `statline why KIND/NAME` for the cause."
      jsonPath: .status.shortStatus
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - description: When shortStatus became what it is.
      jsonPath: .status.shortStatusSince
      name: Since
      priority: 1
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        example: >-
          statline.dev/v2/record
          {"columns":[["Status",".status.shortStatus"],["Age",".metadata.creationTimestamp"],["Since",".status.shortStatusSince"]],"ownerColumns":[],"selectable":[".status.shortStatus",".status.shortStatusReason"]}
        properties:
          spec:
            properties:
              replicas:
                type: integer
            type: object
          status:
            properties:
              errorSummary:
                description: "When Failed: the cause. When Deleting: what it waits for."
                example: statline.dev/v2/field
                type: string
              phase:
                type: string
              ready:
                type: integer
              readyGeneration:
                description: The object's generation while shortStatus is Ready, and else absent.
                example: statline.dev/v2/field
                type: integer
              shortStatus:
                description: "The state in one word: Ready, Pending, Failed, Paused, Deleting or Unknown. shortStatusReason says why. Run `statline why KIND/NAME` for the cause."
                example: statline.dev/v2/field
                type: string
              shortStatusReason:
                description: |-
                  Why shortStatus is what it is, for alerts to route on.

                  Broken (Failed)
                  Starting (Pending, with no timeout)
                  Whole (Ready)
                  Stuck (Failed): It has been Pending for longer than its timeout.
                  Deleting (Deleting): It is being deleted.
                  DeletionBlocked (Deleting): Its deletion has taken more than 30 minutes.
                  NoRuleMatched (Unknown): No rule of the DisplayPolicy matches.
                  EvaluationFailed (Unknown): A rule of the DisplayPolicy fails on this object.
                  RelatedUnavailable (Unknown): A rule of the DisplayPolicy needs a related kind that cannot be read.
                example: statline.dev/v2/field
                type: string
              shortStatusSince:
                description: When shortStatus became what it is.
                example: statline.dev/v2/field
                type: string
            type: object
        type: object
    selectableFields:
    - jsonPath: .status.shortStatus
    - jsonPath: .status.shortStatusReason
    served: true
    storage: true
    subresources:
      status: {}
status:
  acceptedNames:
    kind: Widget
    listKind: WidgetList
    plural: widgets
    singular: widget
  conditions:
  - lastTransitionTime: "2026-12-30T09:09:13Z"
    message: no conflicts found
    reason: NoConflicts
    status: "True"
    type: NamesAccepted
  - lastTransitionTime: "2026-12-30T09:09:13Z"
    message: the initial names have been accepted
    reason: InitialNamesAccepted
    status: "True"
    type: Established
  storedVersions:
  - v1
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    statline.dev/overlay: v2
  creationTimestamp: "2026-12-30T09:09:13Z"
  generation: 2
  name: gadgets.example.com
  resourceVersion: "276"
  uid: f132c561-c954-4485-a6e2-8ffab39d46c1
spec:
  conversion:
    strategy: None
  group: example.com
  names:
    kind: Gadget
    listKind: GadgetList
    plural: gadgets
    singular: gadget
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - description: Computed by statline as ratio(self.status.ready, self.spec.replicas)
      jsonPath: .status.ratio
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        example: >-
          statline.dev/v2/record
          {"columns":[["Ready",".status.ratio"],["Age",".metadata.creationTimestamp"]],"ownerColumns":[],"selectable":[]}
        properties:
          spec:
            properties:
              replicas:
                type: integer
            type: object
          status:
            properties:
              ratio:
                description: Computed by statline as ratio(self.status.ready, self.spec.replicas)
                example: statline.dev/v2/field
                nullable: true
                x-kubernetes-preserve-unknown-fields: true
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
    served: true
    storage: true
    subresources:
      status: {}
status:
  acceptedNames:
    kind: Gadget
    listKind: GadgetList
    plural: gadgets
    singular: gadget
  conditions:
  - lastTransitionTime: "2026-12-30T09:09:13Z"
    message: no conflicts found
    reason: NoConflicts
    status: "True"
    type: NamesAccepted
  - lastTransitionTime: "2026-12-30T09:09:13Z"
    message: the initial names have been accepted
    reason: InitialNamesAccepted
    status: "True"
    type: Established
  storedVersions:
  - v1
