{{/* "true" if the release has the view of MultiClusterServices, which needs the whole fleet. */}}
{{- define "statline.multiClusterServices" -}}
{{- $isOn := ne (toString .Values.k0rdent.multiClusterServices) "false" -}}
{{- if and .Values.k0rdent.enabled $isOn (not .Values.scope.namespace) (not (include "statline.selector" .)) }}true{{ end -}}
{{- end -}}

{{/*
Every target as JSON: a map from a CRD's name to its `group`, its `plural`, its `related` kinds, and three flags.
Where the chart has the whole spec, `names` lists the fields that it declares.
  fields  It may have display fields, so its objects are read.
  stores  Those fields are written to its objects.
  object  They are written to the object itself, which has no status subresource.
*/}}
{{- define "statline.targets" -}}
{{- $policies := include "statline.policies" . | fromJson -}}
{{- $builtIn := list -}}
{{- if .Values.k0rdent.enabled }}{{ $builtIn = append $builtIn "clusterdeployments.k0rdent.mirantis.com" }}{{ end -}}
{{- if include "statline.multiClusterServices" . }}{{ $builtIn = append $builtIn "multiclusterservices.k0rdent.mirantis.com" }}{{ end -}}
{{- range $builtIn }}{{ $_ := set $policies . (get $policies . | default dict) }}{{ end -}}
{{- $targets := dict -}}
{{- range $name, $policy := $policies -}}
  {{- $parts := splitn "." 2 $name -}}
  {{- $spec := $policy.spec | default $policy -}}
  {{- $fields := or (has $name $builtIn) (not (hasKey $policy "spec")) (not (empty $spec.fields)) (not (empty $spec.rules)) -}}
  {{- $writeTo := $spec.writeTo | default "Status" -}}
  {{- $stores := or (has $name $builtIn) (and $fields (ne $writeTo "None")) -}}
  {{- $related := list -}}
  {{- range $spec.related -}}
    {{- if eq .resource "secrets" }}{{ fail (printf "policies: %s: Secrets are never a related kind" $name) }}{{ end -}}
    {{- $kind := splitn "." 2 .resource -}}
    {{- $related = append $related (dict "plural" $kind._0 "group" ($kind._1 | default "")) -}}
  {{- end -}}
  {{- $object := and $fields (eq $writeTo "Object") -}}
  {{- $target := dict "plural" $parts._0 "group" $parts._1 "fields" $fields "stores" $stores "object" $object "related" $related -}}
  {{- if and $stores (hasKey $policy "spec") (not (has $name $builtIn)) -}}
    {{- $names := list -}}
    {{- range $spec.fields }}{{ $names = append $names .name }}{{ end -}}
    {{- $_ := set $target "names" $names -}}
  {{- end -}}
  {{- $_ := set $targets $name $target -}}
{{- end -}}
{{- toJson $targets -}}
{{- end -}}
