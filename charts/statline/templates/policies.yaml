{{- if .Values.keepOverlays }}{{ include "statline.requireCurrentCrd" . }}{{ end }}
{{- range $name, $policy := include "statline.entries" . | fromJson }}
{{- if and $.Values.keepOverlays (hasKey $policy "spec") }}
---
apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "statline.labels" $ | nindent 4 }}
spec: {{- toYaml $policy.spec | nindent 2 }}
{{- end }}
{{- end }}
