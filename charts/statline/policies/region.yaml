apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: regions.k0rdent.mirantis.com
  labels:
    statline.dev/project: k0rdent
spec:
  fields:
    - name: componentsRatio
      type: string
      description: Ready components out of all components.
      expression: |-
        ratio(
          size(self.status.?components.orValue({}).filter(name, self.status.components[name].?success.orValue(false))),
          size(self.status.?components.orValue({})))
    - name: notReadyComponents
      type: string
      description: >-
        The components that are not ready. Those that only wait for another are left out while there is another.
      expression: |-
        optional.of(
          self.status.?components.orValue({}).filter(name, !self.status.components[name].?success.orValue(false))
        ).optMap(names,
          size(names) == 0 ? '<none>'
          : optional.ofNonZeroValue(names.filter(name,
              !self.status.components[name].?error.orValue('').startsWith('Some dependencies are not ready'))
            ).orValue(names).join(','))
    # kcm gives a wait as an error too. Each of its waits has the word "yet".
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Paused by its annotation. Pending while components are installed or upgraded. Failed
        when one reports a failure, or the spec cannot be carried out.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.?metadata.?annotations[?'k0rdent.mirantis.com/region-pause'].hasValue() ? 'Paused'
        : self.status.?components.orValue({}).exists(name, self.status.components[name].?error.optMap(text,
            text.lowerAscii().contains('failed') || text != '' && !text.contains(' yet')).orValue(false)) ? 'Failed'
        : condition(self, 'Ready').?status.orValue('') == 'False'
          && !(condition(self, 'Ready').?reason.orValue('') in ['NotAllComponentsHealthy', 'ReleaseIsNotReady'])
          ? 'Failed'
        : self.status.?observedGeneration.optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false)
          ? 'Pending'
        : self.status.?components.orValue({}).exists(name, !self.status.components[name].?success.orValue(false))
          ? 'Pending'
        : condition(self, 'Ready').?status.orValue('') == 'True' ? 'Ready'
        : 'Pending'
      selectable: true
  columns:
    - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: Status, field: shortStatus}
    - {name: Components, field: componentsRatio}
    - {name: Not-ready, field: notReadyComponents}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
