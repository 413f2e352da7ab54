apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: nodepools.karpenter.sh
  labels:
    statline.dev/project: karpenter
spec:
  related:
    - {name: claims, resource: nodeclaims.karpenter.sh, owned: true}
  fields:
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Failed when it is invalid, its NodeClass is not ready, or its nodes fail to register.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : condition(self, 'Ready').?observedGeneration
            .optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false) ? 'Pending'
        : condition(self, 'NodeRegistrationHealthy').?status.orValue('') == 'False' ? 'Failed'
        : {'True': 'Ready', 'False': 'Failed'}[?condition(self, 'Ready').?status.orValue('')].orValue('Pending')
      selectable: true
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
  columns:
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: NodeClass, jsonPath: .spec.template.spec.nodeClassRef.name}
    - {name: Nodes, jsonPath: .status.nodes, type: integer}
    - {name: Up-to-date, field: upToDateRatio}
    - {name: CPU%, field: cpuUsage}
    - {name: Memory%, field: memoryUsage}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
