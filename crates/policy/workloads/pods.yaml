apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: pods
spec:
  variables:
    - name: containers
      expression: self.status.?initContainerStatuses.orValue([]) + self.status.?containerStatuses.orValue([])
    - name: pull
      expression: |-
        variables.containers.filter(c, c.?state.?waiting.?reason.orValue('') in
          ['ErrImagePull', 'ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull', 'ImageInspectError'])[?0]
    - name: refused
      expression: |-
        variables.containers.filter(c, c.?state.?waiting.?reason.orValue('') in
          ['CreateContainerConfigError', 'CreateContainerError', 'RunContainerError'])[?0]
    # A container that runs again is only starting. One that ends well and is restarted all the same is a crash too.
    - name: crash
      expression: |-
        variables.containers
          .filter(c, c.?state.?terminated.?exitCode.orValue(0) != 0 || c.?state.?waiting.?reason.orValue('') == 'CrashLoopBackOff')
          .map(c, {'name': c.name, 'end': c.state.?terminated.or(c.?lastState.?terminated).orValue({})})[?0]
    - {name: scheduled, expression: "condition(self, 'PodScheduled')"}
    - {name: ready, expression: "condition(self, 'Ready')"}
  rules:
    - when: self.status.?phase.orValue('') == 'Succeeded'
      word: Ready
      reason: Completed
    - when: variables.pull.hasValue()
      word: Failed
      reason: ImagePullFailed
      description: An image cannot be pulled.
      message: |-
        variables.pull.optMap(c, 'Container %s cannot pull the image %s: %s'
          .format([c.name, c.?image.orValue(''), c.state.waiting.?message.orValue(c.state.waiting.reason)]))
    - when: variables.refused.hasValue()
      word: Failed
      reason: ContainerNotCreated
      message: |-
        variables.refused.optMap(c, 'Container %s: %s'.format([c.name, c.state.waiting.?message.orValue(c.state.waiting.reason)]))
    - when: self.status.?phase.orValue('') == 'Failed' && has(self.status.reason)
      word: Failed
      reason: PodFailed
      description: The kubelet has ended it, or has not let it start.
      message: self.status.reason + self.status.?message.optMap(text, ' - ' + text).orValue('')
    - when: variables.crash.hasValue()
      word: Failed
      reason: Crashed
      description: A container has exited.
      message: |-
        variables.crash.optMap(c,
          (has(c.end.exitCode)
            ? 'Container %s ended with exit code %d (%s)'.format([c.name, c.end.exitCode, c.end.?reason.orValue('Error')])
            : 'Container %s keeps crashing'.format([c.name]))
          + c.end.?message.optMap(text, ': ' + text).orValue(''))
      since: variables.crash.?end.?finishedAt
    - when: self.status.?phase.orValue('') == 'Failed'
      word: Failed
      reason: PodFailed
      description: The kubelet has ended it, or has not let it start.
    - when: variables.scheduled.?status.orValue('') == 'False'
      word: Pending
      reason: Unschedulable
      description: It cannot be scheduled on any node yet.
      message: variables.scheduled.?message
      since: variables.scheduled.?lastTransitionTime
      timeout: 15m
    - when: variables.ready.?status.orValue('') == 'True'
      word: Ready
      reason: Running
      since: variables.ready.?lastTransitionTime
    - word: Pending
      reason: ContainersNotReady
      message: variables.ready.?message
      since: variables.ready.?lastTransitionTime.or(self.metadata.?creationTimestamp)
  fields:
    - {name: readyRatio, type: string, expression: "ratio(size(self.status.?containerStatuses.orValue([]).filter(c, c.?ready.orValue(false))), size(self.?spec.?containers.orValue([])))"}
  columns:
    - {name: Ready, field: readyRatio}
    - {name: Status, field: shortStatus}
    - {name: Message, field: errorSummary, wide: true}
