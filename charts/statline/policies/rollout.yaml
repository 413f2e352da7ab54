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
    # Releases before 1.0 write no phase, and those before 0.10 have a hash for observedGeneration.
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Paused at a pause step or by hand. Failed when it is aborted, invalid or past its
        deadline.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.status.?observedGeneration.optMap(seen,
            string(seen).matches('^[0-9]{1,9}$') && int(seen) < self.?metadata.?generation.orValue(0)
          ).orValue(false) ? 'Pending'
        : self.status.?workloadObservedGeneration.optMap(seen,
            seen != self.?metadata.?annotations[?'rollout.argoproj.io/workload-generation'].orValue(seen)
          ).orValue(false) ? 'Pending'
        : self.status.?phase.orValue('') == 'Degraded' ? 'Failed'
        : self.?spec.?paused.orValue(false) ? 'Paused'
        : self.status.?phase.orValue('') != ''
          ? {'Healthy': 'Ready', 'Progressing': 'Pending', 'Paused': 'Paused'}[?self.status.phase].orValue('Unknown')
        : self.status.?conditions.orValue([]).exists(c,
            c.type == 'InvalidSpec' || c.?reason.orValue('') in ['RolloutAborted', 'ProgressDeadlineExceeded'])
          ? 'Failed'
        : size(self.status.?pauseConditions.orValue([])) > 0 ? 'Paused'
        : self.status.?updatedReplicas.orValue(0) < self.?spec.?replicas.orValue(1) ? 'Pending'
        : self.status.?availableReplicas.orValue(0) < self.status.?updatedReplicas.orValue(0) ? 'Pending'
        : self.status.?replicas.orValue(0) > self.status.?updatedReplicas.orValue(0) ? 'Pending'
        : self.status.?stableRS.optMap(stable, stable != self.status.?currentPodHash.orValue('')).orValue(false)
          ? 'Pending'
        : has(self.status.currentPodHash) ? 'Ready'
        : 'Pending'
      selectable: true
    - name: stepsRatio
      type: string
      description: Finished canary steps out of all steps; a dash for a Rollout that has none.
      expression: |-
        self.?spec.?strategy.?canary.?steps
          .optMap(steps, ratio(self.?status.?currentStepIndex.orValue(0), size(steps)))
          .orValue('-')
    - name: canaryWeight
      type: string
      description: >-
        The newest revision's share: what the traffic router was given, or else what the steps so far have set. A dash
        for a Rollout with no canary steps.
      expression: |-
        !self.?spec.?strategy.?canary.?steps.hasValue() || !has(self.status.currentStepIndex) ? '-'
        : self.status.?abort.orValue(false) ? '0%'
        : self.status.currentStepIndex >= size(self.spec.strategy.canary.steps) ? '100%'
        : percent(
            self.status.?canary.?weights.?canary.?weight.orValue(
              self.spec.strategy.canary.steps.slice(0, self.status.currentStepIndex + 1)
                .filter(step, has(step.setWeight))
                .reverse()[?0].?setWeight.orValue(0)),
            self.spec.strategy.canary.?trafficRouting.?maxTrafficWeight.orValue(100))
  columns:
    - {name: Ready, field: replicasRatio}
    - {name: Status, field: shortStatus}
    - {name: Step, field: stepsRatio}
    - {name: Weight, field: canaryWeight}
    - {name: Up-to-date}
    - {name: Available}
    - {name: Message, jsonPath: .status.message, wide: true}
