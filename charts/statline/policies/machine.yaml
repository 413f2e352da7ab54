apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: machines.cluster.x-k8s.io
  labels:
    statline.dev/project: cluster-api
spec:
  fields:
    # Up to v1beta1 a failure has a reason, a message or the severity Error. From v1beta2 a machine that starts looks
    # like one that broke, so only time tells them apart.
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Pending until its node is healthy. Failed when it fails a health check, or its node has
        not been healthy for 10 minutes.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.status.?phase.orValue('') in ['Deleting', 'Deleted'] ? 'Deleting'
        : self.?metadata.?annotations[?'cluster.x-k8s.io/paused'].hasValue()
          || condition(self, 'Paused').?status.orValue('') == 'True' ? 'Paused'
        : self.status.?phase.orValue('') == 'Failed'
          || has(self.status.failureReason) || has(self.status.failureMessage) ? 'Failed'
        : condition(self, 'Ready').?severity.orValue('') == 'Error'
          || condition(self, 'Ready').?reason.orValue('').endsWith('Failed') ? 'Failed'
        : condition(self, 'HealthCheckSucceeded').?status.orValue('') == 'False' ? 'Failed'
        : self.status.?phase.orValue('') == 'Unknown' ? 'Unknown'
        : self.status.?phase.orValue('') != 'Running' ? 'Pending'
        : self.status.?conditions.orValue([]).exists(c, c.type in ['Ready', 'NodeHealthy'] && c.status != 'True'
            && isPast(timestamp(c.?lastTransitionTime.orValue('1970-01-01T00:00:00Z')) + duration('10m')))
          ? 'Failed'
        : self.status.?conditions.orValue([]).exists(c, c.type in ['Ready', 'NodeHealthy'] && c.status != 'True')
          ? 'Pending'
        : 'Ready'
      selectable: true
  columns:
    - {name: Cluster, jsonPath: .spec.clusterName}
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Up-to-date, jsonPath: '.status.conditions[?(@.type=="UpToDate")].status'}
    - {name: Node Name, jsonPath: .status.nodeRef.name}
    - {name: Failure domain, jsonPath: .spec.failureDomain}
    - {name: Phase, jsonPath: .status.phase}
    - {name: Version, jsonPath: .spec.version}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
