{{/* The policies value as JSON: a map from a CRD's name to {spec}, with shipped policies looked up. */}}
{{- define "statline.policies" -}}
{{- $policies := dict -}}
{{- range $entry := .Values.policies -}}
  {{- if kindIs "string" $entry -}}
    {{- $file := $.Files.Get (printf "policies/%s.yaml" $entry) -}}
    {{- if not $file -}}
      {{- $shipped := list -}}
      {{- range $path, $_ := $.Files.Glob "policies/*.yaml" }}{{ $shipped = append $shipped (base $path | trimSuffix ".yaml") }}{{ end -}}
      {{- fail (printf "policies: %q is not shipped; the chart has %s" $entry (join ", " $shipped)) -}}
    {{- end -}}
    {{- $policy := fromYaml $file -}}
    {{- $entry = dict "name" $policy.metadata.name "spec" $policy.spec -}}
  {{- end -}}
  {{- if hasKey $policies $entry.name }}{{ fail (printf "policies: %s is listed twice" $entry.name) }}{{ end -}}
  {{- $_ := set $policies $entry.name (pick $entry "spec") -}}
{{- end -}}
{{- toJson $policies -}}
{{- end -}}
