# The CRDs before 0.3.0 was installed, less managedFields. Never edit this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  creationTimestamp: "2026-12-30T09:09:13Z"
  generation: 2
  name: clusterdeployments.k0rdent.mirantis.com
  resourceVersion: "219"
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
    - jsonPath: .status.conditions[?(@.type=="ServicesInReadyState")].message
      name: Services
      type: string
    - jsonPath: .spec.template
      name: Template
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Messages
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.dryRun
      name: DryRun
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: "ClusterDeployment. A small stand-in for demos and tests. Never apply it over the real CRD: it would replace the real schema, and data would be lost."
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
              observedGeneration:
                description: The generation of the spec that k0rdent last acted on.
                format: int64
                nullable: true
                type: integer
              region:
                description: The regional cluster that holds the Cluster API objects, if it is not this one.
                type: string
            type: object
        type: object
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
  creationTimestamp: "2026-12-30T09:09:13Z"
  generation: 1
  name: widgets.example.com
  resourceVersion: "226"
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
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              replicas:
                type: integer
            type: object
          status:
            properties:
              phase:
                type: string
              ready:
                type: integer
            type: object
        type: object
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
  creationTimestamp: "2026-12-30T09:09:13Z"
  generation: 1
  name: gadgets.example.com
  resourceVersion: "228"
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
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              replicas:
                type: integer
            type: object
          status:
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
