{{- if (.Values.dashboard).enabled }}
{{- $labels := dig "labels" (dict "grafana_dashboard" "1") .Values.dashboard -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "statline.selectedMetadata" (dict "root" . "labels" $labels "namespace" .Values.dashboard.namespace) | nindent 2 }}
  {{- with .Values.dashboard.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  statline.json: | {{- .Files.Get "monitoring/dashboard.json" | nindent 4 }}
{{- end }}
