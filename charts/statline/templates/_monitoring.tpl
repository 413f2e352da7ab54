{{/* "true" if anything in the release reads the series for each object. */}}
{{- define "statline.objectMetrics" -}}
{{- if or (.Values.metrics).objects (.Values.prometheusRule).enabled (.Values.dashboard).enabled (.Values.kof).enabled }}true{{ end -}}
{{- end -}}

{{/* The release's own alerts, as the YAML of a rule file. */}}
{{- define "statline.alerts" -}}
{{- $name := include "statline.name" . -}}
{{- $file := .Files.Get "monitoring/alerts.yaml" -}}
{{- $file = replace `service=~"statline|"` (printf `service=~"%s|"` $name) $file -}}
{{- $file = replace `job: "statline"` (printf "job: %q" $name) $file -}}
{{- $file = replace `namespace="statline"` (printf "namespace=%q" .Release.Namespace) $file -}}
{{- $disabled := (.Values.prometheusRule).disabled | default list -}}
{{- range $disabled -}}
  {{- if not (contains (printf "alert: %s\n" .) $file) }}{{ fail (printf "prometheusRule.disabled: there is no alert %q" .) }}{{ end -}}
{{- end -}}
{{- $groups := list -}}
{{- range (fromYaml $file).groups -}}
  {{- $rules := list -}}
  {{- range .rules }}{{ if not (has .alert $disabled) }}{{ $rules = append $rules . }}{{ end }}{{ end -}}
  {{- $groups = append $groups (dict "name" .name "rules" $rules) -}}
{{- end -}}
{{- toYaml (dict "groups" $groups) -}}
{{- end -}}

{{/*
statline.metadata, with the `labels` that a Prometheus or a Grafana selects by, and in `namespace` if that is given.
Releases from several namespaces may meet there, so the name then tells them apart.
*/}}
{{- define "statline.selectedMetadata" -}}
{{- $metadata := include "statline.metadata" .root | fromYaml -}}
{{- if and .namespace (ne .namespace .root.Release.Namespace) -}}
  {{- $_ := set $metadata "name" (include "statline.clusterName" .root) -}}
  {{- $_ := set $metadata "namespace" .namespace -}}
{{- end -}}
{{- $_ := set $metadata "name" (print $metadata.name (.suffix | default "")) -}}
{{- range $key, $value := .labels }}{{ $_ := set $metadata.labels $key $value }}{{ end -}}
{{- toYaml $metadata -}}
{{- end -}}

{{/*
"true" if KOF gets the dashboard. KOF installs Grafana and its CRDs only when asked, so a cluster may lack the kind.
`helm template` has no cluster to ask, and there it is taken to exist.
*/}}
{{- define "statline.kofDashboard" -}}
{{- if and (.Values.kof).enabled (ne (toString .Values.kof.dashboard) "false") -}}
  {{- $hasKind := .Capabilities.APIVersions.Has "grafana.integreatly.org/v1beta1/GrafanaDashboard" -}}
  {{- if or $hasKind (not (lookup "v1" "Namespace" "" "kube-system")) }}true{{ end -}}
{{- end -}}
{{- end -}}

{{/* The value of KOF's own chart that has it collect from the management cluster. */}}
{{- define "statline.kofSwitch" -}}
kof-child.values.fromManagement.toManagementCluster.enabled=true
{{- end -}}
