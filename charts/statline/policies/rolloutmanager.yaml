apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: rolloutmanagers.argoproj.io
  labels:
    statline.dev/project: argo-rollouts-manager
spec:
  variables:
    - {name: reconciled, expression: "condition(self, 'Reconciled')"}
    - {name: phase, expression: "self.status.?phase.orValue('')"}
  rules:
    - when: variables.reconciled.?status.orValue('') == 'False'
      word: Failed
      reason: ReconcileFailed
      message: variables.reconciled.?message
      since: variables.reconciled.?lastTransitionTime
    - when: variables.phase == 'Failure'
      word: Failed
      reason: ControllerMissing
      message: "'The Deployment of the Rollouts controller does not exist'"
    - {when: "variables.phase == 'Available'", word: Ready, reason: Ready}
    - when: variables.phase == 'Pending'
      word: Pending
      reason: ControllerStarting
      message: "'The Pods of the Rollouts controller are not all ready'"
    - {when: "variables.phase != ''", word: Unknown, reason: UnknownPhase, message: variables.phase}
    - word: Pending
      reason: NotReported
      message: "'The operator has not reported on it'"
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: watchScope
      type: string
      description: Whether the Rollouts controller watches the whole Cluster or its own Namespace.
      expression: "self.?spec.?namespaceScoped.orValue(false) ? 'Namespace' : 'Cluster'"
  columns:
    - {name: Status, field: shortStatus}
    - {name: Scope, field: watchScope}
    - {name: Message, field: errorSummary, wide: true}
