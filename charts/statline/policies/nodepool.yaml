apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: nodepools.karpenter.sh
  labels:
    statline.dev/project: karpenter
spec:
  related:
    - {name: claims, resource: nodeclaims.karpenter.sh, owned: true}
  variables:
    - {name: ready, expression: "condition(self, 'Ready')"}
    - {name: validation, expression: "condition(self, 'ValidationSucceeded')"}
    - {name: nodeClass, expression: "condition(self, 'NodeClassReady')"}
    - {name: registration, expression: "condition(self, 'NodeRegistrationHealthy')"}
    - name: isBehind
      expression: |-
        variables.ready.?observedGeneration.optMap(seen, seen < self.metadata.?generation.orValue(0)).orValue(false)
  rules:
    - when: variables.isBehind
      word: Pending
      reason: SpecChanged
      description: Karpenter has not reported on this generation.
      timeout: 10m
    - when: variables.validation.?status.orValue('') == 'False'
      word: Failed
      reason: Invalid
      message: variables.validation.?message
      since: variables.validation.?lastTransitionTime
    - when: |-
        variables.nodeClass.?status.orValue('') == 'False'
        && variables.nodeClass.?reason.orValue('') != 'NodeClassReadinessUnknown'
      word: Failed
      reason: NodeClassNotReady
      message: |-
        'NodeClass %s: %s'.format([
          self.?spec.?template.?spec.?nodeClassRef.?name.orValue(''),
          variables.nodeClass.?message.or(variables.nodeClass.?reason).orValue('')])
      since: variables.nodeClass.?lastTransitionTime
    - when: variables.registration.?status.orValue('') == 'False'
      word: Failed
      reason: RegistrationFailed
      description: Its nodes fail to launch, or to join the cluster.
      message: variables.registration.?message
      since: variables.registration.?lastTransitionTime
    - when: variables.nodeClass.?status.orValue('') == 'False'
      word: Pending
      reason: WaitingForNodeClass
      description: The provider has not finished checking its NodeClass.
      since: variables.nodeClass.?lastTransitionTime
      timeout: 10m
    - when: variables.ready.?status.orValue('') == 'False'
      word: Failed
      reason: NotReady
      message: variables.ready.?message
      since: variables.ready.?lastTransitionTime
    - when: variables.ready.?status.orValue('') == 'True'
      word: Ready
      reason: Ready
    - word: Pending
      reason: NotReported
      description: Karpenter has not reported on it.
      since: variables.ready.?lastTransitionTime.or(self.metadata.?creationTimestamp)
      timeout: 10m
  fields:
    - name: upToDateRatio
      type: string
      description: NodeClaims that have not drifted out of all the pool's NodeClaims.
      expression: |-
        ratio(
          size(claims.filter(claim, condition(claim, 'Drifted').?status.orValue('') != 'True')),
          size(claims))
    - name: cpuUsage
      type: string
      description: The CPU of the pool's nodes as a share of its limit; a dash where there is no limit.
      expression: |-
        self.?spec.?limits.?cpu.optMap(limit,
          quantity(limit).sign() > 0 ? percent(self.status.?resources.?cpu.orValue(0), limit) : '-'
        ).orValue('-')
    - name: memoryUsage
      type: string
      description: The memory of the pool's nodes as a share of its limit; a dash where there is no limit.
      expression: |-
        self.?spec.?limits.?memory.optMap(limit,
          quantity(limit).sign() > 0 ? percent(self.status.?resources.?memory.orValue(0), limit) : '-'
        ).orValue('-')
    # Every release counts in status.resources. status.nodes came with Karpenter 1.8.
    - name: nodeCount
      type: integer
      description: How many nodes the pool has.
      expression: self.status.?resources.?nodes.optMap(count, quantity(count).asInteger()).or(self.status.?nodes)
  columns:
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: NodeClass, jsonPath: .spec.template.spec.nodeClassRef.name}
    - {name: Nodes, field: nodeCount}
    - {name: Up-to-date, field: upToDateRatio}
    - {name: CPU%, field: cpuUsage}
    - {name: Memory%, field: memoryUsage}
    - {name: Message, field: errorSummary, wide: true}
