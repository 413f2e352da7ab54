{{/*
The targets that an upgrade drops while their overlay is still on, as JSON in the form of statline.targets. The upgrade
must leave the rights to remove their values and take the overlay off. The next upgrade drops those too.
*/}}
{{- define "statline.leaving" -}}
{{- $targets := include "statline.targets" . | fromJson -}}
{{- $rules := (lookup "rbac.authorization.k8s.io/v1" "ClusterRole" "" (include "statline.clusterName" .)).rules -}}
{{- $leaving := dict -}}
{{- range $rules -}}
  {{- range .resourceNames -}}
    {{- if and (not (hasKey $targets .)) (lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" . | dig "metadata" "annotations" "statline.dev/overlay" "") -}}
      {{- $parts := splitn "." 2 . -}}
      {{- $object := false -}}
      {{- range $rules -}}
        {{- if and (has "patch" .verbs) (has $parts._1 .apiGroups) (has $parts._0 .resources) }}{{ $object = true }}{{ end -}}
      {{- end -}}
      {{- $_ := set $leaving . (dict "plural" $parts._0 "group" $parts._1 "object" $object) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toJson $leaving -}}
{{- end -}}
