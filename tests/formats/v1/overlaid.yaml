# A CRD with marks of format v1. Users' clusters hold such marks: never edit this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
  annotations: {example.com/owner: us, statline.dev/overlay: v1}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      selectableFields: [{jsonPath: .spec.size}, {jsonPath: .status.ratio}]
      additionalPrinterColumns:
        - {name: Ready, type: string, jsonPath: .status.ratio, description: Ready of all.}
        - {name: Size, type: integer, format: int32, jsonPath: .spec.size, description: The size.}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Part, type: string, jsonPath: ".spec.parts[0].name", priority: 1, description: "The value at .spec.parts[0].name."}
        - {name: Note, type: string, jsonPath: .spec.free.note, priority: 1}
      schema:
        openAPIV3Schema:
          type: object
          externalDocs:
            url: statline.dev/v1/record
            description: '{"columns":[["Ready",".status.ratio"],["Size",".spec.size"],["Age",".metadata.creationTimestamp"],["Part",".spec.parts[0].name"],["Note",".spec.free.note"]],"externalDocs":{"url":"https://example.com/widgets"},"ownerColumns":[{"jsonPath":".status.ready","name":"Ready","type":"integer"},{"jsonPath":".metadata.creationTimestamp","name":"Age","type":"date"},{"description":"The size.","format":"int32","jsonPath":".spec.size","name":"Size","type":"integer"},{"jsonPath":".spec.free.note","name":"Note","priority":1,"type":"string"}],"selectable":[".status.ratio"]}'
          properties:
            metadata: {type: object}
            spec:
              type: object
              description: The owner's text.
              properties:
                size: {type: integer, maximum: 9}
                parts:
                  type: array
                  items:
                    type: object
                    properties:
                      name: {type: string, description: The part's name., externalDocs: {url: statline.dev/v1/described}}
                free:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    note:
                      externalDocs: {url: statline.dev/v1/added}
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        author: {description: Who wrote the note., nullable: true, x-kubernetes-preserve-unknown-fields: true}
                checked:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-validations: [{rule: self == oldSelf}]
            status:
              type: object
              properties:
                ready: {type: integer}
                ratio: {type: string, description: Ready of all., externalDocs: {url: statline.dev/v1/field}}
                born:
                  type: string
                  description: Computed by statline as self.metadata.creationTimestamp
                  externalDocs: {url: statline.dev/v1/field}
