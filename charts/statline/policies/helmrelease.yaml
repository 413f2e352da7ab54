apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: helmreleases.helm.toolkit.fluxcd.io
  labels:
    statline.dev/project: flux
spec:
  variables:
    - {name: ready, expression: "condition(self, 'Ready')"}
    - {name: readyStatus, expression: "variables.ready.?status.orValue('')"}
    - {name: readyReason, expression: "variables.ready.?reason.orValue('')"}
    - {name: readyMessage, expression: "variables.ready.?message.orValue('')"}
    - {name: generation, expression: "self.metadata.?generation.orValue(0)"}
    - {name: reconciling, expression: "condition(self, 'Reconciling')"}
    # The failed action of this spec. After a rollback, Ready says only that the rollback succeeded.
    - name: failedAction
      expression: |-
        self.status.?conditions.orValue([]).filter(c,
          c.type in ['Released', 'TestSuccess'] && c.status == 'False'
          && c.?observedGeneration.orValue(variables.generation) >= variables.generation)[?0]
    - name: cause
      expression: |-
        variables.readyReason.matches('^(Rollback|Uninstall)') && variables.failedAction.hasValue()
          ? variables.failedAction.?message.orValue('') + '; ' + variables.readyMessage
          : variables.readyMessage
    # SourceNotReady is also the reason when the chart has failed. The message then ends in the chart's own.
    - name: waitsForChart
      expression: |-
        variables.readyReason == 'SourceNotReady'
          ? !variables.readyMessage.contains(' is not ready: ')
            || variables.readyMessage.matches('has not been reconciled|not have an artifact|no artifact available')
            || variables.readyMessage.matches('building artifact|reconciliation in progress')
          : variables.readyReason == 'ArtifactFailed'
            && (variables.readyMessage.contains('artifact not found')
              || self.?spec.?chart.hasValue() && variables.readyMessage.matches('HelmChart.* not found$'))
    # After an edit, Flux quotes the HelmChart's old failure under the new generation, until it looks again.
    - name: quotesAnEarlierChart
      expression: |-
        variables.readyReason == 'SourceNotReady' && self.?spec.?chart.?spec.optMap(wanted,
          variables.readyMessage.contains("' chart with version matching '")
            ? wanted.?version.orValue('') != ''
              && !variables.readyMessage.contains("matching '" + wanted.version + "'")
            : variables.readyMessage.matches('failed to get source: .*" not found$')
              && wanted.?sourceRef.?name.optMap(name, !variables.readyMessage.contains('"' + name + '"')).orValue(false)
        ).orValue(false)
    - name: actionTimeout
      expression: |-
        [self.?spec.?timeout, self.?spec.?install.?timeout, self.?spec.?upgrade.?timeout, self.?spec.?test.?timeout]
          .map(timeout, duration(timeout.orValue('5m'))).max()
  rules:
    - when: self.?spec.?suspend.orValue(false)
      word: Paused
      reason: Suspended
      description: spec.suspend is set. `statline why` shows a failure that Flux had reported before.
      message: "variables.readyStatus == 'False' ? variables.cause : ''"
    # Flux moves status.observedGeneration only when it is done, so a failure is dated by its own condition.
    - when: |-
        variables.ready.?observedGeneration.orValue(variables.generation) < variables.generation
        || variables.generation > 1 && variables.quotesAnEarlierChart
      word: Pending
      reason: SpecChanged
      message: "'Flux has not reported on this spec'"
    - when: condition(self, 'Stalled').?status.orValue('') == 'True'
      word: Failed
      reason: Stalled
      description: Flux has given up, and does not try again until something changes.
      message: |-
        variables.readyStatus == 'False' && variables.cause != ''
          ? variables.cause
          : condition(self, 'Stalled').?message.orValue('')
      since: condition(self, 'Stalled').?lastTransitionTime
    - when: variables.readyStatus == 'False' && variables.readyReason == 'DependencyNotReady'
      word: Pending
      reason: WaitingForDependency
      message: variables.readyMessage
      since: variables.ready.?lastTransitionTime
    - when: variables.readyStatus == 'False' && variables.waitsForChart
      word: Pending
      reason: WaitingForChart
      message: variables.readyMessage
      since: variables.ready.?lastTransitionTime
    - when: variables.readyStatus == 'False' && variables.readyReason in ['SourceNotReady', 'ArtifactFailed']
      word: Failed
      reason: ChartFailed
      description: The chart or its source is missing, or cannot be fetched.
      message: variables.readyMessage
      since: variables.ready.?lastTransitionTime
    - when: variables.readyStatus == 'False' && !(variables.readyReason in ['Progressing', 'HealthCheckCanceled'])
      word: Failed
      reason: ReleaseFailed
      description: The last attempt failed, even if it was rolled back or Flux will try again.
      message: variables.cause
      since: variables.ready.?lastTransitionTime
    # Flux clears the counts when the spec, the chart or the values change.
    - when: |-
        variables.readyStatus == 'Unknown' && variables.failedAction.hasValue()
        && self.status.?lastAttemptedGeneration.orValue(variables.generation) >= variables.generation
        && [self.status.?failures, self.status.?installFailures, self.status.?upgradeFailures]
          .exists(count, count.orValue(0) > 0)
      word: Failed
      reason: Retrying
      description: Flux is trying again what has already failed.
      message: variables.failedAction.?message
      since: variables.failedAction.?lastTransitionTime
    - when: |-
        variables.readyStatus == 'Unknown' && variables.actionTimeout > duration('25m')
        && variables.ready.?lastTransitionTime
          .optMap(start, !isPast(timestamp(start) + variables.actionTimeout + duration('5m'))).orValue(false)
      word: Pending
      reason: LongAction
      description: Helm is at work, within the long timeout that the spec gives it.
      message: variables.readyMessage
      timeout: never
    - when: variables.readyStatus in ['Unknown', 'False']
      word: Pending
      reason: Releasing
      description: Helm is at work, or a newer revision has cancelled its health check.
      message: variables.readyMessage
      since: variables.ready.?lastTransitionTime
    - when: |-
        variables.readyStatus == 'True'
        && self.status.?observedGeneration.orValue(variables.generation) < variables.generation
      word: Pending
      reason: Finishing
      message: "'Flux is not through with this spec'"
    # Each interval starts with a moment of Reconciling, in which Ready stays True. That alone is no work.
    - when: |-
        variables.reconciling.?status.orValue('') == 'True'
        && (variables.readyStatus != 'True'
          || variables.reconciling.?reason.orValue('') != 'Progressing'
          || variables.reconciling.?message.orValue('').startsWith('Running ')
          || variables.reconciling.?lastTransitionTime
            .optMap(start, isPast(timestamp(start) + duration('10m'))).orValue(false))
      word: Pending
      reason: Reconciling
      message: variables.reconciling.?message
      since: variables.reconciling.?lastTransitionTime
    - {when: "variables.readyStatus == 'True'", word: Ready, reason: Ready}
    - word: Pending
      reason: NotReported
      message: "'helm-controller has not reported on it'"
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: releasedChart
      type: string
      description: The chart and version of the latest release; <none> before the first.
      expression: |-
        self.?status.?history[?0].optMap(release, release.chartName + '@' + release.chartVersion).orValue('<none>')
  columns:
    - {name: Ready}
    - {name: Status, field: shortStatus}
    - {name: Chart, field: releasedChart}
    - {name: Reason, jsonPath: '.status.conditions[?(@.type=="Ready")].reason', wide: true}
    - {name: Message, field: errorSummary, wide: true}
    - {name: Detail, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
