apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: servicesets.k0rdent.mirantis.com
  labels:
    statline.dev/project: k0rdent
spec:
  # The CRD refuses a status that lacks a field of kcm's.
  waitForStatus: true
  variables:
    - {name: wanted, expression: "self.?spec.?services.orValue([])"}
    - {name: reports, expression: "self.status.?services.orValue([])"}
    - name: missing
      expression: |-
        variables.wanted.filter(wanted, !variables.reports.exists(report,
          report.name == wanted.name && report.state == 'Deployed'
            && report[?'namespace'].orValue('') == wanted[?'namespace'].orValue('')
            && report.?template.orValue('') == wanted.?template.orValue('')
            && (!has(report.version) || !has(wanted.version) || report.version == wanted.version)))
    - {name: failed, expression: "variables.reports.filter(report, report.state == 'Failed')"}
    - {name: busy, expression: "variables.reports.filter(report, !(report.state in ['Deployed', 'Deleted']))"}
    - {name: profile, expression: "condition(self, 'ServiceSetProfile')"}
    - {name: collected, expression: "condition(self, 'ServiceSetStatusesCollected')"}
    - name: current
      expression: |-
        variables.profile.?observedGeneration.optMap(seen, seen >= self.metadata.?generation.orValue(0)).orValue(true)
    # From kcm v1.12, a report has the health of the service's Pods.
    - name: unhealthy
      expression: |-
        variables.busy.map(report,
          report.?conditions.orValue([]).filter(c, c.status == 'False' && c.?message.orValue('') != '')
            .map(c, report.name + ': ' + c.message)).flatten()
    - name: incompleteSince
      expression: |-
        condition(self, 'ServicesInReadyState')
          .optFlatMap(c, c.status == 'False' ? c.?lastTransitionTime : optional.none())
    # kcm rewrites the time of an unhealthy service on every pass.
    - name: busySince
      expression: |-
        size(variables.unhealthy) > 0
          ? variables.incompleteSince
          : variables.busy.filter(report, has(report.lastStateTransitionTime))
              .map(report, report.lastStateTransitionTime).sort().last()
  rules:
    - when: variables.current && variables.profile.?reason.orValue('').endsWith('BuildFailed')
      word: Failed
      reason: ProfileFailed
      description: kcm cannot build Sveltos's Profile from it.
      message: variables.profile.?message.or(variables.profile.?reason)
      since: variables.profile.?lastTransitionTime
    - when: variables.current && size(variables.failed) > 0
      word: Failed
      reason: ServiceFailed
      message: |-
        variables.failed[0].name + ': ' + variables.failed[0].?failureMessage
          .optMap(text, text.replace(text.find(r'^release \S+ failed, and has been [^:]+: '), ''))
          .orValue('it failed to deploy')
    - {when: "self.status.?provider.?suspended.orValue(false)", word: Paused, reason: ProviderSuspended}
    - when: has(self.status.provider) && !self.status.provider.?ready.orValue(false)
      word: Failed
      reason: ProviderNotReady
      description: Nothing acts on it while its StateManagementProvider is not ready.
      message: "'The StateManagementProvider ' + self.?spec.?provider.?name.orValue('of this set') + ' is not ready.'"
    - when: self.metadata.?annotations[?'k0rdent.mirantis.com/service-set-paused'].hasValue()
      word: Paused
      reason: Paused
    - when: "!has(self.status.provider) && !self.status.?deployed.orValue(false) && size(variables.reports) == 0"
      word: Pending
      reason: NotReported
      description: Its controller has not reported on it.
      message: "'No provider has reported on it.'"
      since: self.metadata.?creationTimestamp
    - when: variables.profile.?status.orValue('') == 'False' && variables.current
      word: Pending
      reason: ProfileNotReady
      description: kcm has not written Sveltos's Profile.
      message: "'kcm cannot write the Profile. The cluster may not exist yet, or Sveltos may refuse the Profile.'"
      since: variables.profile.?lastTransitionTime
    # The services of a new cluster also wait for its machines, so these have two hours.
    - when: "!variables.current"
      word: Pending
      reason: NotObserved
      description: Its controller has not reported on the latest spec.
      message: "'kcm has not reported on the latest spec.'"
      timeout: 2h
    - when: size(variables.missing) > 0 || size(variables.busy) > 0
      word: Pending
      reason: Deploying
      description: A service is not reported as deployed at the wanted template and version.
      message: |-
        variables.unhealthy[?0].orValue('Not deployed as wanted: '
          + (variables.missing + variables.busy).map(service, service.name).distinct().join(', '))
      since: variables.busySince
      timeout: 2h
    # kcm can leave deployed false on a set with no services.
    - when: size(variables.wanted) > 0 && !self.status.?deployed.orValue(false)
      word: Pending
      reason: NoCluster
      description: Its Profile matches no cluster.
      message: "'Sveltos has not matched the Profile with a cluster.'"
      timeout: 2h
    - when: variables.collected.?status.orValue('') == 'False' && size(variables.wanted) > 0
      word: Unknown
      reason: NotCollected
      description: Its reports are old.
      message: "'kcm cannot collect the reports, so they are old.'"
      since: variables.collected.?lastTransitionTime
    - word: Ready
      reason: Deployed
      description: kcm reports each service as deployed. That can run ahead of the cluster.
  fields:
    - name: servicesRatio
      type: string
      description: Services that are deployed at the wanted template and version out of those wanted.
      expression: ratio(size(variables.wanted) - size(variables.missing), size(variables.wanted))
  columns:
    - {name: Status, field: shortStatus}
    - {name: Services, field: servicesRatio}
    - {name: Cluster, jsonPath: .spec.cluster}
    - {name: MultiClusterService, jsonPath: .spec.multiClusterService}
    - {name: Provider, jsonPath: .spec.provider.name}
    - {name: Self-management, jsonPath: .spec.provider.selfManagement, type: boolean}
    - {name: Message, field: errorSummary, wide: true}
