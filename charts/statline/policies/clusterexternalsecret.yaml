apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: clusterexternalsecrets.external-secrets.io
  labels:
    statline.dev/project: external-secrets
spec:
  variables:
    - {name: failures, expression: "self.status.?failedNamespaces.orValue([])"}
    # Older releases add a Ready, PartiallyReady or NotReady condition and leave the others True, so the last one
    # counts.
    - {name: latest, expression: "self.status.?conditions.orValue([]).reverse()[?0]"}
  rules:
    - when: |-
        size(variables.failures) > 0
        && variables.failures.all(failure, failure.?reason.orValue('').contains('the object has been modified'))
      word: Pending
      reason: WriteConflict
      description: A write met a newer version of an ExternalSecret, and is tried again at once.
      message: variables.failures[0].reason
      timeout: 10m
    - when: size(variables.failures) > 0
      word: Failed
      reason: NamespacesFailed
      description: A namespace could not be given its ExternalSecret.
      message: |-
        variables.failures[0]['namespace'] + ': ' + variables.failures[0].?reason.orValue('failed')
        + (size(variables.failures) > 1 ? ' (+%d more)'.format([size(variables.failures) - 1]) : '')
    - when: variables.latest.optMap(latest, latest.type == 'Ready' && latest.status == 'True').orValue(false)
      word: Ready
      reason: Ready
      description: Each namespace has its ExternalSecret, which has a status of its own.
    - when: variables.latest.hasValue()
      word: Failed
      reason: NotReady
      message: variables.latest.?message
    - word: Pending
      reason: NotReported
      message: "'External Secrets has not reported on it'"
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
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
    - {name: Message, field: errorSummary, wide: true}
