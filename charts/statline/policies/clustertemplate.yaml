apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: clustertemplates.k0rdent.mirantis.com
  labels:
    statline.dev/project: k0rdent
spec:
  # The CRD refuses a status that lacks a field of kcm's.
  waitForStatus: true
  variables:
    - {name: error, expression: "self.status.?validationError.orValue('')"}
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
    - when: variables.error != ''
      word: Failed
      reason: Invalid
      description: kcm does not accept it.
      message: variables.error
    - word: Pending
      reason: NotValidated
      description: kcm has not validated it.
      message: "'kcm has not validated it. Check that its HelmChart exists.'"
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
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
    - {name: Message, field: errorSummary, wide: true}
