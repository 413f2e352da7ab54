# Those CRDs as 0.2.0 stored them, less managedFields. Never edit this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations: {statline.dev/overlay: v1}
  creationTimestamp: '2026-12-27T13:54:52Z'
  generation: 3
  name: clusterdeployments.k0rdent.mirantis.com
  resourceVersion: '290'
  uid: 16fbab94-0bc1-4b53-9813-9562179128f9
spec:
  conversion: {strategy: None}
  group: k0rdent.mirantis.com
  names:
    kind: ClusterDeployment
    listKind: ClusterDeploymentList
    plural: clusterdeployments
    shortNames: [clusterd, cld]
    singular: clusterdeployment
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - {jsonPath: '.status.conditions[?(@.type=="Ready")].status', name: Ready, type: string}
    - {description: The state of the cluster in one word. Run `statline why NAME` for the causes., jsonPath: .status.shortStatus, name: Status, type: string}
    - {description: 'Deployed services out of wanted services, such as 3/5; `<unknown>` before k0rdent v1.3.', jsonPath: .status.servicesRatio, name: Services, type: string}
    - {description: 'Ready nodes out of desired nodes, such as 4/5; `<unknown>` for adopted and regional clusters, and until Cluster API reports.', jsonPath: .status.nodesRatio, name: Nodes, type: string}
    - {jsonPath: .spec.template, name: Template, type: string}
    - {jsonPath: .metadata.creationTimestamp, name: Age, type: date}
    - {description: When shortStatus became what it is., jsonPath: .status.shortStatusSince, name: Since, priority: 1, type: date}
    - {description: 'Why shortStatus is what it is, for alerts to route on.', jsonPath: .status.shortStatusReason, name: Reason, priority: 1, type: string}
    - {description: 'When Failed or Degraded: the first cause, and how many more there are. When Deleting: what it waits for.', jsonPath: .status.errorSummary, name: Errors, priority: 1, type: string}
    - {jsonPath: .spec.dryRun, name: DryRun, priority: 1, type: string}
    - {jsonPath: '.status.conditions[?(@.type=="Ready")].message', name: Messages, priority: 1, type: string}
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: 'ClusterDeployment. A small stand-in for demos and tests. Never apply it over the real CRD: it would replace the real schema, and data would be lost.'
        externalDocs: {description: '{"columns":[["Ready",".status.conditions[?(@.type==\"Ready\")].status"],["Status",".status.shortStatus"],["Services",".status.servicesRatio"],["Nodes",".status.nodesRatio"],["Template",".spec.template"],["Age",".metadata.creationTimestamp"],["Since",".status.shortStatusSince"],["Reason",".status.shortStatusReason"],["Errors",".status.errorSummary"],["DryRun",".spec.dryRun"],["Messages",".status.conditions[?(@.type==\"Ready\")].message"]],"ownerColumns":[{"jsonPath":".status.conditions[?(@.type==\"Ready\")].status","name":"Ready","type":"string"},{"jsonPath":".status.conditions[?(@.type==\"ServicesInReadyState\")].message","name":"Services","type":"string"},{"jsonPath":".spec.template","name":"Template","type":"string"},{"jsonPath":".status.conditions[?(@.type==\"Ready\")].message","name":"Messages","type":"string"},{"jsonPath":".metadata.creationTimestamp","name":"Age","type":"date"},{"jsonPath":".spec.dryRun","name":"DryRun","priority":1,"type":"string"}],"selectable":[".status.shortStatus",".status.shortStatusReason"]}', url: statline.dev/v1/record}
        properties:
          spec:
            description: The desired state.
            properties:
              dryRun: {description: Validate the configuration without creating a cluster., type: boolean}
              serviceSpec:
                description: The services to run on the cluster.
                properties:
                  provider:
                    description: What deploys them.
                    properties:
                      selfManagement: {description: Deploy the services on the management cluster too., type: boolean}
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  services:
                    description: The add-ons, such as Helm releases.
                    items:
                      description: An add-on, such as a Helm release.
                      properties:
                        disable: {description: Leave this service out., type: boolean}
                        helmAction: {description: Install or Uninstall., type: string}
                        name: {description: The name of the release., type: string}
                        namespace: {description: The namespace of the release; `default` when left out., type: string}
                        template: {description: The ServiceTemplate to deploy., type: string}
                        version: {description: The version of that template's chart., type: string}
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                type: object
                x-kubernetes-preserve-unknown-fields: true
              template: {description: The ClusterTemplate that the cluster is made from., type: string}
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
                    lastTransitionTime: {description: When the status last changed., type: string}
                    message: {description: The same for a person to read., type: string}
                    reason: {description: 'Why the status is what it is, in CamelCase.', type: string}
                    status: {description: 'True, False or Unknown.', type: string}
                    type: {description: 'The aspect, in CamelCase.', type: string}
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              errorSummary:
                description: 'When Failed or Degraded: the first cause, and how many more there are. When Deleting: what it waits for.'
                externalDocs: {url: statline.dev/v1/field}
                type: string
              nodesRatio:
                description: 'Ready nodes out of desired nodes, such as 4/5; `<unknown>` for adopted and regional clusters, and until

                  Cluster API reports.'
                externalDocs: {url: statline.dev/v1/field}
                type: string
              observedGeneration: {description: The generation of the spec that k0rdent last acted on., format: int64, nullable: true, type: integer}
              readyGeneration:
                description: 'The object''s generation while shortStatus is Ready, and else absent. To wait for it cannot end on the Ready of

                  an earlier spec.'
                externalDocs: {url: statline.dev/v1/field}
                type: integer
              readyNodes:
                description: How many of the desired nodes are ready. Absent when not known.
                externalDocs: {url: statline.dev/v1/field}
                type: integer
              readyServices:
                description: How many of the wanted services are deployed at the wanted template. Absent before k0rdent v1.3.
                externalDocs: {url: statline.dev/v1/field}
                type: integer
              region: {description: 'The regional cluster that holds the Cluster API objects, if it is not this one.', type: string}
              servicesRatio:
                description: Deployed services out of wanted services, such as 3/5; `<unknown>` before k0rdent v1.3.
                externalDocs: {url: statline.dev/v1/field}
                type: string
              shortStatus:
                description: 'The state of the cluster in one word. Run `statline why NAME` for the causes.


                  Ready: the cluster is up, at the current spec, and every wanted service is deployed.

                  Pending: k0rdent has not reported on it yet.

                  DryRun: the configuration is only validated.

                  Provisioning: the cluster is coming up for the first time.

                  Deploying: the machines are up, and some services are not ready yet.

                  Updating: a change to the spec, a rollout or scaling is under way.

                  Degraded: it came up, and now something is failing or stuck.

                  Failed: it never came up, and a set-up step fails or the start is stuck.

                  Paused: reconciliation is paused.

                  Deleting: the cluster is being deleted.

                  Unknown: the evidence is missing or old, or the object cannot be read.'
                externalDocs: {url: statline.dev/v1/field}
                type: string
              shortStatusReason:
                description: 'Why shortStatus is what it is, for alerts to route on.


                  statline''s timeout here is 45m.


                  Deleting: It is being deleted.

                  DeletionBlocked: A step of its deletion fails, or that has taken longer than the timeout.

                  Paused: Reconciliation is paused.

                  SetupFailed: A set-up step fails, such as the template or the credential.

                  HelmFailed: Helm could not install or upgrade the cluster''s chart.

                  DryRun: The configuration is only validated, and no cluster is created.

                  NotReported: k0rdent has not reported on it yet.

                  Starting: The cluster is coming up for the first time.

                  StartTimedOut: The cluster never came up, and has made no progress for the timeout.

                  NoEvidence: It is adopted into a region, and nothing here says whether it is up.

                  ClusterMissing: The cluster has been up, and its Cluster or SveltosCluster is gone.

                  ClusterUnreachable: The cluster''s API server does not answer.

                  SpecChanging: k0rdent and Helm are acting on a change to the spec.

                  UpdateStuck: k0rdent or Helm has not finished with a change within the timeout.

                  NodesChanging: Machines are being added, removed or replaced.

                  RolloutStuck: A rollout or scaling has made no progress for the timeout.

                  NodesNotReady: Some nodes are not ready, and no change explains that.

                  ClusterUnavailable: Cluster API reports a fault, and no change explains it.

                  ServiceFailed: A wanted service has failed.

                  ServiceRejected: A MultiClusterService fails validation, so its services are not deployed.

                  ServiceProviderDown: The provider that deploys the services is not ready.

                  ServiceReportsStale: k0rdent cannot collect the services'' states, so those shown are old.

                  ServicesPaused: Some services are not ready, and their deployment is paused.

                  ServicesDeploying: Some of the wanted services are not ready yet.

                  ServiceStuck: A wanted service is not ready, and has made no progress for the timeout.

                  ConditionFalse: Another of k0rdent''s conditions is False.

                  ConditionUnknown: Another of k0rdent''s conditions is Unknown.

                  DryRunOnLiveCluster: The cluster is up, and with dryRun set no change reaches it.

                  Ready: Everything that is wanted is up, at the current spec.

                  Unreadable: The object does not have the shape that statline reads.'
                externalDocs: {url: statline.dev/v1/field}
                type: string
              shortStatusSince:
                description: When shortStatus became what it is.
                externalDocs: {url: statline.dev/v1/field}
                type: string
              totalNodes:
                description: How many control plane and worker nodes there should be. Absent when not known.
                externalDocs: {url: statline.dev/v1/field}
                type: integer
              totalServices:
                description: 'How many services this ClusterDeployment and the MultiClusterServices that select it want, each counted once.

                  Absent before k0rdent v1.3.'
                externalDocs: {url: statline.dev/v1/field}
                type: integer
            type: object
        type: object
    selectableFields:
    - {jsonPath: .status.shortStatus}
    - {jsonPath: .status.shortStatusReason}
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations: {statline.dev/overlay: v1}
  creationTimestamp: '2026-12-27T13:54:52Z'
  generation: 3
  name: multiclusterservices.k0rdent.mirantis.com
  resourceVersion: '291'
  uid: e19d55dd-feec-4c52-9eb6-c283eee8cb5e
spec:
  conversion: {strategy: None}
  group: k0rdent.mirantis.com
  names:
    kind: MultiClusterService
    listKind: MultiClusterServiceList
    plural: multiclusterservices
    shortNames: [mcs]
    singular: multiclusterservice
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - {description: 'The state of the rollout in one word. Run `statline why mcs/NAME` for its clusters, grouped by cause.', jsonPath: .status.shortStatus, name: Status, type: string}
    - {description: 'Ready clusters out of all that it has, such as 277/300.', jsonPath: .status.clustersRatio, name: Clusters, type: string}
    - {description: 'On how many clusters one of its services has failed, is stuck or cannot be deployed.', jsonPath: .status.failedClusters, name: Failed, type: integer}
    - {description: 'Services that are ready on every cluster, out of those wanted.', jsonPath: .status.servicesRatio, name: Services, type: string}
    - {jsonPath: .metadata.creationTimestamp, name: Age, type: date}
    - {description: When shortStatus became what it is., jsonPath: .status.shortStatusSince, name: Since, priority: 1, type: date}
    - {description: 'Why shortStatus is what it is, for alerts to route on.', jsonPath: .status.shortStatusReason, name: Reason, priority: 1, type: string}
    - {description: 'When Failed or Degraded: the most common cause, on how many clusters, and how many other causes there are.', jsonPath: .status.errorSummary, name: Errors, priority: 1, type: string}
    - {jsonPath: .spec.serviceSpec.provider.name, name: provider, priority: 1, type: string}
    - {jsonPath: .spec.serviceSpec.provider.selfManagement, name: self-management, priority: 1, type: boolean}
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: 'MultiClusterService. A small stand-in for demos and tests. Never apply it over the real CRD: it would replace the real schema, and data would be lost.'
        externalDocs: {description: '{"columns":[["Status",".status.shortStatus"],["Clusters",".status.clustersRatio"],["Failed",".status.failedClusters"],["Services",".status.servicesRatio"],["Age",".metadata.creationTimestamp"],["Since",".status.shortStatusSince"],["Reason",".status.shortStatusReason"],["Errors",".status.errorSummary"],["provider",".spec.serviceSpec.provider.name"],["self-management",".spec.serviceSpec.provider.selfManagement"]],"ownerColumns":[{"jsonPath":".status.conditions[?(@.type==\"ClusterInReadyState\")].message","name":"Clusters","type":"string"},{"jsonPath":".spec.serviceSpec.provider.name","name":"provider","type":"string"},{"jsonPath":".spec.serviceSpec.provider.selfManagement","name":"self-management","type":"boolean"},{"jsonPath":".metadata.creationTimestamp","name":"Age","type":"date"}],"selectable":[".status.shortStatus",".status.shortStatusReason"]}', url: statline.dev/v1/record}
        properties:
          spec:
            description: The desired state.
            properties:
              clusterSelector: {description: Chooses ClusterDeployments by their labels., type: object, x-kubernetes-preserve-unknown-fields: true}
              dependsOn:
                description: The MultiClusterServices that must be ready on a cluster first.
                items: {type: string}
                type: array
              keepServicesOnSelectorMismatch: {description: Leave the services on a cluster that the selector no longer matches., type: boolean}
              serviceSpec:
                description: The services to run on each chosen cluster.
                properties:
                  provider:
                    description: What deploys them.
                    properties:
                      selfManagement: {description: Deploy the services on the management cluster too., type: boolean}
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  services:
                    description: The add-ons, such as Helm releases.
                    items:
                      description: An add-on, such as a Helm release.
                      properties:
                        disable: {description: Leave this service out., type: boolean}
                        helmAction: {description: Install or Uninstall., type: string}
                        name: {description: The name of the release., type: string}
                        namespace: {description: The namespace of the release; `default` when left out., type: string}
                        template: {description: The ServiceTemplate to deploy., type: string}
                        version: {description: The version of that template's chart., type: string}
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            description: The state last observed.
            properties:
              clustersRatio:
                description: Ready clusters out of all that it has, such as 277/300.
                externalDocs: {url: statline.dev/v1/field}
                type: string
              conditions:
                description: What k0rdent has found out about the rollout.
                items:
                  description: One aspect of an object's state.
                  properties:
                    lastTransitionTime: {description: When the status last changed., type: string}
                    message: {description: The same for a person to read., type: string}
                    reason: {description: 'Why the status is what it is, in CamelCase.', type: string}
                    status: {description: 'True, False or Unknown.', type: string}
                    type: {description: 'The aspect, in CamelCase.', type: string}
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              errorSummary:
                description: 'When Failed or Degraded: the most common cause, on how many clusters, and how many other causes there are.'
                externalDocs: {url: statline.dev/v1/field}
                type: string
              failedClusters:
                description: On how many clusters one of its services has failed, is stuck or cannot be deployed.
                externalDocs: {url: statline.dev/v1/field}
                type: integer
              observedGeneration: {description: The generation of the spec that k0rdent last acted on., format: int64, nullable: true, type: integer}
              readyClusters:
                description: On how many clusters each of its services is deployed at the wanted template.
                externalDocs: {url: statline.dev/v1/field}
                type: integer
              readyGeneration:
                description: 'The object''s generation while shortStatus is Ready, and else absent. To wait for it cannot end on the Ready of

                  an earlier spec.'
                externalDocs: {url: statline.dev/v1/field}
                type: integer
              servicesRatio:
                description: Services that are ready on every cluster, out of those wanted.
                externalDocs: {url: statline.dev/v1/field}
                type: string
              shortStatus:
                description: 'The state of the rollout in one word. Run `statline why mcs/NAME` for its clusters, grouped by cause.


                  Ready: each service is deployed on every cluster, at the wanted template.

                  Deploying: some are not yet.

                  Waiting: it waits for a MultiClusterService that it depends on.

                  Degraded: on some cluster a service has failed, is stuck or cannot be deployed.

                  Failed: it fails validation, so k0rdent goes no further with it.

                  NoClusters: it selects no cluster.

                  Deleting: it is being deleted.

                  Unknown: the object cannot be read, or k0rdent is older than v1.3.'
                externalDocs: {url: statline.dev/v1/field}
                type: string
              shortStatusReason:
                description: 'Why shortStatus is what it is, for alerts to route on.


                  statline''s timeout here is 45m.


                  Deleting: It is being deleted.

                  SetupFailed: A set-up step fails, such as the template or the credential.

                  HelmFailed: Helm could not install or upgrade the cluster''s chart.

                  StartTimedOut: The cluster never came up, and has made no progress for the timeout.

                  ClusterMissing: The cluster has been up, and its Cluster or SveltosCluster is gone.

                  ClusterUnreachable: The cluster''s API server does not answer.

                  ServiceFailed: A wanted service has failed.

                  ServiceRejected: A MultiClusterService fails validation, so its services are not deployed.

                  ServiceProviderDown: The provider that deploys the services is not ready.

                  ServiceReportsStale: k0rdent cannot collect the services'' states, so those shown are old.

                  ServicesDeploying: Some of the wanted services are not ready yet.

                  ServiceStuck: A wanted service is not ready, and has made no progress for the timeout.

                  Ready: Everything that is wanted is up, at the current spec.

                  Unreadable: The object does not have the shape that statline reads.

                  NoClusters: It selects no cluster.

                  WaitingForDependency: It waits for a MultiClusterService that it depends on.'
                externalDocs: {url: statline.dev/v1/field}
                type: string
              shortStatusSince:
                description: When shortStatus became what it is.
                externalDocs: {url: statline.dev/v1/field}
                type: string
              totalClusters:
                description: 'How many ClusterDeployments it selects that are not being deleted, plus the management cluster under

                  self-management.'
                externalDocs: {url: statline.dev/v1/field}
                type: integer
            type: object
        type: object
    selectableFields:
    - {jsonPath: .status.shortStatus}
    - {jsonPath: .status.shortStatusReason}
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations: {statline.dev/overlay: v1}
  creationTimestamp: '2026-12-27T13:54:52Z'
  generation: 2
  name: widgets.example.com
  resourceVersion: '318'
  uid: 8c0fdbfe-c42b-4a97-ba39-1a5909e7edc3
spec:
  conversion: {strategy: None}
  group: example.com
  names: {kind: Widget, listKind: WidgetList, plural: widgets, singular: widget}
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - {description: Computed by statline as shortStatus(self), jsonPath: .status.shortStatus, name: Status, type: string}
    - {description: Computed by statline as size(gadgets), jsonPath: .status.gadgetCount, name: Gadgets, type: integer}
    - {jsonPath: .spec.replicas, name: Wanted, priority: 1, type: integer}
    name: v1
    schema:
      openAPIV3Schema:
        example:
          spec: {replicas: 3}
        externalDocs: {description: '{"columns":[["Status",".status.shortStatus"],["Gadgets",".status.gadgetCount"],["Wanted",".spec.replicas"]],"externalDocs":{"url":"https://example.com/widgets"},"ownerColumns":[{"jsonPath":".spec.replicas","name":"Wanted","type":"integer"}],"selectable":[".status.shortStatus"]}', url: statline.dev/v1/record}
        properties:
          spec:
            properties:
              free:
                properties:
                  note:
                    description: A note.
                    externalDocs: {url: statline.dev/v1/added}
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              replicas:
                description: How many are wanted.
                example: 3
                externalDocs: {url: statline.dev/v1/described}
                type: integer
            type: object
          status:
            properties:
              conditions:
                items: {type: object, x-kubernetes-preserve-unknown-fields: true}
                type: array
              gadgetCount:
                description: Computed by statline as size(gadgets)
                externalDocs: {url: statline.dev/v1/field}
                type: integer
              shortStatus:
                description: Computed by statline as shortStatus(self)
                externalDocs: {url: statline.dev/v1/field}
                type: string
            type: object
        type: object
    selectableFields:
    - {jsonPath: .status.shortStatus}
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations: {statline.dev/overlay: v1}
  creationTimestamp: '2026-12-27T13:54:52Z'
  generation: 2
  name: gadgets.example.com
  resourceVersion: '292'
  uid: 0fec9f1f-6045-4030-aa45-545c660a8fbe
spec:
  conversion: {strategy: None}
  group: example.com
  names: {kind: Gadget, listKind: GadgetList, plural: gadgets, singular: gadget}
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - {description: Computed by statline as self.spec.replicas * 2, jsonPath: .status.size, name: Size, type: integer}
    - {jsonPath: .metadata.creationTimestamp, name: Age, type: date}
    name: v1
    schema:
      openAPIV3Schema:
        externalDocs: {description: '{"columns":[["Size",".status.size"],["Age",".metadata.creationTimestamp"]],"ownerColumns":[],"selectable":[]}', url: statline.dev/v1/record}
        properties:
          status:
            externalDocs: {url: statline.dev/v1/added}
            nullable: true
            properties:
              size:
                description: Computed by statline as self.spec.replicas * 2
                externalDocs: {url: statline.dev/v1/field}
                nullable: true
                x-kubernetes-preserve-unknown-fields: true
            x-kubernetes-preserve-unknown-fields: true
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
