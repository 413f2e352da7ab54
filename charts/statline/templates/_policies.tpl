{{/*
The policies value as JSON: a map from a CRD's name to {spec}, or for an entry with no spec to what its rights need.
A project gives its policies only for the CRDs that no other entry names, whatever the order.
*/}}
{{- define "statline.policies" -}}
{{- $kinds := dict -}}
{{- $projects := dict -}}
{{- range $path, $_ := .Files.Glob "policies/*.yaml" -}}
  {{- $policy := $.Files.Get $path | fromYaml -}}
  {{- $project := get $policy.metadata.labels "statline.dev/project" -}}
  {{- $entry := dict "name" $policy.metadata.name "spec" $policy.spec -}}
  {{- $_ := set $kinds (base $path | trimSuffix ".yaml") $entry -}}
  {{- $_ := set $projects $project (append (get $projects $project | default list) $entry) -}}
{{- end -}}

{{- $listed := dict -}}
{{- $policies := dict -}}
{{- range $entry := .Values.policies -}}
  {{- if and (kindIs "string" $entry) (hasKey $projects (toString $entry)) -}}
    {{- if hasKey $listed $entry }}{{ fail (printf "policies: %s is listed twice" $entry) }}{{ end -}}
    {{- $_ := set $listed $entry true -}}
    {{- range $shipped := get $projects $entry -}}
      {{- if not (hasKey $policies $shipped.name) }}{{ $_ := set $policies $shipped.name (pick $shipped "spec") }}{{ end -}}
    {{- end -}}
  {{- else -}}
    {{- if kindIs "string" $entry -}}
      {{- if not (hasKey $kinds $entry) -}}
        {{- $names := list (keys $projects | sortAlpha | join ", ") (keys $kinds | sortAlpha | join ", ") -}}
        {{- fail (printf "policies: %q is not shipped; the chart has the projects %s, and the kinds %s" $entry (first $names) (last $names)) -}}
      {{- end -}}
      {{- $entry = get $kinds $entry -}}
    {{- end -}}
    {{- if hasKey $listed $entry.name }}{{ fail (printf "policies: %s is listed twice" $entry.name) }}{{ end -}}
    {{- $_ := set $listed $entry.name true -}}
    {{- $_ := set $policies $entry.name (pick $entry "spec" "writeTo" "related") -}}
  {{- end -}}
{{- end -}}
{{- toJson $policies -}}
{{- end -}}
