{{- if (.Values.kof).enabled }}
{{- $kof := .Values.kof.namespace | default "kof" }}
{{- $labels := dict "k0rdent.mirantis.com/kof-alert-rules-cluster-name" "" }}
{{- $namespace := (.Values.prometheusRule).namespace | default $kof -}}
# KOF reads only its own PrometheusRules, and takes others' rules in this form.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "statline.selectedMetadata" (dict "root" . "labels" $labels "namespace" $namespace "suffix" "-alerts") | nindent 2 }}
data:
  {{- range (include "statline.alerts" . | fromYaml).groups }}
  {{- $rules := dict }}
  {{- range .rules }}{{ $_ := set $rules .alert (omit . "alert") }}{{ end }}
  {{- /* By default KOF loads the rules but does not collect from this cluster. That is no outage, and has another cure. */}}
  {{- with $rules.StatlineDown }}
    {{- $series := regexFind "statline_synced[{].*[}]" .expr }}
    {{- $_ := set . "expr" (printf "%s and on () max_over_time(%s[7d])" .expr $series) }}
    {{- $summary := "KOF has had no metric from statline for a week, or ever, so no alert on a cluster can fire." }}
    {{- $description := printf "Set `%s` in KOF's values, and run `kubectl get pods -n %s`." (include "statline.kofSwitch" $) $.Release.Namespace }}
    {{- $alert := dict "expr" (printf "absent_over_time(%s[7d])" $series) "for" .for "labels" (merge (dict "severity" "warning") .labels) }}
    {{- $_ := set $rules "StatlineNotScraped" (set $alert "annotations" (dict "summary" $summary "description" $description)) }}
  {{- end }}
  {{- /* KOF merges the groups of one name, so each release has its own. */}}
  {{ include "statline.clusterName" $ }}{{ trimPrefix "statline" .name }}: | {{- toYaml $rules | nindent 4 }}
  {{- end }}
{{- if include "statline.kofDashboard" . }}
{{- $namespace := (.Values.dashboard).namespace | default $kof }}
---
apiVersion: grafana.integreatly.org/v1beta1
kind: GrafanaDashboard
metadata: {{- include "statline.selectedMetadata" (dict "root" . "namespace" $namespace) | nindent 2 }}
spec:
  instanceSelector:
    matchLabels:
      dashboards: grafana
  {{- if ne $namespace $kof }}
  allowCrossNamespaceImport: true
  {{- end }}
  folder: statline
  json: | {{- .Files.Get "monitoring/dashboard.json" | nindent 4 }}
{{- end }}
{{- end }}
