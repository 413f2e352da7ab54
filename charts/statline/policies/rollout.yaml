apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: rollouts.argoproj.io
  labels:
    statline.dev/project: argo-rollouts
spec:
  fields:
    - name: replicasRatio
      type: string
      description: Ready Pods out of desired Pods.
      expression: ratio(self.?status.?readyReplicas.orValue(0), self.?spec.?replicas.orValue(1))
    - name: shortStatus
      type: string
      description: "The state in one word: Ready, Pending, Failed, Paused, Deleting or Unknown."
      expression: shortStatus(self)
      selectable: true
    - name: stepsRatio
      type: string
      description: Finished canary steps out of all steps; a dash for a Rollout that has none.
      expression: >-
        self.?spec.?strategy.?canary.?steps
          .optMap(steps, ratio(self.?status.?currentStepIndex.orValue(0), size(steps)))
          .orValue('-')
  columns:
    - {name: Ready, field: replicasRatio}
    - {name: Status, field: shortStatus}
    - {name: Step, field: stepsRatio}
    - {name: Up-to-date}
    - {name: Available}
