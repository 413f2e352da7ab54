apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: rolloutmanagers.argoproj.io
  labels:
    statline.dev/project: argo-rollouts-manager
spec:
  fields:
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Ready once the Rollouts controller is available. Failed when the operator could not
        reconcile it.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : condition(self, 'Reconciled').?status.orValue('') == 'False' ? 'Failed'
        : {'Available': 'Ready', 'Pending': 'Pending', 'Failure': 'Failed', '': 'Pending'}
            [?self.status.?phase.orValue('')].orValue('Unknown')
      selectable: true
    - name: watchScope
      type: string
      description: Whether the Rollouts controller watches the whole Cluster or its own Namespace.
      expression: "self.?spec.?namespaceScoped.orValue(false) ? 'Namespace' : 'Cluster'"
  columns:
    - {name: Status, field: shortStatus}
    - {name: Scope, field: watchScope}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Reconciled")].message', wide: true}
