apiVersion: v1
kind: Service
metadata: {{- include "statline.metadata" . | nindent 2 }}
spec:
  selector: {{- include "statline.selectorLabels" . | nindent 4 }}
  ports:
    - name: http
      port: {{ include "statline.httpPort" . }}
      targetPort: http
    {{- if .Values.admission.enabled }}
    - name: webhook
      port: {{ include "statline.webhookPort" . }}
      targetPort: webhook
    {{- end }}
