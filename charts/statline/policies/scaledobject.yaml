apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: scaledobjects.keda.sh
  labels:
    statline.dev/project: keda
spec:
  fields:
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Ready whether or not a trigger is active. Failed when any trigger fails, or the
        fallback is in use.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : condition(self, 'Paused').?status.orValue('') == 'True' ? 'Paused'
        : self.?metadata.?annotations[?'autoscaling.keda.sh/paused-replicas'].hasValue() ? 'Paused'
        : self.?metadata.?annotations[?'autoscaling.keda.sh/paused'].orValue('') == 'true' ? 'Paused'
        : condition(self, 'Ready').?status.orValue('') == 'False' ? 'Failed'
        : condition(self, 'Ready').?reason.orValue('') == 'PartialTriggerError' ? 'Failed'
        : condition(self, 'Fallback').?status.orValue('') == 'True' ? 'Failed'
        : condition(self, 'Ready').?status.orValue('') == 'True' ? 'Ready'
        : 'Pending'
      selectable: true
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
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
