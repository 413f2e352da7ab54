apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: clustertemplates.k0rdent.mirantis.com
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
    - name: infrastructure
      type: string
      description: The infrastructure providers that it needs.
      expression: |-
        self.status.?providers.orValue([])
          .filter(provider, provider.startsWith('infrastructure-'))
          .map(provider, provider.replace('infrastructure-', '', 1))
          .join(',')
  columns:
    - {name: Valid, jsonPath: .status.valid, type: boolean}
    - {name: Status, field: shortStatus}
    - {name: Infrastructure, field: infrastructure}
    - {name: Version, jsonPath: .status.chartVersion}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
