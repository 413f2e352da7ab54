apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: sveltosclusters.lib.projectsveltos.io
  labels:
    statline.dev/project: sveltos
spec:
  fields:
    # status.ready stays true when the cluster goes down.
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Failed when it is down or has never answered. Unknown from the first missed check until
        Sveltos calls it down.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?spec.?paused.orValue(false) ? 'Paused'
        : self.status.?connectionStatus.orValue('') == 'Down' ? 'Failed'
        : self.status.?failureMessage.orValue('') != ''
          ? (self.status.?ready.orValue(false) ? 'Unknown' : 'Failed')
        : self.status.?ready.orValue(false) ? 'Ready'
        : 'Pending'
      selectable: true
  columns:
    - {name: Ready, jsonPath: .status.ready, type: boolean}
    - {name: Status, field: shortStatus}
    - {name: Version, jsonPath: .status.version}
    - {name: Shard, jsonPath: '.metadata.annotations.sharding\.projectsveltos\.io/key'}
    - {name: Message, jsonPath: .status.failureMessage, wide: true}
