{{- with .Values.prometheusRule }}
{{- if .enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "statline.selectedMetadata" (dict "root" $ "labels" .labels "namespace" .namespace) | nindent 2 }}
spec: {{- include "statline.alerts" $ | nindent 2 }}
{{- end }}
{{- end }}
