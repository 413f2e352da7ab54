apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: servicesets.k0rdent.mirantis.com
  labels:
    statline.dev/project: k0rdent
spec:
  fields:
    - name: servicesRatio
      type: string
      description: Services that are deployed at the wanted template and version out of those wanted.
      expression: |-
        ratio(
          size(self.?spec.?services.orValue([]).filter(wanted,
            self.status.?services.orValue([]).exists(report,
              report.name == wanted.name && report.state == 'Deployed'
                && report[?'namespace'].orValue('') == wanted[?'namespace'].orValue('')
                && report.?template.orValue('') == wanted.?template.orValue('')
                && (!has(report.version) || !has(wanted.version) || report.version == wanted.version)))),
          size(self.?spec.?services.orValue([])))
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Ready when each service is deployed at the wanted template and version. Failed when one
        has failed, or the provider is not ready. Unknown while the reports cannot be collected.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?metadata.?annotations[?'k0rdent.mirantis.com/service-set-paused'].hasValue() ? 'Paused'
        : self.status.?provider.?suspended.orValue(false) ? 'Paused'
        : has(self.status.provider) && !self.status.provider.?ready.orValue(false) ? 'Failed'
        : self.status.?services.orValue([]).exists(report, report.state == 'Failed') ? 'Failed'
        : !self.status.?deployed.orValue(false) ? 'Pending'
        : self.status.?services.orValue([]).exists(report, !(report.state in ['Deployed', 'Deleted'])) ? 'Pending'
        : !self.?spec.?services.orValue([]).all(wanted,
            self.status.?services.orValue([]).exists(report,
              report.name == wanted.name && report.state == 'Deployed'
                && report[?'namespace'].orValue('') == wanted[?'namespace'].orValue('')
                && report.?template.orValue('') == wanted.?template.orValue('')
                && (!has(report.version) || !has(wanted.version) || report.version == wanted.version)))
          ? 'Pending'
        : condition(self, 'ServiceSetStatusesCollected').?status.orValue('') == 'False' ? 'Unknown'
        : 'Ready'
      selectable: true
  columns:
    - {name: Status, field: shortStatus}
    - {name: Services, field: servicesRatio}
    - {name: Cluster, jsonPath: .spec.cluster}
    - {name: MultiClusterService, jsonPath: .spec.multiClusterService}
    - {name: Provider, jsonPath: .spec.provider.name}
    - {name: Self-management, jsonPath: .spec.provider.selfManagement, type: boolean}
