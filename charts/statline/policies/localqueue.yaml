apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: localqueues.kueue.x-k8s.io
  labels:
    statline.dev/project: kueue
spec:
  fields:
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Paused while it is stopped. Failed when its ClusterQueue is missing or inactive.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?spec.?stopPolicy.orValue('None') in ['Hold', 'HoldAndDrain'] ? 'Paused'
        : condition(self, 'Active').?observedGeneration
            .optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false) ? 'Pending'
        : condition(self, 'Active').?status.orValue('') == 'True' ? 'Ready'
        : condition(self, 'Active').?status.orValue('') == 'False'
          ? {'Stopped': 'Paused', 'Terminating': 'Deleting'}[?condition(self, 'Active').?reason.orValue('')]
              .orValue('Failed')
        : 'Pending'
      selectable: true
  columns:
    - {name: Status, field: shortStatus}
    - {name: ClusterQueue, jsonPath: .spec.clusterQueue}
    - {name: Pending Workloads, jsonPath: .status.pendingWorkloads, type: integer}
    - {name: Admitted Workloads, jsonPath: .status.admittedWorkloads, type: integer}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Active")].message', wide: true}
