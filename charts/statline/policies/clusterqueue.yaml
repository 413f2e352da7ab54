apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: clusterqueues.kueue.x-k8s.io
  labels:
    statline.dev/project: kueue
spec:
  variables:
    - {name: active, expression: "condition(self, 'Active')"}
    - {name: isInactive, expression: "variables.active.?status.orValue('') == 'False'"}
    - {name: reason, expression: "variables.active.?reason.orValue('')"}
    - name: isBehind
      expression: |-
        variables.active.?observedGeneration.optMap(seen, seen < self.metadata.?generation.orValue(0)).orValue(false)
  rules:
    - {when: "variables.reason == 'Terminating'", word: Deleting, reason: Deleting}
    # Of several causes Kueue gives the first as the reason, and Stopped is first. The message lists them all.
    - when: |-
        variables.isInactive && !variables.isBehind
        && (variables.reason != 'Stopped' || variables.active.?message.orValue('').contains(', '))
      word: Failed
      reason: Inactive
      description: It cannot admit workloads, as when a flavor or an admission check is missing.
      message: variables.active.?message
    - when: self.?spec.?stopPolicy.orValue('None') != 'None' || variables.reason == 'Stopped' && !variables.isBehind
      word: Paused
      reason: Stopped
    - when: variables.isBehind
      word: Pending
      reason: SpecChanged
      description: Kueue has not reported on this generation.
      timeout: 10m
    - when: variables.active.?status.orValue('') == 'True'
      word: Ready
      reason: Active
    - word: Pending
      reason: NotReported
      description: Kueue has not reported on it.
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: quotaUsage
      type: string
      description: >-
        What admitted workloads use of each resource's nominal quota, over all flavors. Above 100% the queue borrows
        from its cohort.
      expression: |-
        optional.of({
          'quotas': self.?spec.?resourceGroups.orValue([])
            .map(group, group.flavors.map(flavor, flavor.resources)).flatten(2),
          'uses': self.status.?flavorsUsage.orValue([]).map(flavor, flavor.resources).flatten()
        }).optMap(all, size(all.quotas) == 0 ? '<none>' : all.quotas.map(quota, quota.name).distinct()
          .map(name, {
            'name': name,
            'quota': all.quotas.map(quota, quota.name == name, quantity(quota.nominalQuota)).sum(),
            'used': (all.uses.map(use, use.name == name, quantity(use.?total.orValue(0))) + [quantity(0)]).sum()
          })
          .map(total, total.name + ' ' + (
            total.quota.sign() > 0 ? percent(total.used, total.quota)
            : total.used.sign() > 0 ? 'borrowed'
            : '0%'))
          .join(', '))
  columns:
    - {name: Status, field: shortStatus}
    - {name: Cohort}
    - {name: Pending Workloads, jsonPath: .status.pendingWorkloads, type: integer}
    - {name: Admitted Workloads, jsonPath: .status.admittedWorkloads, type: integer}
    - {name: Usage, field: quotaUsage}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, field: errorSummary, wide: true}
