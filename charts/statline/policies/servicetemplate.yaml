apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: servicetemplates.k0rdent.mirantis.com
  labels:
    statline.dev/project: k0rdent
spec:
  fields:
    - name: shortStatus
      type: string
      description: The state in one word. Ready when kcm has found it valid, and Failed when it has found it invalid.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.status.?valid.orValue(false) ? 'Ready'
        : self.status.?validationError.orValue('').startsWith('Waiting') ? 'Pending'
        : self.status.?validationError.orValue('') != '' ? 'Failed'
        : 'Pending'
      selectable: true
    - name: serviceType
      type: string
      description: "How the service is deployed: Helm, Kustomize or Resources."
      expression: |-
        self.?spec.?kustomize.hasValue() ? 'Kustomize' : self.?spec.?resources.hasValue() ? 'Resources' : 'Helm'
    - name: serviceVersion
      type: string
      description: The version that the spec gives, or else the chart's.
      expression: self.?spec.?version.or(self.status.?chartVersion).orValue('-')
  columns:
    - {name: Valid, jsonPath: .status.valid, type: boolean}
    - {name: Status, field: shortStatus}
    - {name: Type, field: serviceType}
    - {name: Version, field: serviceVersion}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
