# Holds statline to its own part of the release's objects.
{{ include "statline.guard" (dict "root" . "suffix" "-release") }}
    - {name: kind, expression: request.kind.kind}
  matchConstraints:
    resourceRules:
      - apiGroups: [admissionregistration.k8s.io, rbac.authorization.k8s.io]
        apiVersions: [v1]
        resources: [mutatingwebhookconfigurations, clusterroles]
        operations: [CREATE, UPDATE]
      - apiGroups: [coordination.k8s.io]
        apiVersions: [v1]
        resources: [leases]
        operations: [CREATE]
  validations:
    - message: statline may create only its own Lease
      expression: >-
        request.operation != 'CREATE' || variables.kind == 'Lease' &&
        (request.dryRun || request.name == {{ include "statline.name" . | squote }})
    # A label could have a role aggregated into another's.
    - message: statline may not change the metadata
      expression: >-
        request.operation == 'CREATE' ||
        {{ include "statline.sameBut" (list "variables.old.metadata" "variables.new.metadata" "managedFields" "generation") }}
    - message: statline may keep only the rights to list and to patch
      expression: >-
        variables.kind != 'ClusterRole' || !has(variables.new.aggregationRule) && (variables.new.rules == null ||
        variables.new.rules.all(rule, rule.verbs.all(verb, verb in ['list', 'patch'])))
    - message: statline may change only a webhook's caBundle and path
      expression: >-
        variables.kind != 'MutatingWebhookConfiguration' || variables.new.?webhooks.orValue([]).all(new,
          variables.old.webhooks.exists(old,
            {{ include "statline.sameBut" (list "old" "new" "clientConfig") }} &&
            {{ include "statline.sameBut" (list "old.clientConfig" "new.clientConfig" "caBundle" "service") }} &&
            {{ include "statline.sameBut" (list "old.clientConfig.service" "new.clientConfig.service" "path") }}))
    - message: statline may remove only the webhooks of an earlier chart
      expression: >-
        variables.kind != 'MutatingWebhookConfiguration' || variables.old.webhooks.all(old,
          old.name.startsWith('earlier-') ||
          variables.new.?webhooks.orValue([]).exists(new, new.name == old.name))
