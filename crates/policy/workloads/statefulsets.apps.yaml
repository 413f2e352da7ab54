apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: statefulsets.apps
spec:
  variables:
    - {name: wanted, expression: "self.?spec.?replicas.orValue(1)"}
    - {name: ready, expression: "self.status.?readyReplicas.orValue(0)"}
    - {name: updated, expression: "self.status.?updatedReplicas.orValue(0)"}
    - name: toUpdate
      expression: |-
        self.?spec.?updateStrategy.?type.orValue('') == 'OnDelete' ? 0
          : variables.wanted - self.?spec.?updateStrategy.?rollingUpdate.?partition.orValue(0)
  rules:
    - when: self.status.?observedGeneration.orValue(0) < self.metadata.?generation.orValue(0)
      word: Pending
      reason: SpecChanged
      description: The controller has not reported on this generation.
      timeout: 10m
    - when: variables.ready >= variables.wanted && variables.updated >= variables.toUpdate
      word: Ready
      reason: Ready
    - word: Pending
      reason: RollingOut
      description: Pods are being started or replaced, one after another.
      message: "'Pods: %d wanted, %d updated, %d ready'.format([variables.wanted, variables.updated, variables.ready])"
      timeout: 1h
  fields:
    - {name: readyRatio, type: string, expression: "ratio(variables.ready, variables.wanted)"}
  columns:
    - {name: Ready, field: readyRatio}
    - {name: Status, field: shortStatus}
    - {name: Message, field: errorSummary, wide: true}
