apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: regions.k0rdent.mirantis.com
  labels:
    statline.dev/project: k0rdent
spec:
  variables:
    - {name: ready, expression: "condition(self, 'Ready')"}
    - {name: components, expression: "self.status.?components.orValue({})"}
    - name: notReady
      expression: variables.components.filter(name, !variables.components[name].?success.orValue(false))
    # Those that only wait for another are left out while there is another.
    - name: blocking
      expression: |-
        optional.ofNonZeroValue(variables.notReady.filter(name,
          !variables.components[name].?error.orValue('').startsWith('Some dependencies are not ready'))
        ).orValue(variables.notReady)
    - name: errors
      expression: |-
        variables.blocking.map(name, name + ': ' + variables.components[name].?error.orValue('not ready yet'))
    # kcm gives a wait as an error too. Each of its waits has the word "yet", and may end with Flux's message.
    # Its cache can also be behind a HelmRelease that it has just written.
    - name: failures
      expression: |-
        variables.errors
          .filter(text, !text.contains(' yet') || text.matches('(?i)failed|rollback|remediation|could not'))
          .filter(text, !text.matches(r'the object has been modified|HelmRelease\S+ \S+ not found$'))
    # Without the opening words of kcm and Helm, which would fill the cell.
    - name: cause
      expression: |-
        variables.failures[?0].optMap(text, text
          .replace(text.find(r'HelmRelease \S+ is not yet ready: '), '')
          .replace(text.find(r' for release \S+ with chart [^\s:]+'), '')
          .replace(text.find(r'\d+ errors? occurred:\s+\* '), ''))
    - name: notReadySince
      expression: "variables.ready.optFlatMap(c, c.status == 'False' ? c.?lastTransitionTime : optional.none())"
  rules:
    - when: variables.ready.?observedGeneration.optMap(seen, seen < self.metadata.?generation.orValue(0)).orValue(false)
      word: Pending
      reason: NotObserved
      description: Its controller has not reported on the latest spec.
      message: "'kcm has not reported on the latest spec.'"
    - when: variables.ready.?reason.orValue('') == 'ConfigurationError'
      word: Failed
      reason: ConfigurationError
      description: kcm cannot reach the region or set it up.
      message: variables.ready.?message.orValue('kcm cannot reach the region or set it up.')
      since: variables.notReadySince
    - when: size(variables.failures) > 0
      word: Failed
      reason: ComponentFailed
      description: A component could not be installed or upgraded.
      message: variables.cause
    # This holds back the region's ClusterDeployments. kcm goes on with the Region itself.
    - when: self.metadata.?annotations[?'k0rdent.mirantis.com/region-pause'].hasValue()
      word: Paused
      reason: Paused
      description: An annotation holds back the region's ClusterDeployments.
    - when: size(variables.notReady) > 0 || variables.ready.?status.orValue('') == 'False'
      word: Pending
      reason: Installing
      description: Components are being installed or upgraded.
      message: variables.errors[?0].or(variables.ready.?message)
      since: variables.notReadySince
      timeout: 1h
    - when: self.status.?observedGeneration.optMap(seen, seen < self.metadata.?generation.orValue(0)).orValue(false)
      word: Pending
      reason: NotObserved
      description: Its controller has not reported on the latest spec.
      message: "'kcm has not reported on the latest spec.'"
    - when: variables.ready.?status.orValue('') == 'True'
      word: Ready
      reason: ComponentsReady
      since: variables.ready.?lastTransitionTime
    - word: Pending
      reason: NotReported
      description: Its controller has not reported on it.
      message: "'kcm has not reported on it.'"
      since: self.metadata.?creationTimestamp
  fields:
    - name: componentsRatio
      type: string
      description: Ready components out of all components.
      expression: ratio(size(variables.components) - size(variables.notReady), size(variables.components))
    - name: notReadyComponents
      type: string
      description: >-
        The components that are not ready. Those that only wait for another are left out while there is another.
      expression: "size(variables.blocking) == 0 ? '<none>' : variables.blocking.join(',')"
  columns:
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Components, field: componentsRatio}
    - {name: Not-ready, field: notReadyComponents}
    - {name: Message, field: errorSummary, wide: true}
