apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: workflows.argoproj.io
  labels:
    statline.dev/project: argo-workflows
spec:
  writeTo: Object
  variables:
    - {name: phase, expression: "self.status.?phase.orValue('')"}
    - name: deadline
      expression: |-
        self.?spec.?activeDeadlineSeconds.optFlatMap(seconds,
          seconds <= 0 || seconds > 1000000000
            ? optional.none()
            : self.status.?startedAt.optMap(start, timestamp(start) + duration('%ds'.format([seconds]))))
  rules:
    - {when: "variables.phase == 'Succeeded'", word: Ready, reason: Succeeded, since: "self.status.?finishedAt"}
    - when: variables.phase in ['Failed', 'Error']
      word: Failed
      reason: RunFailed
      message: self.status.?message
      since: self.status.?finishedAt
    - {when: "self.?spec.?suspend.orValue(false)", word: Paused, reason: Suspended}
    - when: variables.phase == 'Running' && variables.deadline.optMap(end, isPast(end)).orValue(false)
      word: Pending
      reason: PastDeadline
      description: Its activeDeadlineSeconds have passed, so only its exit handler should be running.
      since: variables.deadline
      timeout: 1h
    - when: variables.phase == 'Running'
      word: Pending
      reason: Running
      description: It runs, or waits at a suspend step, for as long as its own deadline allows.
      since: self.status.?startedAt
      timeout: never
    - when: variables.phase == 'Pending'
      word: Pending
      reason: Queued
      description: It waits for a lock, or for other Workflows to end.
      message: self.status.?message
      timeout: never
    - {when: "variables.phase != ''", word: Unknown, reason: UnknownPhase, message: variables.phase}
    - word: Pending
      reason: NotReported
      message: "'Argo Workflows has not reported on it'"
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: runTime
      type: string
      description: How long it ran, or has run so far.
      expression: |-
        !has(self.status.startedAt) ? '-'
        : has(self.status.finishedAt)
          ? humanDuration(timestamp(self.status.finishedAt) - timestamp(self.status.startedAt))
        : self.status.?phase.orValue('') in ['Succeeded', 'Failed', 'Error'] ? '-'
        : timeSince(self.status.startedAt)
  columns:
    - {name: Status, field: shortStatus}
    - {name: Phase, jsonPath: .status.phase}
    - {name: Progress, jsonPath: .status.progress}
    - {name: Duration, field: runTime}
    - {name: Age}
    - {name: Message, jsonPath: .status.message}
