apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: statemanagementproviders.k0rdent.mirantis.com
  labels:
    statline.dev/project: k0rdent
spec:
  # The CRD refuses a status that lacks a field of kcm's.
  waitForStatus: true
  variables:
    - {name: conditions, expression: "self.status.?conditions.orValue([])"}
    # The part that has been down for longest.
    - name: down
      expression: variables.conditions.filter(c, c.status == 'False').sortBy(c, c.lastTransitionTime)[?0]
  rules:
    # A Deployment is not ready for a short time at each of its own rollouts.
    - when: variables.down.optMap(c, isPast(timestamp(c.lastTransitionTime) + duration('5m'))).orValue(false)
      word: Failed
      reason: PartNotReady
      description: Its RBAC, its adapter, a provisioner or a CRD is not ready.
      message: variables.down.?message.or(variables.down.?reason)
    - {when: "self.?spec.?suspend.orValue(false)", word: Paused, reason: Suspended}
    - when: variables.down.hasValue()
      word: Pending
      reason: PartNotReady
      description: Its RBAC, its adapter, a provisioner or a CRD is not ready.
      message: variables.down.?message
      since: variables.down.?lastTransitionTime
      timeout: 5m
    - when: >-
        variables.conditions.exists(c,
          c.?observedGeneration.optMap(seen, seen < self.metadata.?generation.orValue(0)).orValue(false))
      word: Pending
      reason: NotObserved
      description: Its controller has not reported on the latest spec.
      message: "'kcm has not checked the latest spec.'"
      timeout: 5m
    - {when: "self.status.?ready.orValue(false)", word: Ready, reason: PartsReady}
    - word: Pending
      reason: NotReported
      description: Its controller has not reported on it.
      message: "'kcm has not checked it. It skips a provider that has no selector.'"
      since: self.metadata.?creationTimestamp
      timeout: 5m
  fields:
    - name: notReadyParts
      type: string
      description: The parts that are not ready.
      expression: |-
        optional.ofNonZeroValue(
          self.status.?conditions.orValue([]).filter(c, c.status != 'True')
            .map(c, c.type.replace('Ready', '')).join(',')
        ).orValue('<none>')
  columns:
    - {name: Ready, jsonPath: .status.ready, type: boolean}
    - {name: Status, field: shortStatus}
    - {name: Not-ready, field: notReadyParts}
    - {name: Message, field: errorSummary, wide: true}
