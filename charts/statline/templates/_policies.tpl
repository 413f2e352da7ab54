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
  {{- else if or (kindIs "string" $entry) (not (hasKey $entry "group")) -}}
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

{{/* The groups in the policies value as JSON: a map from each to {spec}, or to nothing for one that gets only rights. */}}
{{- define "statline.groups" -}}
{{- $groups := dict -}}
{{- $kinds := include "statline.policies" . | fromJson -}}
{{- range $entry := .Values.policies -}}
  {{- if and (kindIs "map" $entry) (hasKey $entry "group") -}}
    {{- $group := $entry.group -}}
    {{- $own := `^([^.]+|[^.]+\.k8s\.io|.*\.(apiserver|authorization|metrics)\.k8s\.io|statline\.dev)$` -}}
    {{- if regexMatch $own $group }}{{ fail (printf "policies: the group %s is Kubernetes' or statline's own" $group) }}{{ end -}}
    {{- if or (hasKey $groups $group) (hasKey $kinds $group) }}{{ fail (printf "policies: %s is listed twice" $group) }}{{ end -}}
    {{- $spec := dict "conventions" true "waitForStatus" true -}}
    {{- if hasKey $entry "spec" }}{{ $spec = $entry.spec }}{{ end -}}
    {{- range $spec.related -}}
      {{- if eq .resource "secrets" }}{{ fail (printf "policies: %s: Secrets are never a related kind" $group) }}{{ end -}}
    {{- end -}}
    {{- $_ := set $groups $group (ternary dict (dict "spec" (merge (dict "forGroup" true) $spec)) (empty $spec)) -}}
  {{- end -}}
{{- end -}}
{{- toJson $groups -}}
{{- end -}}

{{/* Every DisplayPolicy's entry, of kinds and of groups, as JSON. */}}
{{- define "statline.entries" -}}
{{- merge (include "statline.policies" . | fromJson) (include "statline.groups" . | fromJson) | toJson -}}
{{- end -}}

{{/*
Stops a release whose policies the installed CRD cannot hold. Helm never upgrades a chart's CRD, and the server would
drop the keys that an older one lacks with only a warning.
*/}}
{{- define "statline.requireCurrentCrd" -}}
{{- $policies := include "statline.entries" . | fromJson -}}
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
