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

{{/*
Stops a release whose policies the installed CRD cannot hold. Helm never upgrades a chart's CRD, and the server would
drop the keys that an older one lacks with only a warning.
*/}}
{{- define "statline.requireCurrentCrd" -}}
{{- $policies := include "statline.policies" . | fromJson -}}
{{- $crd := dict -}}
{{- if $policies }}{{ $crd = lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "displaypolicies.statline.dev" }}{{ end -}}
{{- range $version := dig "spec" "versions" list $crd -}}
  {{- $installed := dig "schema" "openAPIV3Schema" "properties" "spec" "properties" dict $version -}}
  {{- $shipped := first ($.Files.Get "crds/displaypolicies.yaml" | fromYaml).spec.versions -}}
  {{- $current := $shipped.schema.openAPIV3Schema.properties.spec.properties -}}
  {{- range $name, $policy := $policies -}}
    {{- range $key, $value := $policy.spec -}}
      {{- $isNewKey := and (hasKey $current $key) (not (hasKey $installed $key)) -}}
      {{- $isNewValue := and (has $value (dig $key "enum" list $current)) (not (has $value (dig $key "enum" list $installed))) -}}
      {{- if or $isNewKey $isNewValue -}}
        {{- $problem := printf "The installed DisplayPolicy CRD is too old for spec.%s in the policy for %s, and Helm does not upgrade a CRD." $key $name -}}
        {{- $command := "helm show crds CHART | kubectl apply --server-side --force-conflicts -f -" -}}
        {{- fail (printf "%s Run this with the chart and version that you are installing, and then try again:\n\n  %s" $problem $command) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- end -}}
