apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: gateways.gateway.networking.k8s.io
  labels:
    statline.dev/project: gateway-api
spec:
  fields:
    # Scheduled, Ready and Detached are the conditions' names before Gateway API 0.6.
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Ready once it and each listener are programmed. Pending while it waits for an address
        or its proxies. Failed when it or any listener is refused or refers to something missing.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : condition(self, 'Accepted').?observedGeneration
            .optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false) ? 'Pending'
        : condition(self, 'Programmed').?observedGeneration
            .optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false) ? 'Pending'
        : optional.of(
            self.status.?conditions.orValue([])
              + self.status.?listeners.orValue([]).map(listener, listener.?conditions.orValue([])).flatten()
          ).optMap(all,
            all.exists(c, c.type in ['Conflicted', 'Detached'] && c.status == 'True') ? 'Failed'
            : all.exists(c, c.type in ['Accepted', 'Scheduled', 'ResolvedRefs'] && c.status == 'False'
                && !(c.?reason.orValue('') in ['Pending', 'NotReconciled'])) ? 'Failed'
            : all.exists(c, c.type in ['Programmed', 'Ready'] && c.status == 'False'
                && c.?reason.orValue('') in ['Invalid', 'AddressNotUsable', 'ListenersNotValid']) ? 'Failed'
            : all.exists(c, c.type in ['Accepted', 'Programmed'] && c.status != 'True') ? 'Pending'
            : condition(self, 'Programmed').or(condition(self, 'Ready')).?status.orValue('') == 'True' ? 'Ready'
            : 'Pending'
          ).value()
      selectable: true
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
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Programmed")].message', wide: true}
