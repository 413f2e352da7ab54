apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: credentials.k0rdent.mirantis.com
  labels:
    statline.dev/project: k0rdent
spec:
  # The CRD refuses a status that lacks a field of kcm's.
  waitForStatus: true
  variables:
    - {name: ready, expression: "condition(self, 'CredentialReady')"}
    - {name: fault, expression: "self.status.?conditions.orValue([]).filter(c, c.status == 'False')[?0]"}
  rules:
    - when: variables.ready.?observedGeneration.optMap(seen, seen < self.metadata.?generation.orValue(0)).orValue(false)
      word: Pending
      reason: NotObserved
      description: Its controller has not reported on the latest spec.
      message: "'kcm has not checked the latest spec.'"
      timeout: 10m
    - when: self.status.?ready.orValue(false)
      word: Ready
      reason: IdentityFound
      description: kcm has found its identity, which says nothing of whether the cloud accepts it.
      since: variables.ready.?lastTransitionTime
    - when: variables.fault.hasValue()
      word: Failed
      reason: IdentityNotFound
      description: kcm cannot find its identity or its region.
      message: variables.fault.?message.orValue('kcm cannot find its identity or its region.')
      since: variables.fault.?lastTransitionTime
    # kcm only logs it when it cannot copy the identity, which it takes from its own namespace, to the region.
    - word: Pending
      reason: NotChecked
      description: kcm has not said whether its identity exists.
      message: |-
        self.?spec.?region.orValue('') != ''
          ? "kcm has not copied its identity. Check that it exists in kcm's own namespace, and that the region answers."
          : 'kcm has not found its identity. Check that kcm runs.'
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: identitySummary
      type: string
      description: The kind and name of the identity.
      expression: |-
        self.?spec.?identityRef.optMap(identity, identity.?kind.orValue('') + '/' + identity.?name.orValue(''))
  columns:
    - {name: Ready, jsonPath: .status.ready, type: boolean}
    - {name: Status, field: shortStatus}
    - {name: Identity, field: identitySummary}
    - {name: Region, jsonPath: .spec.region}
    - {name: Description, jsonPath: .spec.description}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, field: errorSummary, wide: true}
