{{- /*
A release that does not keep the overlays patches a CRD only to say that it stands back from the kind, and RBAC cannot
narrow the right to that. This has the server refuse any other change of its own.
*/}}
{{- if not .Values.keepOverlays }}
{{- $name := print (include "statline.clusterName" .) "-crds" }}
{{- $account := printf "system:serviceaccount:%s:%s" .Release.Namespace (include "statline.name" .) }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "statline.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: [v1]
        resources: [customresourcedefinitions]
        operations: [UPDATE]
  matchConditions:
    - name: statline-only
      expression: request.userInfo.username == {{ quote $account }}
  variables:
    - {name: new, expression: dyn(object)}
    - {name: old, expression: dyn(oldObject)}
    - {name: annotations, expression: "[variables.new, variables.old].map(crd, crd.metadata.?annotations.orValue({}))"}
  validations:
    - message: this release of statline may not change a CRD's spec
      expression: variables.new.spec == variables.old.spec
    - message: this release of statline may change only the annotation statline.dev/stand-back
      expression: >-
        ['labels', 'finalizers', 'ownerReferences'].all(key, variables.new.metadata[?key] == variables.old.metadata[?key]) &&
        variables.annotations.all(side, side.all(key,
          key == 'statline.dev/stand-back' || variables.annotations[0][?key] == variables.annotations[1][?key]))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "statline.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
