# Those CRDs as 0.1.0 stored them, less managedFields. Never edit this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations: {statline.dev/overlay: v1}
  creationTimestamp: '2026-12-26T11:28:53Z'
  generation: 3
  name: clusterdeployments.k0rdent.mirantis.com
  resourceVersion: '289'
  uid: 00dd5cae-015e-450c-914c-b80c0475053f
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
    - {description: The state of the cluster in one word. Run `statline why NAME` for the reason., jsonPath: .status.shortStatus, name: Status, type: string}
    - {description: 'Deployed services out of wanted services, such as 3/5; `<unknown>` before k0rdent v1.3.', jsonPath: .status.servicesRatio, name: Services, type: string}
    - {description: 'Ready nodes out of desired nodes, such as 4/5; `<unknown>` for adopted and regional clusters, and until Cluster API reports.', jsonPath: .status.nodesRatio,
      name: Nodes, type: string}
    - {jsonPath: .spec.template, name: Template, type: string}
    - {jsonPath: .metadata.creationTimestamp, name: Age, type: date}
    - {description: 'When Failed or Degraded: the first cause, and how many more there are.', jsonPath: .status.errorSummary, name: Errors, priority: 1, type: string}
    - {jsonPath: .spec.dryRun, name: DryRun, priority: 1, type: string}
    - {jsonPath: '.status.conditions[?(@.type=="Ready")].message', name: Messages, priority: 1, type: string}
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: 'ClusterDeployment. A small stand-in for demos, tests and clusters without k0rdent. Never apply it over the real CRD: it would replace the real
          schema, and data would be lost.'
        externalDocs: {description: '{"columns":[["Ready",".status.conditions[?(@.type==\"Ready\")].status"],["Status",".status.shortStatus"],["Services",".status.servicesRatio"],["Nodes",".status.nodesRatio"],["Template",".spec.template"],["Age",".metadata.creationTimestamp"],["Errors",".status.errorSummary"],["DryRun",".spec.dryRun"],["Messages",".status.conditions[?(@.type==\"Ready\")].message"]],"ownerColumns":[{"jsonPath":".status.conditions[?(@.type==\"Ready\")].status","name":"Ready","type":"string"},{"jsonPath":".status.conditions[?(@.type==\"ServicesInReadyState\")].message","name":"Services","type":"string"},{"jsonPath":".spec.template","name":"Template","type":"string"},{"jsonPath":".status.conditions[?(@.type==\"Ready\")].message","name":"Messages","type":"string"},{"jsonPath":".metadata.creationTimestamp","name":"Age","type":"date"},{"jsonPath":".spec.dryRun","name":"DryRun","priority":1,"type":"string"}],"selectable":[".status.shortStatus"]}',
          url: statline.dev/v1/record}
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
              errorSummary:
                description: 'When Failed or Degraded: the first cause, and how many more there are.'
                externalDocs: {url: statline.dev/v1/field}
                type: string
              nodesRatio:
                description: 'Ready nodes out of desired nodes, such as 4/5; `<unknown>` for adopted and regional clusters, and until

                  Cluster API reports.'
                externalDocs: {url: statline.dev/v1/field}
                type: string
              observedGeneration: {description: The generation of the spec that k0rdent last acted on., format: int64, nullable: true, type: integer}
              readyNodes:
                description: How many of the desired nodes are ready. Absent when not known.
                externalDocs: {url: statline.dev/v1/field}
                type: integer
              readyServices:
                description: How many of the wanted services are deployed. Absent before k0rdent v1.3.
                externalDocs: {url: statline.dev/v1/field}
                type: integer
              region: {description: 'The regional cluster that holds the Cluster API objects, if it is not this one.', type: string}
              servicesRatio:
                description: Deployed services out of wanted services, such as 3/5; `<unknown>` before k0rdent v1.3.
                externalDocs: {url: statline.dev/v1/field}
                type: string
              shortStatus:
                description: 'The state of the cluster in one word. Run `statline why NAME` for the reason.


                  Ready: the machines are up and every wanted service is deployed.

                  Pending: k0rdent has not reported on it yet.

                  DryRun: the configuration is only validated; no cluster is created.

                  Provisioning: the cluster is coming up for the first time.

                  Deploying: the machines are up, and some services are not ready yet.

                  Updating: a change to the spec, a rollout or scaling is under way.

                  Degraded: it came up, and now a machine, a service or a check is failing.

                  Failed: a set-up step failed, or the cluster did not come up in time.

                  Paused: reconciliation is paused.

                  Deleting: the cluster is being deleted.

                  Unknown: a condition is Unknown, or the object cannot be read.'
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
    served: true
    storage: true
    subresources:
      status: {}
