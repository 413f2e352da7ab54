apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: daemonsets.apps
spec:
  variables:
    - {name: wanted, expression: "self.status.?desiredNumberScheduled.orValue(0)"}
    - {name: available, expression: "self.status.?numberAvailable.orValue(0)"}
    - {name: updated, expression: "self.status.?updatedNumberScheduled.orValue(0)"}
  rules:
    - when: self.status.?observedGeneration.orValue(0) < self.metadata.?generation.orValue(0)
      word: Pending
      reason: SpecChanged
      description: The controller has not reported on this generation.
      timeout: 10m
    - when: |-
        variables.available >= variables.wanted
        && (variables.updated >= variables.wanted || self.?spec.?updateStrategy.?type.orValue('') == 'OnDelete')
      word: Ready
      reason: Available
    - word: Pending
      reason: RollingOut
      description: Pods are being started or replaced, node by node.
      message: |-
        'Pods: %d wanted, %d updated, %d available'.format([variables.wanted, variables.updated, variables.available])
      timeout: 1h
  fields:
    - {name: readyRatio, type: string, expression: "ratio(variables.available, variables.wanted)"}
  columns:
    - {name: Ready, field: readyRatio}
    - {name: Status, field: shortStatus}
    - {name: Message, field: errorSummary, wide: true}
