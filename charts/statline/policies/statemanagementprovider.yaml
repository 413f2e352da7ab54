apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: statemanagementproviders.k0rdent.mirantis.com
  labels:
    statline.dev/project: k0rdent
spec:
  fields:
    - name: shortStatus
      type: string
      description: The state in one word. Paused while suspended. Failed when a part has not been ready for 5 minutes.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?spec.?suspend.orValue(false) ? 'Paused'
        : self.status.?ready.orValue(false) ? 'Ready'
        : self.status.?conditions.orValue([]).exists(c, c.status == 'False'
            && isPast(timestamp(c.?lastTransitionTime.orValue('1970-01-01T00:00:00Z')) + duration('5m')))
          ? 'Failed'
        : 'Pending'
      selectable: true
    - name: notReadyParts
      type: string
      description: The parts that are not ready.
      expression: |-
        optional.ofNonZeroValue(
          self.status.?conditions.orValue([]).filter(c, c.status != 'True')
            .map(c, c.type.replace('Ready', '')).join(',')
        ).orValue('<none>')
  columns:
    - {name: Ready, jsonPath: .status.ready, type: boolean}
    - {name: Status, field: shortStatus}
    - {name: Not-ready, field: notReadyParts}
