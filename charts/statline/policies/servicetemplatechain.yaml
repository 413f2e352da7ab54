apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: servicetemplatechains.k0rdent.mirantis.com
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
    - name: templateCount
      type: integer
      description: How many templates the chain has.
      expression: size(self.?spec.?supportedTemplates.orValue([]))
  columns:
    - {name: Valid, jsonPath: .status.valid, type: boolean}
    - {name: Status, field: shortStatus}
    - {name: Templates, field: templateCount}
    - {name: Message, jsonPath: .status.validationError, wide: true}
