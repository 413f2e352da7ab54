# A CRD as its owner gives it. overlaid.yaml has it with an overlay.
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
      additionalPrinterColumns:
        - {name: Size, type: integer, jsonPath: .spec.size}
      schema:
        openAPIV3Schema:
          type: object
          externalDocs: {url: "https://example.com/widgets"}
          properties:
            spec:
              type: object
              properties:
                size: {type: integer, example: 3, title: Size}
                colour: {type: string, example: red}
                free: {type: object, x-kubernetes-preserve-unknown-fields: true}
            status:
              type: object
              properties:
                ready: {type: integer}
