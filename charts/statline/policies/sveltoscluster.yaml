apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: sveltosclusters.lib.projectsveltos.io
  labels:
    statline.dev/project: sveltos
spec:
  variables:
    - {name: failure, expression: "self.status.?failureMessage.orValue('')"}
    # It says only that the cluster has answered once: it stays true when the cluster goes down.
    - {name: ready, expression: "self.status.?ready.orValue(false)"}
  rules:
    - when: self.status.?connectionStatus.orValue('') == 'Down'
      word: Failed
      reason: Down
      description: It has missed as many checks in a row as its spec allows.
      message: "variables.failure != '' ? variables.failure : 'Sveltos cannot reach the cluster.'"
    - when: variables.failure != '' && !variables.ready
      word: Failed
      reason: NeverReady
      description: It has failed a check, and has never passed one.
      message: variables.failure
    - {when: "self.?spec.?paused.orValue(false)", word: Paused, reason: Paused}
    - when: variables.failure != ''
      word: Unknown
      reason: CheckMissed
      description: It missed the last check, but Sveltos does not call it down yet.
      message: variables.failure
    - {when: variables.ready, word: Ready, reason: Connected}
    # A person has to install the agent in the cluster.
    - when: self.?spec.?pullMode.orValue(false)
      word: Pending
      reason: WaitingForAgent
      description: It is in pull mode, and its agent has not reported.
      message: "'The agent in the cluster has not reported.'"
      timeout: never
    - word: Pending
      reason: NotChecked
      message: "'Sveltos has not checked the connection.'"
      since: self.metadata.?creationTimestamp
      timeout: 10m
  columns:
    - {name: Ready, jsonPath: .status.ready, type: boolean}
    - {name: Status, field: shortStatus}
    - {name: Version, jsonPath: .status.version}
    - {name: Shard, jsonPath: '.metadata.annotations.sharding\.projectsveltos\.io/key'}
    - {name: Message, field: errorSummary, wide: true}
