{{- $declared := dict }}
{{- range $name, $target := include "statline.targets" . | fromJson }}
  {{- if hasKey $target "names" }}{{ $_ := set $declared $name $target.names }}{{ end }}
{{- end -}}
# Holds statline to its own fields in the targets' objects.
{{ include "statline.guard" (dict "root" . "suffix" "") }}
    - name: target
      expression: request.resource.resource + '.' + request.resource.group
    - name: before
      expression: variables.old.?status.orValue({})
    - name: after
      expression: variables.new.?status.orValue({})
    # With an object's first status, the server fills in the owner's defaults.
    - name: changed
      expression: >-
        !has(variables.old.status) || variables.old.status == null ? [] :
        variables.before.filter(key, variables.before[?key] != variables.after[?key]) +
        variables.after.filter(key, !(key in variables.before))
    # The fields of each policy whose spec is in the chart.
    - name: declared
      expression: {{ printf "dyn(%s)" (toJson $declared) | quote }}
  # It names no kind, because statline keeps some rights to a kind after the chart has dropped its policy.
  matchConstraints:
    resourceRules:
      - apiGroups: ["*"]
        apiVersions: ["*"]
        resources: ["*", "*/status"]
        operations: [UPDATE]
    excludeResourceRules:
      - apiGroups: ["", admissionregistration.k8s.io, apiextensions.k8s.io, apps, autoscaling, batch, coordination.k8s.io,
          discovery.k8s.io, events.k8s.io, rbac.authorization.k8s.io, statline.dev]
        apiVersions: ["*"]
        resources: ["*/*"]
        operations: [UPDATE]
  validations:
    - message: statline may change only .status
      expression: >-
        request.?subResource.orValue('') == 'status' ||
        {{ include "statline.sameBut" (list "variables.old" "variables.new" "status" "metadata") }}
    - message: statline may not change the metadata
      expression: >-
        request.?subResource.orValue('') == 'status' ||
        {{ include "statline.sameBut" (list "variables.old.metadata" "variables.new.metadata" "managedFields" "generation") }}
    - message: statline may not change a list or a map in the status, such as its conditions
      expression: >-
        variables.changed.all(key, [variables.before, variables.after].all(side,
          type(side[?key].orValue('')) != list && type(side[?key].orValue('')) != map))
    - message: statline may not change this field of the owner's
      expression: >-
        !variables.changed.exists(key, key == 'observedGeneration' ||
          (variables.target == 'clusterdeployments.k0rdent.mirantis.com' && key in ['k8sVersion', 'region']))
    # A restore from a backup makes another the manager of statline's own values, so those are known by their names.
    - message: statline may not replace a value that another manager has written
      expression: >-
        !(variables.target in variables.declared) || variables.changed.all(key,
          !(key in variables.after) || key in variables.declared[variables.target] ||
          key.startsWith('shortStatus') || key in ['errorSummary', 'readyGeneration', 'statlineDigest'] ||
          variables.old.metadata.?managedFields.orValue([]).all(entry,
            entry.?manager.orValue('') == 'statline' || !entry.?fieldsV1[?'f:status'][?('f:' + key)].hasValue()))
