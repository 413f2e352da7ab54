apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: externalsecrets.external-secrets.io
  labels:
    statline.dev/project: external-secrets
spec:
  variables:
    - {name: ready, expression: "condition(self, 'Ready')"}
    - {name: readyStatus, expression: "variables.ready.?status.orValue('')"}
    - {name: readyReason, expression: "variables.ready.?reason.orValue('')"}
    - {name: refreshPolicy, expression: "self.?spec.?refreshPolicy.orValue('Periodic')"}
    # The CRD takes any text for the interval.
    - name: interval
      expression: |-
        self.?spec.?refreshInterval.orValue('1h').matches('^([0-9]+([.][0-9]+)?(h|m|s|ms))+$')
          ? duration(self.?spec.?refreshInterval.orValue('1h'))
          : duration('0s')
    - {name: periodic, expression: "variables.refreshPolicy == 'Periodic' && variables.interval > duration('0s')"}
    # syncedResourceVersion is the generation, a dash and a hash.
    - {name: syncedGeneration, expression: "self.status.?syncedResourceVersion.orValue('').find('^[0-9]{1,18}-')"}
  rules:
    - when: variables.readyStatus == 'False'
      word: Failed
      reason: SyncFailed
      description: The last sync failed. The ExternalSecret's Events have the provider's own error.
      message: variables.ready.?message
      since: variables.ready.?lastTransitionTime
    - when: |-
        (variables.periodic || variables.refreshPolicy == 'OnChange') && variables.syncedGeneration != ''
        && int(variables.syncedGeneration.replace('-', '')) < self.metadata.?generation.orValue(0)
      word: Pending
      reason: SpecChanged
      message: "'External Secrets has not synced this spec'"
      timeout: 10m
    - when: variables.readyReason in ['SecretMissing', 'ResourceMissing']
      word: Pending
      reason: TargetMissing
      message: "'The target does not exist, and creationPolicy Merge does not create it'"
      since: variables.ready.?lastTransitionTime
    - when: variables.readyReason in ['SecretDeleted', 'ResourceDeleted']
      word: Failed
      reason: TargetDeleted
      message: "'The provider has no data for it, so deletionPolicy Delete has removed the target'"
    - when: |-
        variables.periodic && !self.?spec.?syncWindows.hasValue()
        && self.status.?refreshTime
          .optMap(last, isPast(timestamp(last) + variables.interval + variables.interval + duration('10m')))
          .orValue(false)
      word: Failed
      reason: RefreshOverdue
      description: There has been no refresh for two intervals and ten minutes, so the controller may be down.
      message: "'It has not been refreshed since ' + self.status.refreshTime"
    - {when: "variables.readyStatus == 'True'", word: Ready, reason: Ready}
    - word: Pending
      reason: NotReported
      message: "'External Secrets has not reported on it'"
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: storeSummary
      type: string
      description: The kind and name of the store; a dash where each entry names its own.
      expression: |-
        self.?spec.?secretStoreRef.?name
          .optMap(name, self.spec.secretStoreRef.?kind.orValue('SecretStore') + '/' + name)
          .orValue('-')
  columns:
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Reason, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    - {name: Store, field: storeSummary}
    - {name: Refresh Interval, jsonPath: .spec.refreshInterval}
    - {name: Last Sync, jsonPath: .status.refreshTime, type: date}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, field: errorSummary, wide: true}
