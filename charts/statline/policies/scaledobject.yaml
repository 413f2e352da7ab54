apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: scaledobjects.keda.sh
  labels:
    statline.dev/project: keda
spec:
  # KEDA's conditions have no time and no generation.
  variables:
    - {name: ready, expression: "condition(self, 'Ready')"}
    - {name: annotations, expression: "self.metadata.?annotations.orValue({})"}
    # KEDA keeps this up only while there is a fallback, and leaves Ready True until the fallback is in use.
    - name: failingMetrics
      expression: |-
        self.?spec.?fallback.hasValue()
          ? self.status.?health.orValue({}).transformList(name, health,
              health.?status.orValue('').lowerAscii() == 'failing', name)
          : []
  rules:
    - when: variables.ready.?status.orValue('') == 'False'
      word: Failed
      reason: NotReady
      description: Its target or spec is bad, or its triggers fail.
      message: variables.ready.?message.or(variables.ready.?reason)
    # A full pause removes the HPA and stops the polling, so the reports below are then out of date.
    # KEDA takes any value that is not plainly false for true.
    - when: |-
        'autoscaling.keda.sh/paused-replicas' in variables.annotations
        || !(variables.annotations[?'autoscaling.keda.sh/paused'].orValue('false').lowerAscii() in ['false', 'f', '0'])
      word: Paused
      reason: Paused
    - when: condition(self, 'Fallback').?status.orValue('') == 'True'
      word: Failed
      reason: FallingBack
      description: A trigger keeps failing, so the fallback's replicas are in use.
      message: condition(self, 'Fallback').?message
    - when: variables.ready.?reason.orValue('') == 'PartialTriggerError'
      word: Failed
      reason: TriggerFailed
      message: variables.ready.?message
    - when: size(variables.failingMetrics) > 0
      word: Failed
      reason: TriggerFailed
      message: "'KEDA cannot read ' + variables.failingMetrics.join(', ')"
    - when: condition(self, 'HPAActive').?status.orValue('') == 'False'
      word: Failed
      reason: HPAInactive
      description: Its HorizontalPodAutoscaler cannot scale, as when it gets no metrics.
      message: condition(self, 'HPAActive').?message.or(condition(self, 'HPAActive').?reason)
    - when: condition(self, 'Paused').?status.orValue('') == 'True'
      word: Paused
      reason: ScalingHeld
      description: Scaling in or scaling out is paused.
    - when: variables.ready.?status.orValue('') == 'True'
      word: Ready
      reason: Ready
      description: It can scale, whether or not a trigger is active.
    - word: Pending
      reason: NotReported
      description: KEDA has not reported on it.
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: targetSummary
      type: string
      description: The kind and name of what is scaled.
      expression: |-
        self.?spec.?scaleTargetRef.optMap(target, target.?kind.orValue('Deployment') + '/' + target.?name.orValue(''))
    - name: triggersSummary
      type: string
      description: The types of its triggers.
      expression: self.?spec.?triggers.orValue([]).map(trigger, trigger.?type.orValue('')).distinct().join(',')
  columns:
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Active, jsonPath: '.status.conditions[?(@.type=="Active")].status'}
    - {name: Target, field: targetSummary}
    - {name: Min, jsonPath: .spec.minReplicaCount, type: integer}
    - {name: Max, jsonPath: .spec.maxReplicaCount, type: integer}
    - {name: Triggers, field: triggersSummary}
    - {name: Message, field: errorSummary, wide: true}
