{{/*
What an upgrade leaves behind, as JSON in the form of statline.targets: each target that it drops while the overlay is
still on, and each that stops storing fields while its CRD still has some. statline keeps the rights that it had to
them, so that it can remove the values and take the overlay off. The next upgrade drops those rights.
*/}}
{{- define "statline.leaving" -}}
{{- $targets := include "statline.targets" . | fromJson -}}
{{- $rules := (lookup "rbac.authorization.k8s.io/v1" "ClusterRole" "" (include "statline.clusterName" .)).rules -}}
{{- $leaving := dict -}}
{{- range $rules -}}
  {{- range $name := .resourceNames -}}
    {{- if not (dig $name "stores" false $targets) -}}
      {{- $parts := splitn "." 2 $name -}}
      {{- $written := list -}}
      {{- range $rules -}}
        {{- if and (has "patch" .verbs) (has $parts._1 .apiGroups) }}{{ $written = concat $written .resources }}{{ end -}}
      {{- end -}}
      {{- $crd := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" $name -}}
      {{- $hasOverlay := dig "metadata" "annotations" "statline.dev/overlay" "" $crd -}}
      {{- $hasFields := regexMatch "statline\\.dev/v[0-9]+/field" (dig "spec" "versions" list $crd | toJson) -}}
      {{- $stores := and $hasFields (has (print $parts._0 "/status") $written) -}}
      {{- if or $stores (and $hasOverlay (not (hasKey $targets $name))) -}}
        {{- $object := and $stores (has $parts._0 $written) -}}
        {{- $_ := set $leaving $name (dict "plural" $parts._0 "group" $parts._1 "stores" $stores "object" $object) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toJson $leaving -}}
{{- end -}}

{{/* The rules to remove the values from each of the targets that stores fields. */}}
{{- define "statline.sweepRules" -}}
{{- range . }}
{{- if .stores }}
# To remove statline's values from {{ .plural }}.
- apiGroups: [{{ .group }}]
  resources: [{{ .plural }}]
  verbs: [list]
{{ include "statline.writeRule" . }}
{{- end }}
{{- end }}
{{- end -}}
