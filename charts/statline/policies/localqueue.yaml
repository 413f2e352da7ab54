apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: localqueues.kueue.x-k8s.io
  labels:
    statline.dev/project: kueue
spec:
  related:
    - name: clusterQueues
      resource: clusterqueues.kueue.x-k8s.io
      match: {self: "self.?spec.?clusterQueue.orValue('')", other: other.metadata.name}
  variables:
    - {name: active, expression: "condition(self, 'Active')"}
    - {name: isInactive, expression: "variables.active.?status.orValue('') == 'False'"}
    - {name: reason, expression: "variables.active.?reason.orValue('')"}
    - name: isBehind
      expression: |-
        variables.active.?observedGeneration.optMap(seen, seen < self.metadata.?generation.orValue(0)).orValue(false)
  rules:
    - when: self.?spec.?stopPolicy.orValue('None') != 'None' || variables.reason == 'Stopped' && !variables.isBehind
      word: Paused
      reason: Stopped
    - when: variables.isBehind
      word: Pending
      reason: SpecChanged
      description: Kueue has not reported on this generation.
      timeout: 10m
    # Kueue's message is the same for this cause and the next.
    - when: variables.reason == 'ClusterQueueDoesNotExist'
      word: Failed
      reason: ClusterQueueNotFound
      message: |-
        'ClusterQueue %s does not exist. %s'.format([
          self.?spec.?clusterQueue.orValue(''), variables.active.?message.orValue('')])
    # Kueue reports a stopped ClusterQueue as it reports a broken one.
    - when: |-
        variables.isInactive && !('clusterQueues' in missingKinds)
        && clusterQueues.exists(queue, queue.?spec.?stopPolicy.orValue('None') != 'None')
      word: Paused
      reason: ClusterQueueStopped
      message: "'ClusterQueue %s is stopped'.format([self.spec.clusterQueue])"
    - when: variables.isInactive
      word: Failed
      reason: ClusterQueueInactive
      description: Its ClusterQueue is not active.
      message: |-
        'ClusterQueue %s is not active. %s'.format([
          self.?spec.?clusterQueue.orValue(''), variables.active.?message.orValue('')])
    - when: variables.active.?status.orValue('') == 'True'
      word: Ready
      reason: Active
    - word: Pending
      reason: NotReported
      description: Kueue has not reported on it.
      since: self.metadata.?creationTimestamp
      timeout: 10m
  columns:
    - {name: Status, field: shortStatus}
    - {name: ClusterQueue, jsonPath: .spec.clusterQueue}
    - {name: Pending Workloads, jsonPath: .status.pendingWorkloads, type: integer}
    - {name: Admitted Workloads, jsonPath: .status.admittedWorkloads, type: integer}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, field: errorSummary, wide: true}
