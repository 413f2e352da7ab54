apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: applications.argoproj.io
  labels:
    statline.dev/project: argo-cd
spec:
  writeTo: Object
  # The application controller is a StatefulSet, or with dynamic sharding a Deployment. An old `reconciledAt` does not
  # prove an outage, since polling may be turned off.
  related:
    - name: statefulSets
      resource: statefulsets.apps
      allNamespaces: true
      match:
        self: self.status.?controllerNamespace.or(self.metadata.?namespace).orValue('')
        other: |-
          other.metadata.?labels[?'app.kubernetes.io/component'].orValue('') == 'application-controller'
          && other.metadata.?labels[?'app.kubernetes.io/part-of'].orValue('') == 'argocd' ? other.metadata.namespace : ''
    - name: deployments
      resource: deployments.apps
      allNamespaces: true
      match:
        self: self.status.?controllerNamespace.or(self.metadata.?namespace).orValue('')
        other: |-
          other.metadata.?labels[?'app.kubernetes.io/component'].orValue('') == 'application-controller'
          && other.metadata.?labels[?'app.kubernetes.io/part-of'].orValue('') == 'argocd' ? other.metadata.namespace : ''
  variables:
    - {name: health, expression: "self.status.?health.?status.orValue('')"}
    - {name: sync, expression: "self.status.?sync.?status.orValue('')"}
    - {name: operation, expression: "self.status.?operationState"}
    - {name: phase, expression: "variables.operation.?phase.orValue('')"}
    - {name: operationMessage, expression: "variables.operation.?message.orValue('')"}
    - {name: errors, expression: "self.status.?conditions.orValue([]).filter(c, c.type.endsWith('Error'))"}
    - {name: comparedTo, expression: "self.status.?sync.?comparedTo"}
    # The sources of the spec, and those that Argo CD last compared. It drops empty values from the second, so they
    # are compared by the fields that are usually edited, and not as a whole.
    - name: sources
      expression: |-
        [self.?spec, variables.comparedTo].map(holder,
          (holder.?sources[?0].hasValue() ? holder.value().sources : holder.?source.optMap(one, [one]).orValue([]))
            .filter(source, source.?repoURL.orValue('') != '')
            .map(source, [
              source.repoURL, source.?targetRevision.orValue(''), source.?path.orValue(''), source.?chart.orValue(''),
              source.?helm.?values.orValue(''), source.?helm.?valueFiles.orValue([]),
              source.?helm.?parameters.orValue([]).map(p, p.?name.orValue('') + '=' + p.?value.orValue('')),
              source.?kustomize.?images.orValue([])
            ]))
    - name: destinations
      expression: |-
        [self.?spec, variables.comparedTo].map(holder,
          holder.?destination.optMap(to, to.?namespace.orValue('')).orValue(''))
    # Hooks count in neither the sync status nor the health.
    - name: hookFailed
      expression: |-
        variables.operation.?syncResult.optMap(result,
          result.?revisions.orValue([result.?revision.orValue('')])
            == self.status.?sync.?revisions.orValue([self.status.?sync.?revision.orValue('')])
          && result.?resources.orValue([]).exists(r, has(r.hookType) && r.?hookPhase.orValue('') in ['Failed', 'Error'])
        ).orValue(false)
    - name: selfHeals
      expression: |-
        self.?spec.?syncPolicy.?automated
          .optMap(automated, automated.?enabled.orValue(true) && automated.?selfHeal.orValue(false)).orValue(false)
    - name: onlyPruningIsLeft
      expression: |-
        !self.?spec.?syncPolicy.?automated.?prune.orValue(false) && has(self.status.resources)
        && self.status.resources.all(r, r.?status.orValue('') != 'OutOfSync' || r.?requiresPruning.orValue(false))
    - name: readyControllers
      expression: |-
        ('statefulSets' in missingKinds ? [] : statefulSets.map(one, one.status.?readyReplicas.orValue(0)))
        + ('deployments' in missingKinds ? [] : deployments.map(one, one.status.?readyReplicas.orValue(0)))
  rules:
    - when: |-
        self.metadata.?annotations[?'argocd.argoproj.io/skip-reconcile'].orValue('').lowerAscii() in ['true', 't', '1']
      word: Paused
      reason: ReconcileSkipped
      description: The skip-reconcile annotation is set. `statline why` shows an error that Argo CD had reported before.
      message: variables.errors[?0].?message
    - when: size(variables.errors) > 0
      word: Failed
      reason: ErrorCondition
      description: Argo CD reports an error, as when it cannot read the repository or the spec is invalid.
      message: variables.errors.map(c, c.?message.orValue(c.type)).join('; ')
      since: variables.errors[0].?lastTransitionTime
    - when: variables.phase in ['Failed', 'Error'] && (variables.sync != 'Synced' || variables.hookFailed)
      word: Failed
      reason: SyncFailed
      description: The last sync failed, and either left it out of sync or failed in a hook of this revision.
      message: variables.operationMessage
      since: variables.operation.?finishedAt
    # From 3.0, Argo CD keeps the health of each resource in the Application only if it is told to.
    - when: variables.health == 'Degraded'
      word: Failed
      reason: Degraded
      message: |-
        self.status.?resources.orValue([]).filter(r, r.?health.?status.orValue('') == 'Degraded')[?0]
          .optMap(r, r.?kind.orValue('') + ' ' + r.?name.orValue('') + ': ' + r.health.?message.orValue('Degraded'))
          .or(self.status.health.?message)
          .orValue('A resource is Degraded; `argocd app get` names it')
      since: self.status.health.?lastTransitionTime
    - when: variables.phase == 'Running' && variables.operation.?retryCount.orValue(0) > 0
      word: Failed
      reason: Retrying
      description: A sync has failed, and Argo CD is trying it again.
      message: variables.operationMessage
    - when: variables.phase == 'Running' && variables.operationMessage.matches('sync window|pruning confirmation')
      word: Pending
      reason: SyncHeld
      description: The sync waits for a sync window, or for someone to confirm its pruning.
      message: variables.operationMessage
      timeout: never
    - when: variables.phase in ['Running', 'Terminating']
      word: Pending
      reason: Syncing
      message: variables.operationMessage
      since: variables.operation.?startedAt
      timeout: 1h
    - when: |-
        size(variables.sources[0]) > 0 && size(variables.sources[1]) > 0 && variables.sources[0] != variables.sources[1]
        || variables.destinations[1] != '' && variables.destinations[0] != variables.destinations[1]
      word: Pending
      reason: SpecChanged
      message: "'Argo CD has not compared this spec'"
    - when: variables.health == 'Suspended'
      word: Paused
      reason: Suspended
      description: One of its resources is suspended or paused.
    - when: variables.health == 'Progressing'
      word: Pending
      reason: Progressing
      message: "'A resource has not become healthy'"
      since: self.status.health.?lastTransitionTime
      timeout: 1h
    - when: |-
        (variables.sync == 'OutOfSync' || variables.health == 'Missing')
        && (!variables.selfHeals || variables.onlyPruningIsLeft)
      word: Pending
      reason: WaitingForSync
      description: It is out of sync, and its sync policy may leave that to a person.
      timeout: never
    - when: variables.sync == 'OutOfSync' || variables.health == 'Missing'
      word: Pending
      reason: OutOfSync
      description: It should heal itself. The timeout is long, since a sync window of its project may hold it back.
      message: "'Automated sync has not brought it into sync'"
      timeout: 24h
    - when: |-
        variables.health == 'Healthy' && size(variables.readyControllers) > 0
        && variables.readyControllers.all(count, count == 0)
      word: Unknown
      reason: ControllerDown
      description: Argo CD's application controller has no ready Pod, so its last report may be out of date.
    - {when: "variables.health == 'Healthy' && variables.sync != 'Unknown'", word: Ready, reason: Ready}
    - when: variables.health != ''
      word: Unknown
      reason: StateUnknown
      description: Argo CD does not know its health or its sync status.
    - word: Pending
      reason: NotReported
      message: "'Argo CD has not reported on it'"
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: shortRevision
      type: string
      description: The revision of each source that it is compared with. A hash is cut to seven characters.
      expression: |-
        self.status.?sync.?revisions.orValue([self.status.?sync.?revision.orValue('<none>')])
          .map(revision,
            revision.matches('^(sha256:)?([0-9a-f]{40}|[0-9a-f]{64})$')
              ? revision.replace('sha256:', '').substring(0, 7)
              : revision)
          .join(',')
  columns:
    - {name: Status, field: shortStatus}
    - {name: Sync Status, jsonPath: .status.sync.status}
    - {name: Health Status, jsonPath: .status.health.status}
    - {name: Version, field: shortRevision}
    - {name: Last Sync, jsonPath: .status.operationState.finishedAt, type: date}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, field: errorSummary, wide: true}
    - {name: Detail, jsonPath: '.status.conditions[0].message', wide: true}
