apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: grpcroutes.gateway.networking.k8s.io
  labels:
    statline.dev/project: gateway-api
spec:
  related:
    - name: gateways
      resource: gateways.gateway.networking.k8s.io
      allNamespaces: true
      match:
        self: |-
          self.?spec.?parentRefs.orValue([]).map(parent,
            parent.?namespace.orValue(self.metadata.?namespace.orValue('')) + '/' + parent.name)
        other: other.metadata.namespace + '/' + other.metadata.name
  variables:
    - {name: generation, expression: "self.metadata.?generation.orValue(0)"}
    - {name: parentCount, expression: "size(self.?spec.?parentRefs.orValue([]))"}
    # The report of a parent that was taken out of the spec can stay behind, so only reports on this generation count.
    - name: reports
      expression: |-
        self.status.?parents.orValue([]).map(parent,
          parent.?conditions.orValue([])
            .filter(c, c.?observedGeneration.orValue(variables.generation) >= variables.generation)
            .map(c, {
              'type': c.type,
              'status': c.status,
              'reason': c.?reason.orValue(''),
              'since': c.?lastTransitionTime.orValue(null),
              'message': 'Parent ' + parent.?parentRef.?name.orValue('') + ': '
                + (c.?message.orValue('') != '' ? c.message : c.?reason.orValue(''))
            })
        ).flatten()
    - name: acceptedCount
      expression: size(variables.reports.filter(r, r.type == 'Accepted' && r.status == 'True'))
    - name: refusal
      expression: variables.reports.filter(r, r.type == 'Accepted' && r.status == 'False' && r.reason != 'Pending')[?0]
    - name: badReference
      expression: |-
        variables.reports.filter(r, r.type == 'ResolvedRefs' && r.status == 'False' && r.reason != 'Pending')[?0]
    - name: droppedRule
      expression: variables.reports.filter(r, r.type == 'PartiallyInvalid' && r.status == 'True')[?0]
    - name: wait
      expression: |-
        variables.reports.filter(r, r.type in ['Accepted', 'ResolvedRefs', 'Programmed'] && r.status != 'True')[?0]
    # Some controllers leave a route's status as it was when its Gateway is deleted.
    - name: lostGateways
      expression: |-
        self.?spec.?parentRefs.orValue([])
          .filter(parent, parent.?kind.orValue('Gateway') == 'Gateway'
            && parent.?group.orValue('gateway.networking.k8s.io') == 'gateway.networking.k8s.io')
          .map(parent, parent.?namespace.orValue(self.metadata.?namespace.orValue('')) + '/' + parent.name)
          .filter(name, !gateways.exists(gateway, gateway.metadata.namespace + '/' + gateway.metadata.name == name))
  rules:
    - when: variables.refusal.hasValue()
      word: Failed
      reason: NotAccepted
      description: A parent refuses it.
      message: variables.refusal.?message
      since: variables.refusal.?since
    - when: variables.badReference.hasValue()
      word: Failed
      reason: UnresolvedRefs
      description: A backend is missing or not permitted.
      message: variables.badReference.?message
      since: variables.badReference.?since
    - when: variables.droppedRule.hasValue()
      word: Failed
      reason: PartiallyInvalid
      description: A parent has dropped some of its rules.
      message: variables.droppedRule.?message
      since: variables.droppedRule.?since
    - when: variables.wait.hasValue()
      word: Pending
      reason: NotProgrammed
      description: A parent has not finished with it.
      message: variables.wait.?message
      since: variables.wait.?since
    - when: |-
        variables.acceptedCount >= math.greatest(1, variables.parentCount)
        && !('gateways' in missingKinds) && size(variables.lostGateways) > 0
      word: Failed
      reason: GatewayNotFound
      description: A Gateway that had accepted it is gone.
      message: "'Gateway %s does not exist'.format([variables.lostGateways[0]])"
    - when: variables.acceptedCount >= math.greatest(1, variables.parentCount)
      word: Ready
      reason: Accepted
    - word: Pending
      reason: NotReported
      description: A parent has not reported on this generation. It may not exist.
      message: "'It names the parents: ' + self.?spec.?parentRefs.orValue([]).map(parent, parent.name).join(', ')"
      since: "variables.generation <= 1 ? self.metadata.?creationTimestamp : optional.none()"
      timeout: 10m
  fields:
    - name: parentsRatio
      type: string
      description: Parents that have accepted this generation out of those that it names.
      expression: ratio(math.least(variables.acceptedCount, variables.parentCount), variables.parentCount)
    - name: notReadyReason
      type: string
      description: The reason of a parent's worst complaint about this generation; a dash if there is none.
      expression: |-
        variables.refusal.or(variables.badReference).or(variables.droppedRule).or(variables.wait).?reason.orValue('-')
  columns:
    - {name: Accepted, field: parentsRatio}
    - {name: Status, field: shortStatus}
    - {name: Reason, field: notReadyReason}
    - {name: Hostnames, jsonPath: .spec.hostnames}
    - {name: Message, field: errorSummary, wide: true}
