apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: kustomizations.kustomize.toolkit.fluxcd.io
  labels:
    statline.dev/project: flux
spec:
  variables:
    - {name: ready, expression: "condition(self, 'Ready')"}
    - {name: readyStatus, expression: "variables.ready.?status.orValue('')"}
    - {name: readyReason, expression: "variables.ready.?reason.orValue('')"}
    - {name: readyMessage, expression: "variables.ready.?message.orValue('')"}
    - {name: generation, expression: "self.metadata.?generation.orValue(0)"}
    - {name: step, expression: "condition(self, 'Reconciling').?message.orValue('')"}
    - {name: interval, expression: "duration(self.?spec.?interval.orValue('1h'))"}
    - {name: observed, expression: "self.status.?observedGeneration.orValue(variables.generation)"}
    # Every pass turns Ready to Unknown. Only the history, which Flux has from 2.7, tells how the last one ended.
    - {name: lastPass, expression: "self.status.?history[?0]"}
    - {name: lastResult, expression: "variables.lastPass.?lastReconciledStatus.orValue('')"}
    - name: sameRevision
      expression: |-
        variables.lastPass.?metadata.?revision.or(self.status.?lastAttemptedRevision).optMap(revision,
          variables.step.contains(' for revision ')
            ? variables.step.contains(' for revision ' + revision + ' ')
            : revision == self.status.?lastAttemptedRevision.orValue(revision)
        ).orValue(true)
    # The time from the end of the last pass to the start of this one.
    - name: gap
      expression: |-
        variables.lastPass.?lastReconciled.optFlatMap(end,
          variables.ready.?lastTransitionTime.optMap(start, timestamp(start) - timestamp(end)))
    # A pass that starts before its retry is due, on a spec that has never succeeded, was started by an edit.
    - name: justEdited
      expression: |-
        variables.generation > 1 && variables.observed < variables.generation
        && variables.gap.optMap(gap,
          gap + duration('2s') < self.?spec.?retryInterval.optMap(text, duration(text)).orValue(variables.interval)
        ).orValue(false)
    - {name: passTimeout, expression: "self.?spec.?timeout.optMap(text, duration(text)).orValue(variables.interval)"}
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
    - when: variables.readyStatus == 'False' && variables.readyReason == 'DependencyNotReady'
      word: Pending
      reason: WaitingForDependency
      message: variables.readyMessage
      since: variables.ready.?lastTransitionTime
    - when: variables.readyReason == 'ArtifactFailed' && variables.readyMessage.contains('artifact not found')
      word: Pending
      reason: WaitingForSource
      message: variables.readyMessage
      since: variables.ready.?lastTransitionTime
    - when: variables.readyStatus == 'False' && !(variables.readyReason in ['Progressing', 'HealthCheckCanceled'])
      word: Failed
      reason: ReconciliationFailed
      description: The last attempt to fetch, build, apply or check it failed, even if Flux will try again.
      message: variables.readyMessage
      since: variables.ready.?lastTransitionTime
    - when: |-
        variables.readyStatus == 'Unknown' && !(variables.lastResult in ['', 'ReconciliationSucceeded'])
        && variables.sameRevision && !variables.justEdited
      word: Failed
      reason: Retrying
      description: Flux is trying again a revision that has already failed.
      message: "'The last attempt ended in ' + variables.lastResult + ', and Flux is trying again'"
      since: variables.lastPass.?firstReconciled
    # A failed build leaves no history, so a success counts only for the pass that follows it in time.
    # The reason is the same as between passes, so that the object keeps its series in the metrics.
    - when: |-
        variables.readyStatus == 'Unknown' && variables.lastResult == 'ReconciliationSucceeded'
        && variables.observed >= variables.generation && variables.sameRevision
        && self.status.?lastAttemptedRevision.orValue('') == self.status.?lastAppliedRevision.orValue('')
        && variables.gap.optMap(gap, gap.getSeconds() <= variables.interval.getSeconds() * 11 / 10 + 10).orValue(true)
        && variables.ready.?lastTransitionTime
          .optMap(start, !isPast(timestamp(start) + duration('2m'))).orValue(false)
      word: Ready
      reason: Ready
      description: Flux is in the first two minutes of a routine pass over a revision that it has applied.
    - when: |-
        variables.readyStatus == 'Unknown' && variables.passTimeout > duration('25m')
        && variables.step.startsWith('Running health checks')
        && variables.ready.?lastTransitionTime
          .optMap(start, !isPast(timestamp(start) + variables.passTimeout + duration('5m'))).orValue(false)
      word: Pending
      reason: LongHealthCheck
      description: Flux waits for the health checks, within the long timeout that the spec gives them.
      message: variables.step
      timeout: never
    - when: variables.readyStatus in ['Unknown', 'False']
      word: Pending
      reason: Applying
      message: "variables.step != '' ? variables.step : variables.readyMessage"
      since: variables.ready.?lastTransitionTime
    - when: variables.readyStatus == 'True' && variables.observed < variables.generation
      word: Pending
      reason: Finishing
      message: "'Flux is not through with this spec'"
    - when: |-
        variables.readyStatus == 'True' && self.?spec.?interval.hasValue() && variables.interval > duration('0s')
        && variables.lastPass.?lastReconciled
          .optMap(end, isPast(timestamp(end) + variables.interval + variables.interval + duration('1h'))).orValue(false)
      word: Failed
      reason: Overdue
      description: Flux has made no pass for two intervals and an hour, so its controller may be down.
      message: "'Flux has not reconciled it since ' + variables.lastPass.value().lastReconciled"
    - {when: "variables.readyStatus == 'True'", word: Ready, reason: Ready}
    - word: Pending
      reason: NotReported
      message: "'kustomize-controller has not reported on it'"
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
      description: The revision that was last applied, with its hash cut to seven characters.
      expression: |-
        self.status.?lastAppliedRevision.optMap(revision,
          revision.matches('[0-9a-f]{64}$') ? revision.substring(0, size(revision) - 57).replace('sha256:', '')
          : revision.matches('[0-9a-f]{40}$') ? revision.substring(0, size(revision) - 33).replace('sha1:', '')
          : revision
        ).orValue('<none>')
  columns:
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Reason, field: notReadyReason}
    - {name: Revision, field: shortRevision}
    - {name: Source, jsonPath: .spec.sourceRef.name, wide: true}
    - {name: Path, jsonPath: .spec.path, wide: true}
    - {name: Message, field: errorSummary, wide: true}
    - {name: Detail, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
