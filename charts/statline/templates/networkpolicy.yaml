{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "statline.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "statline.selectorLabels" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: http}]
      {{- with .Values.networkPolicy.metricsFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- if .Values.admission.enabled }}
    # The API server is no Pod, so no selector can name it.
    - ports: [{port: webhook}]
    {{- end }}
{{- end }}
