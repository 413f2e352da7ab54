apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: externalsecrets.external-secrets.io
  labels:
    statline.dev/project: external-secrets
spec:
  fields:
    - name: shortStatus
      type: string
      description: The state in one word. Failed when the last sync failed.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : {'True': 'Ready', 'False': 'Failed'}[?condition(self, 'Ready').?status.orValue('')].orValue('Pending')
      selectable: true
    - name: storeSummary
      type: string
      description: The kind and name of the store; a dash where each entry names its own.
      expression: |-
        self.?spec.?secretStoreRef.?name
          .optMap(name, self.spec.secretStoreRef.?kind.orValue('SecretStore') + '/' + name)
          .orValue('-')
  columns:
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Reason, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    - {name: Store, field: storeSummary}
    - {name: Refresh Interval, jsonPath: .spec.refreshInterval}
    - {name: Last Sync, jsonPath: .status.refreshTime, type: date}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
