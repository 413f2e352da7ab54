{{/* Every target as JSON: a map from a CRD's name to its group, its plural and whether it may have display fields. */}}
{{- define "statline.targets" -}}
{{- $policies := include "statline.policies" . | fromJson -}}
{{- if .Values.k0rdent.enabled }}{{ $_ := set $policies "clusterdeployments.k0rdent.mirantis.com" dict }}{{ end -}}
{{- $targets := dict -}}
{{- range $name, $policy := $policies -}}
  {{- $parts := splitn "." 2 $name -}}
  {{- $fields := or (not (hasKey $policy "spec")) (not (empty $policy.spec.fields)) -}}
  {{- $_ := set $targets $name (dict "plural" $parts._0 "group" $parts._1 "fields" $fields) -}}
{{- end -}}
{{- toJson $targets -}}
{{- end -}}
