# A CRD with every mark of format v2. Users' clusters hold such marks: never edit this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
  annotations: {example.com/owner: us, statline.dev/overlay: v2}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      selectableFields: [{jsonPath: .status.ratio}]
      additionalPrinterColumns:
        - {name: Ready, type: string, jsonPath: .status.ratio, description: Ready of all.}
        - {name: Size, type: integer, jsonPath: .spec.size, priority: 1}
      schema:
        openAPIV3Schema:
          type: object
          description: A widget.
          externalDocs: {url: "https://example.com/widgets"}
          example: |-
            statline.dev/v2/described
            statline.dev/v2/record {"columns":[["Ready",".status.ratio"],["Size",".spec.size"]],"ownerColumns":[{"jsonPath":".spec.size","name":"Size","type":"integer"}],"retiring":["old"],"selectable":[".status.ratio"],"settings":{"timeout":"45m"}}
          properties:
            spec:
              type: object
              description: What is wanted.
              example: statline.dev/v2/described
              properties:
                size: {type: integer, example: 3, description: How many., title: "Size\nstatline.dev/v2/described"}
                colour: {type: string, example: red, description: Its colour., title: statline.dev/v2/described}
                free:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    note:
                      description: A note.
                      example: statline.dev/v2/added
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              properties:
                ready: {type: integer}
                ratio: {type: string, description: Ready of all., example: statline.dev/v2/field}
                old: {type: integer, description: statline is removing the values of this field., example: statline.dev/v2/field}
