apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: gateways.gateway.networking.k8s.io
  labels:
    statline.dev/project: gateway-api
spec:
  variables:
    - {name: generation, expression: "self.metadata.?generation.orValue(0)"}
    - name: isBehind
      expression: |-
        self.status.?conditions.orValue([]).exists(c,
          c.type in ['Accepted', 'Programmed']
          && c.?observedGeneration.orValue(variables.generation) < variables.generation)
    # The listeners come first, since the gateway's own conditions only sum theirs up.
    - name: reports
      expression: |-
        (self.status.?listeners.orValue([]) + [self.status]).map(part,
          part.?conditions.orValue([]).map(c, {
            'type': c.type,
            'status': c.status,
            'reason': c.?reason.orValue(''),
            'since': c.?lastTransitionTime.orValue(null),
            'message': part.?name.optMap(name, 'Listener ' + name + ': ').orValue('')
              + (c.?message.orValue('') != '' ? c.message : c.?reason.orValue(''))
          })
        ).flatten()
    # Scheduled, Ready and Detached are the conditions' names before Gateway API 0.6.
    - name: refusal
      expression: |-
        variables.reports.filter(r,
          r.type in ['Conflicted', 'Detached'] && r.status == 'True'
          || r.type in ['Accepted', 'Scheduled'] && r.status == 'False'
            && !(r.reason in ['Pending', 'NotReconciled']))[?0]
    - name: badReference
      expression: |-
        variables.reports.filter(r,
          r.type == 'ResolvedRefs' && r.status == 'False'
          && !(r.reason in ['Pending', 'NotReconciled']))[?0]
    - name: badConfiguration
      expression: |-
        variables.reports.filter(r,
          r.type in ['Programmed', 'Ready'] && r.status == 'False'
          && r.reason in ['Invalid', 'AddressNotUsable', 'ListenersNotValid'])[?0]
    - name: wait
      expression: |-
        variables.reports.filter(r, r.type in ['Accepted', 'Programmed'] && r.status != 'True')[?0]
  rules:
    - when: variables.isBehind
      word: Pending
      reason: SpecChanged
      description: Its controller has not reported on this generation.
      timeout: 10m
    - when: variables.badReference.hasValue()
      word: Failed
      reason: UnresolvedRefs
      description: It or a listener refers to something that is missing or not permitted.
      message: variables.badReference.?message
      since: variables.badReference.?since
    - when: variables.refusal.hasValue()
      word: Failed
      reason: NotAccepted
      description: It or a listener is refused, or two listeners conflict.
      message: variables.refusal.?message
      since: variables.refusal.?since
    - when: variables.badConfiguration.hasValue()
      word: Failed
      reason: Invalid
      description: It or a listener cannot be programmed as it is.
      message: variables.badConfiguration.?message
      since: variables.badConfiguration.?since
    # The CRD's default conditions date from 1970, so the time is never taken from before the object's creation.
    - when: variables.wait.hasValue()
      word: Pending
      reason: NotProgrammed
      description: It waits for a controller, an address or its proxies.
      message: variables.wait.?message
      since: |-
        [variables.wait.?since.orValue(null), self.metadata.?creationTimestamp.orValue(null)]
          .map(time, time != null, timestamp(time)).sort().reverse()[?0]
    - when: condition(self, 'Programmed').or(condition(self, 'Ready')).?status.orValue('') == 'True'
      word: Ready
      reason: Programmed
    - word: Pending
      reason: NotReported
      description: Its controller has not reported on it.
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: listenersRatio
      type: string
      description: Programmed listeners out of all listeners.
      expression: |-
        ratio(
          size(self.status.?listeners.orValue([]).filter(listener,
            listener.?conditions.orValue([]).exists(c, c.type in ['Programmed', 'Ready'] && c.status == 'True'))),
          size(self.?spec.?listeners.orValue([])))
    - name: routeCount
      type: integer
      description: The routes attached to its listeners. A route counts once for each listener.
      expression: self.status.?listeners.orValue([]).map(listener, listener.?attachedRoutes.orValue(0)).sum()
  columns:
    - {name: Status, field: shortStatus}
    - {name: Class, jsonPath: .spec.gatewayClassName}
    - {name: Address, jsonPath: '.status.addresses[*].value'}
    - {name: Programmed, jsonPath: '.status.conditions[?(@.type=="Programmed")].status'}
    - {name: Listeners, field: listenersRatio}
    - {name: Routes, field: routeCount}
    - {name: Message, field: errorSummary, wide: true}
