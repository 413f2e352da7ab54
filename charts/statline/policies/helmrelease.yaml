apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: helmreleases.helm.toolkit.fluxcd.io
spec:
  fields:
    - name: shortStatus
      type: string
      description: "The state in one word: Ready, Pending, Failed, Paused, Deleting or Unknown."
      expression: shortStatus(self)
      selectable: true
    - name: releasedChart
      type: string
      description: The chart and version of the latest release; <none> before the first.
      expression: >-
        self.?status.?history[?0].optMap(release, release.chartName + '@' + release.chartVersion).orValue('<none>')
  columns:
    - {name: Ready}
    - {name: Status, field: shortStatus}
    - {name: Chart, field: releasedChart}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
