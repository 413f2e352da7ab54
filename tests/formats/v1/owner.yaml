# A CRD as its owner gives it. With policy.yaml it becomes overlaid.yaml.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
  annotations: {example.com/owner: us}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      selectableFields: [{jsonPath: .spec.size}]
      additionalPrinterColumns:
        - {name: Ready, type: integer, jsonPath: .status.ready}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Size, type: integer, format: int32, jsonPath: .spec.size, description: The size.}
        - {name: Note, type: string, jsonPath: .spec.free.note, priority: 1}
      schema:
        openAPIV3Schema:
          type: object
          externalDocs: {url: "https://example.com/widgets"}
          properties:
            metadata: {type: object}
            spec:
              type: object
              description: The owner's text.
              properties:
                size: {type: integer, maximum: 9}
                parts:
                  type: array
                  items: {type: object, properties: {name: {type: string}}}
                free: {type: object, x-kubernetes-preserve-unknown-fields: true}
                checked:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-validations: [{rule: self == oldSelf}]
            status:
              type: object
              properties:
                ready: {type: integer}
