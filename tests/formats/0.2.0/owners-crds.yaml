# The CRDs as their owners gave them. Never edit this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {creationTimestamp: '2026-12-27T13:54:52Z', generation: 2, name: clusterdeployments.k0rdent.mirantis.com, resourceVersion: '230', uid: 16fbab94-0bc1-4b53-9813-9562179128f9}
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
    - {jsonPath: '.status.conditions[?(@.type=="ServicesInReadyState")].message', name: Services, type: string}
    - {jsonPath: .spec.template, name: Template, type: string}
    - {jsonPath: '.status.conditions[?(@.type=="Ready")].message', name: Messages, type: string}
    - {jsonPath: .metadata.creationTimestamp, name: Age, type: date}
    - {jsonPath: .spec.dryRun, name: DryRun, priority: 1, type: string}
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: 'ClusterDeployment. A small stand-in for demos and tests. Never apply it over the real CRD: it would replace the real schema, and data would be lost.'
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
              observedGeneration: {description: The generation of the spec that k0rdent last acted on., format: int64, nullable: true, type: integer}
              region: {description: 'The regional cluster that holds the Cluster API objects, if it is not this one.', type: string}
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {creationTimestamp: '2026-12-27T13:54:52Z', generation: 2, name: multiclusterservices.k0rdent.mirantis.com, resourceVersion: '232', uid: e19d55dd-feec-4c52-9eb6-c283eee8cb5e}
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
    - {jsonPath: '.status.conditions[?(@.type=="ClusterInReadyState")].message', name: Clusters, type: string}
    - {jsonPath: .spec.serviceSpec.provider.name, name: provider, type: string}
    - {jsonPath: .spec.serviceSpec.provider.selfManagement, name: self-management, type: boolean}
    - {jsonPath: .metadata.creationTimestamp, name: Age, type: date}
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: 'MultiClusterService. A small stand-in for demos and tests. Never apply it over the real CRD: it would replace the real schema, and data would be lost.'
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
              observedGeneration: {description: The generation of the spec that k0rdent last acted on., format: int64, nullable: true, type: integer}
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {creationTimestamp: '2026-12-27T13:54:52Z', generation: 1, name: widgets.example.com, resourceVersion: '221', uid: 8c0fdbfe-c42b-4a97-ba39-1a5909e7edc3}
spec:
  conversion: {strategy: None}
  group: example.com
  names: {kind: Widget, listKind: WidgetList, plural: widgets, singular: widget}
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - {jsonPath: .spec.replicas, name: Wanted, type: integer}
    name: v1
    schema:
      openAPIV3Schema:
        example:
          spec: {replicas: 3}
        externalDocs: {url: 'https://example.com/widgets'}
        properties:
          spec:
            properties:
              free: {type: object, x-kubernetes-preserve-unknown-fields: true}
              replicas: {example: 3, type: integer}
            type: object
          status:
            properties:
              conditions:
                items: {type: object, x-kubernetes-preserve-unknown-fields: true}
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {creationTimestamp: '2026-12-27T13:54:52Z', generation: 1, name: gadgets.example.com, resourceVersion: '222', uid: 0fec9f1f-6045-4030-aa45-545c660a8fbe}
spec:
  conversion: {strategy: None}
  group: example.com
  names: {kind: Gadget, listKind: GadgetList, plural: gadgets, singular: gadget}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
    served: true
    storage: true
