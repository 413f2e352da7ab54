apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: nodeclaims.karpenter.sh
  labels:
    statline.dev/project: karpenter
spec:
  variables:
    - {name: ready, expression: "condition(self, 'Ready')"}
    - {name: launched, expression: "condition(self, 'Launched')"}
    - {name: registered, expression: "condition(self, 'Registered')"}
    - {name: initialized, expression: "condition(self, 'Initialized')"}
    - {name: disruption, expression: "condition(self, 'DisruptionReason')"}
    # A step that is still to come is Unknown, or False in older releases.
    - name: step
      expression: |-
        [variables.launched, variables.registered, variables.initialized]
          .map(step, step.?status.orValue('True') != 'True', step.value())[?0]
  rules:
    # A failed launch leaves Launched Unknown, with the provider's own reason.
    - when: |-
        variables.launched.?status.orValue('') != 'True'
        && !(variables.launched.?reason.orValue('') in ['', 'AwaitingReconciliation'])
      word: Failed
      reason: LaunchFailed
      message: variables.launched.?message
      since: variables.launched.?lastTransitionTime
    - when: variables.registered.?reason.orValue('') in ['MultipleNodesFound', 'UnregisteredTaintNotFound']
      word: Failed
      reason: RegistrationFailed
      message: variables.registered.?message
      since: variables.registered.?lastTransitionTime
    - when: variables.ready.?status.orValue('') == 'False' && variables.initialized.?status.orValue('') == 'True'
      word: Failed
      reason: NotReady
      message: variables.ready.?message
      since: variables.ready.?lastTransitionTime
    - when: condition(self, 'ConsistentStateFound').?status.orValue('') == 'False'
      word: Failed
      reason: Inconsistent
      description: Its node does not match it, as when the node has much less memory. Its Events have the details.
      message: condition(self, 'ConsistentStateFound').?message
      since: condition(self, 'ConsistentStateFound').?lastTransitionTime
    # Karpenter calls a disruption off after an hour at most.
    - when: variables.disruption.?status.orValue('') == 'True'
      word: Pending
      reason: Disrupting
      description: Karpenter has chosen to remove it, and waits for any replacement.
      since: variables.disruption.?lastTransitionTime
      timeout: 90m
    - when: variables.ready.?status.orValue('') == 'True'
      word: Ready
      reason: Ready
    - when: variables.step.hasValue()
      word: Pending
      reason: Starting
      description: Its node has yet to launch, register or initialize.
      message: variables.step.?message
      since: variables.step.?lastTransitionTime
    - word: Pending
      reason: NotReported
      description: Karpenter has not reported on it.
      since: self.metadata.?creationTimestamp
      timeout: 10m
  columns:
    - {name: Ready}
    - {name: Status, field: shortStatus}
    - {name: Type}
    - {name: Capacity}
    - {name: Zone}
    - {name: Node}
    - {name: Drifted, jsonPath: '.status.conditions[?(@.type=="Drifted")].status'}
    - {name: Message, field: errorSummary, wide: true}
