apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: leaderworkersets.leaderworkerset.x-k8s.io
  labels:
    statline.dev/project: lws
spec:
  variables:
    - {name: degraded, expression: "condition(self, 'Degraded')"}
    - {name: scheduling, expression: "condition(self, 'WorkloadSchedulingCreated')"}
    - {name: progressing, expression: "condition(self, 'Progressing')"}
    # Early releases call it UpgradeInProgress.
    - {name: update, expression: "condition(self, 'UpdateInProgress').or(condition(self, 'UpgradeInProgress'))"}
    - {name: isUpdating, expression: "variables.update.?status.orValue('') == 'True'"}
    - {name: wanted, expression: "self.?spec.?replicas.orValue(1)"}
    - {name: ready, expression: "self.status.?readyReplicas.orValue(0)"}
    - {name: updated, expression: "self.status.?updatedReplicas.orValue(0)"}
    # Groups are replaced in turn, and each may have a large model to load. So an update gets an hour for each so far.
    - name: updateDeadline
      expression: |-
        variables.update.?lastTransitionTime.optMap(start,
          timestamp(start) + duration('%dh'.format([math.greatest(1, variables.updated)])))
    - name: isBehind
      expression: |-
        self.status.?observedGeneration.optMap(seen, seen < self.metadata.?generation.orValue(0)).orValue(false)
  rules:
    - when: variables.degraded.?status.orValue('') == 'True'
      word: Failed
      reason: Degraded
      description: The controller has given up on a group.
      message: variables.degraded.?message
      since: variables.degraded.?lastTransitionTime
    - when: variables.scheduling.?status.orValue('') == 'False'
      word: Failed
      reason: SchedulingFailed
      message: variables.scheduling.?message
      since: variables.scheduling.?lastTransitionTime
    - when: variables.isBehind
      word: Pending
      reason: SpecChanged
      description: The controller has not reported on this generation.
      timeout: 10m
    - when: variables.isUpdating && variables.updateDeadline.optMap(time, isPast(time)).orValue(false)
      word: Failed
      reason: UpdateStalled
      description: The update has taken more than an hour for each group that it has reached.
      message: |-
        'The update has stalled: of %d groups, %d are updated and %d are ready'
          .format([variables.wanted, variables.updated, variables.ready])
      since: variables.updateDeadline
    - when: variables.isUpdating
      word: Pending
      reason: Updating
      description: Groups are being replaced. If that stands still, the reason becomes UpdateStalled.
      since: variables.update.?lastTransitionTime
      timeout: never
    - when: variables.progressing.?status.orValue('') == 'True'
      word: Pending
      reason: GroupsNotReady
      message: "'%d of %d groups are ready'.format([variables.ready, variables.wanted])"
      since: variables.progressing.?lastTransitionTime
      timeout: 1h
    - when: condition(self, 'Available').?status.orValue('') == 'True' && variables.ready >= variables.wanted
      word: Ready
      reason: Available
    - word: Pending
      reason: NotReported
      description: The controller has not reported on all its groups.
      since: "has(self.status.conditions) ? optional.none() : self.metadata.?creationTimestamp"
      timeout: 10m
  fields:
    - name: replicasRatio
      type: string
      description: Ready groups out of desired groups.
      expression: ratio(self.?status.?readyReplicas.orValue(0), self.?spec.?replicas.orValue(1))
  columns:
    - {name: Ready, field: replicasRatio}
    - {name: Status, field: shortStatus}
    - {name: Up-to-date}
    - {name: Size, jsonPath: .spec.leaderWorkerTemplate.size, type: integer, wide: true}
    - {name: Message, field: errorSummary, wide: true}
