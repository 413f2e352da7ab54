apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: helmrepositories.source.toolkit.fluxcd.io
  labels:
    statline.dev/project: flux
spec:
  fields:
    # Flux moves status.observedGeneration only when it is done, so a failure is dated by its own condition.
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Paused while suspended. Failed when the last attempt failed, even if Flux will try
        again. One of the type oci is Ready, since Flux does not check it.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?spec.?suspend.orValue(false) ? 'Paused'
        : self.?spec.?type.orValue('') == 'oci' && !condition(self, 'Ready').hasValue() ? 'Ready'
        : condition(self, 'Ready').?observedGeneration
            .optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false) ? 'Pending'
        : condition(self, 'Stalled').?status.orValue('') == 'True' ? 'Failed'
        : condition(self, 'Ready').?status.orValue('') == 'False'
          ? (condition(self, 'Ready').?reason.orValue('') in ['Progressing']
            ? 'Pending' : 'Failed')
        : condition(self, 'Reconciling').?status.orValue('') == 'True' ? 'Pending'
        : self.status.?observedGeneration.optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false)
          ? 'Pending'
        : condition(self, 'Ready').?status.orValue('') == 'True' ? 'Ready'
        : 'Pending'
      selectable: true
    - name: notReadyReason
      type: string
      description: The reason of the Ready condition; a dash while that is True.
      expression: |-
        condition(self, 'Ready').?status.orValue('') == 'True' ? '-' : condition(self, 'Ready').?reason.orValue('-')
  columns:
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Reason, field: notReadyReason}
    - {name: URL, jsonPath: .spec.url}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
