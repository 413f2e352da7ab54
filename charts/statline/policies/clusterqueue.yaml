apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: clusterqueues.kueue.x-k8s.io
  labels:
    statline.dev/project: kueue
spec:
  fields:
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Paused while it is stopped. Failed when it cannot admit workloads, as when a flavor is
        missing.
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
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Active")].message', wide: true}
