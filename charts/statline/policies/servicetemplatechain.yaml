apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: servicetemplatechains.k0rdent.mirantis.com
  labels:
    statline.dev/project: k0rdent
spec:
  variables:
    - {name: templates, expression: "self.?spec.?supportedTemplates.orValue([])"}
    - name: unlisted
      expression: |-
        variables.templates.map(template, template.?availableUpgrades.orValue([]).map(upgrade, upgrade.name)).flatten()
          .filter(name, !variables.templates.exists(template, template.name == name))
  rules:
    - {when: "self.status.?valid.orValue(false)", word: Ready, reason: Valid}
    - when: self.status.?validationError.orValue('') != ''
      word: Failed
      reason: Invalid
      description: kcm does not accept it.
      message: self.status.validationError
    # kcm writes the status only when valid changes, so a chain that was never valid has none.
    - when: size(variables.unlisted) > 0
      word: Failed
      reason: Invalid
      description: kcm does not accept it.
      message: "'The upgrade ' + variables.unlisted[0] + ' is not among the supported templates.'"
    - word: Pending
      reason: NotValidated
      description: kcm has not validated it.
      message: "'kcm has not found it valid.'"
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: templateCount
      type: integer
      description: How many templates the chain has.
      expression: size(self.?spec.?supportedTemplates.orValue([]))
  columns:
    - {name: Valid, jsonPath: .status.valid, type: boolean}
    - {name: Status, field: shortStatus}
    - {name: Templates, field: templateCount}
    - {name: Message, field: errorSummary, wide: true}
