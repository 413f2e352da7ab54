apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: rollouts.argoproj.io
  labels:
    statline.dev/project: argo-rollouts
spec:
  # Argo CD's health check fails on a Rollout whose status has no conditions.
  waitForStatus: true
  variables:
    - {name: progressing, expression: "condition(self, 'Progressing')"}
    - {name: progressReason, expression: "variables.progressing.?reason.orValue('')"}
    - {name: message, expression: "self.status.?message.or(variables.progressing.?message)"}
    # Releases before 1.0 write no phase.
    - name: phase
      expression: |-
        self.status.?phase.orValue('') != '' ? self.status.phase
        : condition(self, 'InvalidSpec').hasValue() ? 'Degraded'
        : variables.progressReason in ['RolloutAborted', 'ProgressDeadlineExceeded'] ? 'Degraded'
        : size(self.status.?pauseConditions.orValue([])) > 0 ? 'Paused'
        : !has(self.status.currentPodHash) ? ''
        : self.status.?updatedReplicas.orValue(0) < self.?spec.?replicas.orValue(1) ? 'Progressing'
        : self.status.?availableReplicas.orValue(0) < self.status.?updatedReplicas.orValue(0) ? 'Progressing'
        : self.status.?replicas.orValue(0) > self.status.?updatedReplicas.orValue(0) ? 'Progressing'
        : self.status.?stableRS.orValue(self.status.currentPodHash) != self.status.currentPodHash ? 'Progressing'
        : 'Healthy'
    - {name: paused, expression: "variables.phase == 'Paused' || self.?spec.?paused.orValue(false)"}
    - {name: deadline, expression: "duration('%ds'.format([self.?spec.?progressDeadlineSeconds.orValue(600)]))"}
    # While these two reasons stand, the condition's time is that of an earlier state.
    - name: lastProgress
      expression: |-
        variables.progressReason in ['NewReplicaSetAvailable', 'RolloutPaused']
          ? optional.none()
          : variables.progressing.?lastUpdateTime
  rules:
    # Releases before 0.10 have a hash for observedGeneration.
    - when: |-
        self.status.?observedGeneration.optMap(seen,
          string(seen).matches('^[0-9]{1,9}$') && int(seen) < self.metadata.?generation.orValue(0)
        ).orValue(false)
        || self.status.?workloadObservedGeneration.optMap(seen,
          seen != self.metadata.?annotations[?'rollout.argoproj.io/workload-generation'].orValue(seen)
        ).orValue(false)
      word: Pending
      reason: SpecChanged
      message: "'Argo Rollouts has not reported on this spec'"
    - when: variables.phase == 'Degraded'
      word: Failed
      reason: Degraded
      description: It is aborted, invalid or past its progress deadline.
      message: self.status.?message.or(condition(self, 'InvalidSpec').?message).or(variables.message)
    - when: condition(self, 'ReplicaFailure').?status.orValue('') == 'True'
      word: Failed
      reason: ReplicaFailure
      description: Its Pods cannot be created, as when a quota is used up.
      message: condition(self, 'ReplicaFailure').?message
      since: condition(self, 'ReplicaFailure').?lastTransitionTime
    # Argo Rollouts does not apply the progress deadline during a pause.
    - when: |-
        variables.paused && has(self.status.stableRS)
        && condition(self, 'Available').?status.orValue('') == 'False'
        && condition(self, 'Available').?lastTransitionTime
          .optMap(start, isPast(timestamp(start) + variables.deadline)).orValue(false)
      word: Failed
      reason: UnavailableWhilePaused
      description: It is paused, and has lacked Pods for longer than its progress deadline.
      message: |-
        'Paused with %d of %d Pods available'
          .format([self.status.?availableReplicas.orValue(0), self.?spec.?replicas.orValue(1)])
    - when: variables.paused
      word: Paused
      reason: Paused
      description: It is at a pause step, waits for a promotion, or was paused by hand.
      message: self.status.?message
    - {when: "variables.phase == 'Healthy'", word: Ready, reason: Ready}
    - when: |-
        variables.phase == 'Progressing'
        && (self.status.?canary.?currentExperiment.hasValue()
          || [
            self.status.?canary.?currentStepAnalysisRunStatus,
            self.status.?blueGreen.?prePromotionAnalysisRunStatus,
            self.status.?blueGreen.?postPromotionAnalysisRunStatus
          ].exists(run, run.hasValue() && run.?status.orValue('') in ['', 'Pending', 'Running']))
      word: Pending
      reason: Analyzing
      description: An analysis or an experiment is running, which takes as long as its template says.
      timeout: never
    - when: |-
        variables.phase == 'Progressing' && variables.deadline > duration('25m')
        && variables.lastProgress
          .optMap(last, !isPast(timestamp(last) + variables.deadline + duration('5m'))).orValue(false)
      word: Pending
      reason: LongDeadline
      description: It is progressing, within the long deadline that the spec gives it.
      message: variables.message
      timeout: never
    - when: variables.phase == 'Progressing'
      word: Pending
      reason: Progressing
      message: variables.message
      since: variables.lastProgress
    - {when: "variables.phase != ''", word: Unknown, reason: UnknownPhase, message: variables.phase}
    - word: Pending
      reason: NotReported
      message: "'Argo Rollouts has not reported on it'"
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: replicasRatio
      type: string
      description: Ready Pods out of desired Pods.
      expression: ratio(self.?status.?readyReplicas.orValue(0), self.?spec.?replicas.orValue(1))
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
    - {name: Message, field: errorSummary, wide: true}
    - {name: Detail, jsonPath: .status.message, wide: true}
