apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: servicetemplates.k0rdent.mirantis.com
  labels:
    statline.dev/project: k0rdent
spec:
  # The CRD refuses a status that lacks a field of kcm's.
  waitForStatus: true
  variables:
    - {name: error, expression: "self.status.?validationError.orValue('')"}
    - name: source
      expression: self.status.?sourceStatus.?conditions.orValue([]).filter(c, c.type == 'Ready')[?0]
  rules:
    - {when: "self.status.?valid.orValue(false)", word: Ready, reason: Valid}
    - when: variables.error.startsWith('Waiting')
      word: Pending
      reason: WaitingForManagement
      message: variables.error
    # kcm passes on Flux's progress as if it were a failure.
    - when: >-
        variables.error.matches(
          'artifact: (building artifact|processing object|reconciliation in progress|no artifact available)')
      word: Pending
      reason: FetchingChart
      description: Flux is fetching its chart.
      message: variables.error
      timeout: 10m
    - when: variables.error == 'Source is not ready' && variables.source.?status.orValue('') == 'False'
      word: Failed
      reason: SourceFailed
      description: Flux cannot fetch its source.
      message: variables.source.?message.orValue(variables.error)
      since: variables.source.?lastTransitionTime
    - when: variables.error == 'Source is not ready' && has(self.status.sourceStatus)
      word: Pending
      reason: FetchingSource
      description: Flux is fetching its source.
      message: variables.error
      since: variables.source.?lastTransitionTime
      timeout: 10m
    - when: variables.error != ''
      word: Failed
      reason: Invalid
      description: kcm does not accept it.
      message: variables.error
    - word: Pending
      reason: NotValidated
      description: kcm has not validated it.
      message: "'kcm has not validated it. Check that its HelmChart or its source exists.'"
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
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
    - {name: Message, field: errorSummary, wide: true}
