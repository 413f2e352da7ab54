# The specs of three CRDs before 0.1.0 was installed. Never edit this file.
metadata: {name: clusterdeployments.k0rdent.mirantis.com}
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
        description: 'ClusterDeployment. A small stand-in for demos, tests and clusters without k0rdent. Never apply it over the real CRD: it would replace the real
          schema, and data would be lost.'
        properties:
          spec:
            description: The desired state.
            properties:
              dryRun: {description: Validate the configuration without creating a cluster., type: boolean}
              serviceSpec:
                description: The services to run on the cluster.
                properties:
                  services:
                    description: The add-ons, such as Helm releases.
                    items:
                      description: An add-on, such as a Helm release.
                      properties:
                        disable: {description: Leave this service out., type: boolean}
                        helmAction: {description: Install or Uninstall., type: string}
                        name: {description: The name of the release., type: string}
                        namespace: {description: The namespace of the release; `default` when left out., type: string}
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
metadata: {name: widgets.example.com}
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
        properties:
          spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status:
            properties:
              conditions:
                items: {type: object, x-kubernetes-preserve-unknown-fields: true}
                type: array
              readyReplicas: {type: integer}
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
metadata: {name: gadgets.example.com}
spec:
  conversion: {strategy: None}
  group: example.com
  names: {kind: Gadget, listKind: GadgetList, plural: gadgets, singular: gadget}
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - {jsonPath: .spec.replicas, name: Wanted, type: integer}
    name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status:
            properties:
              conditions:
                items: {type: object, x-kubernetes-preserve-unknown-fields: true}
                type: array
              readyReplicas: {type: integer}
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
