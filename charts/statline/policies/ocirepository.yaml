apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: ocirepositories.source.toolkit.fluxcd.io
  labels:
    statline.dev/project: flux
spec:
  variables:
    - {name: ready, expression: "condition(self, 'Ready')"}
    - {name: readyStatus, expression: "variables.ready.?status.orValue('')"}
    - {name: readyReason, expression: "variables.ready.?reason.orValue('')"}
    - {name: readyMessage, expression: "variables.ready.?message.orValue('')"}
    - {name: generation, expression: "self.metadata.?generation.orValue(0)"}
  rules:
    - when: self.?spec.?suspend.orValue(false)
      word: Paused
      reason: Suspended
      description: spec.suspend is set. `statline why` shows a failure that Flux had reported before.
      message: "variables.readyStatus == 'False' ? variables.readyMessage : ''"
    # Flux moves status.observedGeneration only when it is done, so a failure is dated by its own condition.
    - when: variables.ready.?observedGeneration.orValue(variables.generation) < variables.generation
      word: Pending
      reason: SpecChanged
      message: "'Flux has not reported on this spec'"
    - when: condition(self, 'Stalled').?status.orValue('') == 'True'
      word: Failed
      reason: Stalled
      description: Flux has given up, and does not try again until something changes.
      message: condition(self, 'Stalled').?message
      since: condition(self, 'Stalled').?lastTransitionTime
    - when: variables.readyStatus == 'Unknown' || variables.readyReason in ['Progressing', 'NewRevision']
      word: Pending
      reason: Fetching
      message: variables.readyMessage
      since: variables.ready.?lastTransitionTime
    - when: variables.readyStatus == 'False'
      word: Failed
      reason: FetchFailed
      description: The last attempt failed. Flux tries again, and keeps serving the artifact that it has.
      message: variables.readyMessage
      since: variables.ready.?lastTransitionTime
    - when: |-
        variables.readyStatus == 'True'
        && self.status.?observedGeneration.orValue(variables.generation) < variables.generation
      word: Pending
      reason: Finishing
      message: "'Flux is not through with this spec'"
    - {when: "variables.readyStatus == 'True'", word: Ready, reason: Ready}
    - word: Pending
      reason: NotReported
      message: "'source-controller has not reported on it'"
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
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
    - {name: Message, field: errorSummary, wide: true}
    - {name: Detail, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
