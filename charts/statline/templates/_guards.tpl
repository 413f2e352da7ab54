{{/*
RBAC cannot narrow a right to some fields, so ValidatingAdmissionPolicies do. This is the start of one, and its binding
comes first. Each judges only statline's own account. The caller adds `matchConstraints`, more `variables` and `validations`.
*/}}
{{- define "statline.guard" -}}
{{- $name := print (include "statline.clusterName" .root) .suffix -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "statline.labels" .root | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "statline.labels" .root | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConditions:
    - name: statline-only
      expression: request.userInfo.username == {{ include "statline.account" .root | quote }}
  variables:
    - {name: new, expression: dyn(object)}
    - {name: old, expression: dyn(oldObject)}
{{- end -}}

{{/* CEL that is true if two maps differ in no keys but some. It takes a list: the old map, the new map, and those keys. */}}
{{- define "statline.sameBut" -}}
{{- $old := index . 0 }}{{ $new := index . 1 -}}
[{{ $old }}, {{ $new }}].all(side, side.all(key, key in {{ slice . 2 | toJson | replace "\"" "'" }} || {{ $old }}[?key] == {{ $new }}[?key]))
{{- end -}}

{{/*
CEL that is true if two schemas differ only as an overlay makes them. They are the items of `p`, the old one first, and
one that is absent is empty. CEL has no recursion, so this repeats itself for the number of levels that it is given.
*/}}
{{- define "statline.sameSchema" -}}
p[0] == p[1] || (
p.exists(s, size(s) == 0 || s.?example.orValue('') in variables.marks || s.?externalDocs.?url.orValue('') in variables.marks)
? p.all(s, size(s) == 0 || s.?example.orValue('') in variables.marks || s.?externalDocs.?url.orValue('') in variables.marks) &&
  p[1].all(key, key in variables.keysOfOurs)
: p.all(s, s.all(key, key in variables.keysApart || p[0][?key] == p[1][?key]))
{{- if gt . 1 }} &&
  (p[0].?properties.orValue({}).map(name, [p[0].properties[name], dyn(p[1].?properties[?name].orValue({}))]) +
    p[1].?properties.orValue({}).map(name, !p[0].?properties[?name].hasValue(), [dyn({}), p[1].properties[name]]) +
    ['items', 'additionalProperties'].map(key, key in p[0] || key in p[1], [p[0][key], p[1][key]])
  ).all(p,
{{ include "statline.sameSchema" (sub . 1) }})
{{- end }})
{{- end -}}
