apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: rolloutmanagers.argoproj.io
spec:
  fields:
    - name: shortStatus
      type: string
      description: "The state in one word: Ready, Pending, Failed, Paused, Deleting or Unknown."
      expression: shortStatus(self)
      selectable: true
    - name: watchScope
      type: string
      description: Whether the Rollouts controller watches the whole Cluster or its own Namespace.
      expression: "self.?spec.?namespaceScoped.orValue(false) ? 'Namespace' : 'Cluster'"
  columns:
    - {name: Status, field: shortStatus}
    - {name: Scope, field: watchScope}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Reconciled")].message', wide: true}