status:
  acceptedNames:
    kind: ClusterDeployment
    listKind: ClusterDeploymentList
    plural: clusterdeployments
    shortNames: [clusterd, cld]
    singular: clusterdeployment
  conditions:
  - {lastTransitionTime: '2026-12-26T11:28:53Z', message: no conflicts found, reason: NoConflicts, status: 'True', type: NamesAccepted}
  - {lastTransitionTime: '2026-12-26T11:28:53Z', message: the initial names have been accepted, reason: InitialNamesAccepted, status: 'True', type: Established}
  storedVersions: [v1beta1]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations: {meta.helm.sh/release-name: owner, meta.helm.sh/release-namespace: default, statline.dev/overlay: v1}
  creationTimestamp: '2026-12-26T11:28:55Z'
  generation: 2
  labels: {app.kubernetes.io/managed-by: Helm}
  name: widgets.example.com
  resourceVersion: '291'
  uid: 049b9309-4e5a-47fe-8625-71c0ff9d3dca
spec:
  conversion: {strategy: None}
  group: example.com
  names: {kind: Widget, listKind: WidgetList, plural: widgets, singular: widget}
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - {description: 'Computed by statline as ratio(self.?status.?readyReplicas.orValue(0), self.spec.replicas)', jsonPath: .status.readyRatio, name: Ready, type: string}
    - {description: 'Computed by statline as self.?status.?readyReplicas.orValue(0) > 0 ? ''Ready'' : ''Pending''', jsonPath: .status.shortStatus, name: Status, type: string}
    - {jsonPath: .spec.replicas, name: Wanted, type: integer}
    - {description: 'The value at .spec.parts[?(@.main==true)].name.', jsonPath: '.spec.parts[?(@.main==true)].name', name: Part, priority: 1, type: string}
    name: v1
    schema:
      openAPIV3Schema:
        externalDocs: {description: '{"columns":[["Ready",".status.readyRatio"],["Status",".status.shortStatus"],["Wanted",".spec.replicas"],["Part",".spec.parts[?(@.main==true)].name"]],"ownerColumns":[{"jsonPath":".spec.replicas","name":"Wanted","type":"integer"}],"selectable":[".status.shortStatus"]}',
          url: statline.dev/v1/record}
        properties:
          spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status:
            properties:
              conditions:
                items: {type: object, x-kubernetes-preserve-unknown-fields: true}
                type: array
              readyRatio:
                description: Computed by statline as ratio(self.?status.?readyReplicas.orValue(0), self.spec.replicas)
                externalDocs: {url: statline.dev/v1/field}
                type: string
              readyReplicas:
                description: How many are ready.
                externalDocs: {url: statline.dev/v1/described}
                type: integer
              shortStatus:
                description: 'Computed by statline as self.?status.?readyReplicas.orValue(0) > 0 ? ''Ready'' : ''Pending'''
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
status:
  acceptedNames: {kind: Widget, listKind: WidgetList, plural: widgets, singular: widget}
  conditions:
  - {lastTransitionTime: '2026-12-26T11:28:55Z', message: no conflicts found, reason: NoConflicts, status: 'True', type: NamesAccepted}
  - {lastTransitionTime: '2026-12-26T11:28:55Z', message: the initial names have been accepted, reason: InitialNamesAccepted, status: 'True', type: Established}
  storedVersions: [v1]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations: {meta.helm.sh/release-name: owner, meta.helm.sh/release-namespace: default, statline.dev/overlay: v1}
  creationTimestamp: '2026-12-26T11:28:55Z'
  generation: 2
  labels: {app.kubernetes.io/managed-by: Helm}
  name: gadgets.example.com
  resourceVersion: '290'
  uid: 82ace56a-11b1-4a98-b220-c2b43a4fdc40
spec:
  conversion: {strategy: None}
  group: example.com
  names: {kind: Gadget, listKind: GadgetList, plural: gadgets, singular: gadget}
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - {description: Computed by statline as self.spec.replicas * 2, jsonPath: .status.size, name: Size, type: integer}
    - {jsonPath: .spec.replicas, name: Wanted, priority: 1, type: integer}
    name: v1
    schema:
      openAPIV3Schema:
        externalDocs: {description: '{"columns":[["Size",".status.size"],["Wanted",".spec.replicas"]],"ownerColumns":[{"jsonPath":".spec.replicas","name":"Wanted","type":"integer"}],"selectable":[]}',
          url: statline.dev/v1/record}
        properties:
          spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status:
            properties:
              conditions:
                items: {type: object, x-kubernetes-preserve-unknown-fields: true}
                type: array
              readyReplicas: {type: integer}
              size:
                description: Computed by statline as self.spec.replicas * 2
                externalDocs: {url: statline.dev/v1/field}
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
status:
  acceptedNames: {kind: Gadget, listKind: GadgetList, plural: gadgets, singular: gadget}
  conditions:
  - {lastTransitionTime: '2026-12-26T11:28:55Z', message: no conflicts found, reason: NoConflicts, status: 'True', type: NamesAccepted}
  - {lastTransitionTime: '2026-12-26T11:28:55Z', message: the initial names have been accepted, reason: InitialNamesAccepted, status: 'True', type: Established}
  storedVersions: [v1]
