apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: nodeclaims.karpenter.sh
  labels:
    statline.dev/project: karpenter
spec:
  fields:
    # A failed launch leaves Launched Unknown, with the provider's own reason. Older releases say False for each step
    # that is still to come.
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Pending until its node is initialized, and again once Karpenter has chosen to replace
        it. Failed when the launch failed, or the node cannot register.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : condition(self, 'DisruptionReason').?status.orValue('') == 'True' ? 'Pending'
        : condition(self, 'Ready').?status.orValue('') == 'True' ? 'Ready'
        : condition(self, 'Launched').?status.orValue('') != 'True'
          && !(condition(self, 'Launched').?reason.orValue('') in ['', 'AwaitingReconciliation']) ? 'Failed'
        : condition(self, 'Registered').?reason.orValue('') in ['MultipleNodesFound', 'UnregisteredTaintNotFound']
          ? 'Failed'
        : condition(self, 'Ready').?status.orValue('') == 'False'
          && condition(self, 'Initialized').?status.orValue('') == 'True' ? 'Failed'
        : 'Pending'
      selectable: true
  columns:
    - {name: Ready}
    - {name: Status, field: shortStatus}
    - {name: Type}
    - {name: Capacity}
    - {name: Zone}
    - {name: Node}
    - {name: Drifted, jsonPath: '.status.conditions[?(@.type=="Drifted")].status'}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
