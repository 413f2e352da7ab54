{{- /*
With writeTo: Object, statline may patch whole objects, and RBAC cannot narrow that. This has the server refuse any
write of its own that changes more than the status.
*/}}
{{- $guarded := list }}
{{- range list "statline.targets" "statline.leaving" }}
  {{- range include . $ | fromJson }}
    {{- if .object }}{{ $guarded = append $guarded . }}{{ end }}
  {{- end }}
{{- end }}
{{- if $guarded }}
{{- $account := printf "system:serviceaccount:%s:%s" .Release.Namespace (include "statline.name" .) }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ include "statline.clusterName" . }}
  labels: {{- include "statline.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      {{- range $guarded }}
      - apiGroups: [{{ .group }}]
        apiVersions: ["*"]
        resources: [{{ .plural }}]
        operations: [CREATE, UPDATE]
      {{- end }}
  matchConditions:
    - name: statline-only
      expression: request.userInfo.username == {{ quote $account }}
  variables:
    - {name: new, expression: dyn(object)}
    - {name: old, expression: dyn(oldObject)}
  validations:
    - message: statline may change only .status
      expression: >-
        [variables.new, variables.old].all(side, side.all(key, key in ['status', 'metadata'] ||
          (key in variables.new && key in variables.old && variables.new[key] == variables.old[key])))
    - message: statline may not change the metadata
      expression: >-
        [variables.new.metadata, variables.old.metadata].all(side, side.all(key, key in ['managedFields', 'generation'] ||
          (key in variables.new.metadata && key in variables.old.metadata &&
            variables.new.metadata[key] == variables.old.metadata[key])))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ include "statline.clusterName" . }}
  labels: {{- include "statline.labels" . | nindent 4 }}
spec:
  policyName: {{ include "statline.clusterName" . }}
  validationActions: [Deny]
{{- end }}
