apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: helmreleases.helm.toolkit.fluxcd.io
  labels:
    statline.dev/project: flux
spec:
  fields:
    # Flux moves status.observedGeneration only when it is done, so a failure is dated by its own condition.
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Paused while suspended. Failed when the last attempt failed, even if Flux will try
        again. A wait for a dependency or the chart is Pending.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?spec.?suspend.orValue(false) ? 'Paused'
        : condition(self, 'Ready').?observedGeneration
            .optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false) ? 'Pending'
        : condition(self, 'Stalled').?status.orValue('') == 'True' ? 'Failed'
        : condition(self, 'Ready').?status.orValue('') == 'False'
          ? (condition(self, 'Ready').?reason.orValue('') in ['Progressing', 'DependencyNotReady', 'SourceNotReady']
            ? 'Pending' : 'Failed')
        : condition(self, 'Reconciling').?status.orValue('') == 'True' ? 'Pending'
        : self.status.?observedGeneration.optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false)
          ? 'Pending'
        : condition(self, 'Ready').?status.orValue('') == 'True' ? 'Ready'
        : 'Pending'
      selectable: true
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
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
