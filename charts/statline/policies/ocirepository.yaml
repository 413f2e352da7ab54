apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: ocirepositories.source.toolkit.fluxcd.io
  labels:
    statline.dev/project: flux
spec:
  fields:
    # Flux moves status.observedGeneration only when it is done, so a failure is dated by its own condition.
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Paused while suspended. Failed when the last attempt failed, even if Flux will try
        again.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?spec.?suspend.orValue(false) ? 'Paused'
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
    - name: shortRevision
      type: string
      description: The revision that was last fetched, with its hash cut to seven characters.
      expression: |-
        self.status.?artifact.?revision.optMap(revision,
          revision.matches('[0-9a-f]{64}$') ? revision.substring(0, size(revision) - 57).replace('sha256:', '')
          : revision.matches('[0-9a-f]{40}$') ? revision.substring(0, size(revision) - 33).replace('sha1:', '')
          : revision
        ).orValue('<none>')
  columns:
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Reason, field: notReadyReason}
    - {name: Revision, field: shortRevision}
    - {name: URL, jsonPath: .spec.url}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
