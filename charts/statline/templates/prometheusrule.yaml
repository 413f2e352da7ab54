{{- if (.Values.prometheusRule).enabled }}
{{- $file := .Files.Get "monitoring/alerts.yaml" }}
{{- $file = replace `job="statline"` (printf "job=%q" (include "statline.name" .)) $file }}
{{- $file = replace `namespace="statline"` (printf "namespace=%q" .Release.Namespace) $file }}
{{- $disabled := .Values.prometheusRule.disabled | default list }}
{{- range $disabled }}
  {{- if not (contains (printf "alert: %s\n" .) $file) }}{{ fail (printf "prometheusRule.disabled: there is no alert %q" .) }}{{ end }}
{{- end -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "statline.selectedMetadata" (dict "root" . "labels" .Values.prometheusRule.labels) | nindent 2 }}
spec:
  groups:
    {{- range (fromYaml $file).groups }}
    {{- $rules := list }}
    {{- range .rules }}{{ if not (has .alert $disabled) }}{{ $rules = append $rules . }}{{ end }}{{ end }}
    - name: {{ .name }}
      rules: {{- toYaml $rules | nindent 8 }}
    {{- end }}
{{- end }}
