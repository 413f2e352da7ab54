apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: clusterexternalsecrets.external-secrets.io
  labels:
    statline.dev/project: external-secrets
spec:
  fields:
    # Older releases add a Ready, PartiallyReady or NotReady condition and leave the others True, so the last one
    # counts.
    - name: shortStatus
      type: string
      description: The state in one word. Failed when any namespace could not be given its ExternalSecret.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : size(self.status.?failedNamespaces.orValue([])) > 0 ? 'Failed'
        : self.status.?conditions.orValue([]).reverse()[?0]
            .optMap(latest, latest.type == 'Ready' && latest.status == 'True' ? 'Ready' : 'Failed')
            .orValue('Pending')
      selectable: true
    - name: namespacesRatio
      type: string
      description: Namespaces that have the ExternalSecret out of those that should.
      expression: |-
        ratio(
          size(self.status.?provisionedNamespaces.orValue([])),
          size(self.status.?provisionedNamespaces.orValue([])) + size(self.status.?failedNamespaces.orValue([])))
    - name: failedSummary
      type: string
      description: The namespaces that failed.
      expression: self.status.?failedNamespaces.orValue([]).map(failure, failure['namespace']).join(',')
  columns:
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Namespaces, field: namespacesRatio}
    - {name: Store, jsonPath: .spec.externalSecretSpec.secretStoreRef.name}
    - {name: Refresh Interval, jsonPath: .spec.refreshTime}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Failed, field: failedSummary, wide: true}
