{{- if .Values.admission.enabled }}
{{- $name := include "statline.name" . }}
{{- $host := printf "%s.%s.svc" $name .Release.Namespace }}
{{- $targets := include "statline.targets" . | fromJson }}
{{- $certManager := .Values.admission.certManager }}
{{- $tls := dict }}
{{- if $certManager.enabled }}
{{- if not $certManager.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "statline.metadata" . | nindent 2 }}
spec:
  selfSigned: {}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "statline.metadata" . | nindent 2 }}
spec:
  secretName: {{ $name }}-tls
  dnsNames: [{{ $host }}]
  issuerRef: {{- $certManager.issuerRef | default (dict "name" $name) | toYaml | nindent 4 }}
{{- else }}
{{- $tls = (lookup "v1" "Secret" .Release.Namespace (print $name "-tls")).data }}
{{- if not $tls }}
  {{- $ca := genCA (print $name "-ca") 3650 }}
  {{- $certificate := genSignedCert $name nil (list $host) 3650 $ca }}
  {{- $tls = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $certificate.Cert) "tls.key" (b64enc $certificate.Key) }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-tls
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "statline.labels" . | nindent 4 }}
type: kubernetes.io/tls
data: {{- toYaml $tls | nindent 2 }}
{{- end }}

{{- $rules := list }}
{{- range $targets }}
  {{- if .stores }}{{ $rules = append $rules . }}{{ end }}
{{- end }}
{{- $hook := dict "root" . "name" $name "ca" (get $tls "ca.crt") }}
{{- if or $rules (and .Values.keepOverlays $targets) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ include "statline.clusterName" . }}
  labels: {{- include "statline.labels" . | nindent 4 }}
  {{- if $certManager.enabled }}
  annotations:
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ $name }}
  {{- end }}
webhooks:
  {{- if $rules }}
  # Folds the display fields into the owner's own status writes.
  - name: status.statline.dev
    {{- include "statline.webhook" (set $hook "path" "/status") | nindent 4 }}
    rules:
      {{- range $rules }}
      - apiGroups: [{{ .group }}]
        apiVersions: ["*"]
        resources: [{{ .plural }}/status{{ if .object }}, {{ .plural }}{{ end }}]
        operations: [UPDATE]
      {{- end }}
    matchConditions:
      - name: not-statline
        expression: request.userInfo.username != "system:serviceaccount:{{ .Release.Namespace }}:{{ $name }}"
    {{- with .Values.scope.namespace }}
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ quote . }}
    {{- end }}
    {{- with .Values.scope.selector }}
    objectSelector: {{- toYaml . | nindent 6 }}
    {{- end }}
  {{- end }}
  {{- if .Values.keepOverlays }}
  # Folds the overlay into writes of the targets' CRDs, such as the owner's upgrades.
  - name: crd.statline.dev
    {{- include "statline.webhook" (set $hook "path" "/crd") | nindent 4 }}
    rules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: [v1]
        resources: [customresourcedefinitions]
        operations: [CREATE, UPDATE]
    matchConditions:
      - name: targets-only
        expression: {{ print "request.name in " (keys $targets | sortAlpha | toJson) | squote }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "statline.webhook" -}}
failurePolicy: Ignore
timeoutSeconds: {{ .root.Values.admission.timeoutSeconds }}
sideEffects: None
admissionReviewVersions: [v1]
clientConfig:
  service:
    name: {{ .name }}
    namespace: {{ .root.Release.Namespace | quote }}
    port: {{ .root.Values.admission.port }}
    path: {{ .path }}
  {{- with .ca }}
  caBundle: {{ . }}
  {{- end }}
{{- end }}
