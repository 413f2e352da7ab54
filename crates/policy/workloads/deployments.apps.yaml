apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: deployments.apps
spec:
  variables:
    - {name: wanted, expression: "self.?spec.?replicas.orValue(1)"}
    - {name: updated, expression: "self.status.?updatedReplicas.orValue(0)"}
    - {name: available, expression: "self.status.?availableReplicas.orValue(0)"}
    - {name: old, expression: "self.status.?replicas.orValue(0) - variables.updated"}
    - {name: progress, expression: "condition(self, 'Progressing')"}
    - {name: failure, expression: "condition(self, 'ReplicaFailure')"}
  # The order and the counts are those of `kubectl rollout status`.
  rules:
    - when: self.status.?observedGeneration.orValue(0) < self.metadata.?generation.orValue(0)
      word: Pending
      reason: SpecChanged
      description: The controller has not reported on this generation.
      timeout: 10m
    - when: variables.progress.?reason.orValue('') == 'ProgressDeadlineExceeded'
      word: Failed
      reason: ProgressDeadlineExceeded
      description: The rollout has made no progress within its deadline.
      message: variables.failure.?message.or(variables.progress.?message)
      since: variables.progress.?lastTransitionTime
    - when: variables.updated >= variables.wanted && variables.old <= 0 && variables.available >= variables.updated
      word: Ready
      reason: Available
    - when: self.?spec.?paused.orValue(false)
      word: Paused
      reason: Paused
    - when: variables.progress.?reason.orValue('') == 'NewReplicaSetAvailable' && variables.old <= 0
      word: Pending
      reason: PodsNotAvailable
      description: Its rollout is over, and not all of its Pods are available.
      message: |-
        variables.failure.?message.orValue('%d of %d Pods are available'.format([variables.available, variables.wanted]))
      timeout: 10m
    - word: Pending
      reason: RollingOut
      description: Pods are being started or replaced. It fails when its progressDeadlineSeconds have passed.
      message: |-
        variables.failure.?message.orValue('Pods: %d wanted, %d updated, %d available'
          .format([variables.wanted, variables.updated, variables.available]))
      since: variables.progress.?lastUpdateTime
      timeout: never
  fields:
    - {name: readyRatio, type: string, expression: "ratio(variables.available, variables.wanted)"}
  columns:
    - {name: Ready, field: readyRatio}
    - {name: Status, field: shortStatus}
    - {name: Message, field: errorSummary, wide: true}
