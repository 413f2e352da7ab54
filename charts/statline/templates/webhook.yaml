{{- if .Values.admission.enabled }}
{{- $name := include "statline.name" . }}
{{- $host := printf "%s.%s.svc" $name .Release.Namespace }}
{{- $targets := include "statline.targets" . | fromJson }}
{{- $groups := include "statline.groups" . | fromJson | keys | sortAlpha }}
{{- $certManager := .Values.admission.certManager }}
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
{{- end }}

{{- $rules := list }}
{{- range $targets }}
  {{- if .stores }}{{ $rules = append $rules . }}{{ end }}
{{- end }}
{{- range $groups }}{{ $rules = append $rules (dict "group" . "plural" "*") }}{{ end }}
{{- $hook := include "statline.webhook" . }}
---
# The controller gives each webhook its secret path, and without cert-manager its caBundle. The chart leaves both out,
# so that every rendering is the same and no tool resets them.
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
  - name: cells.statline.dev
    {{- $hook | nindent 4 }}
    rules:
      {{- range $rules }}
      - apiGroups: [{{ .group }}]
        apiVersions: ["*"]
        resources: [{{ print .plural "/status" | quote }}{{ if .object }}, {{ .plural }}{{ end }}]
        operations: [UPDATE]
      {{- end }}
    matchConditions:
      - name: not-statline
        expression: request.userInfo.username != {{ include "statline.account" . | quote }}
    {{- with .Values.scope.namespace }}
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ quote . }}
    {{- end }}
    {{- with .Values.scope.selector }}
    objectSelector: {{- toYaml . | nindent 6 }}
    {{- end }}
  {{- end }}
  {{- if and .Values.keepOverlays (or $targets $groups) }}
  # Folds the overlay into writes of the targets' CRDs, such as the owner's upgrades.
  - name: overlay.statline.dev
    {{- $hook | nindent 4 }}
    rules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: [v1]
        resources: [customresourcedefinitions]
        operations: [CREATE, UPDATE]
    matchConditions:
      - name: targets-only
        expression: {{ print "request.name in " (keys $targets | sortAlpha | toJson) (ternary "" (print " || object.spec.group in " (toJson $groups)) (empty $groups)) | squote }}
  {{- end }}
  # Shows the leader whether the API server can call it. Only its dry run of a Lease has this label.
  - name: probe.statline.dev
    {{- $hook | nindent 4 }}
    rules:
      - apiGroups: [coordination.k8s.io]
        apiVersions: [v1]
        resources: [leases]
        operations: [CREATE]
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ .Release.Namespace | quote }}
    objectSelector:
      matchLabels:
        statline.dev/probe: {{ $name }}
  {{- include "statline.earlierWebhooks" . | nindent 2 }}
{{- end }}

{{- define "statline.webhook" -}}
failurePolicy: Ignore
timeoutSeconds: {{ .Values.admission.timeoutSeconds }}
sideEffects: None
admissionReviewVersions: [v1]
clientConfig:
  service:
    name: {{ include "statline.name" . }}
    namespace: {{ .Release.Namespace | quote }}
    port: {{ include "statline.webhookPort" . }}
{{- end }}

{{- /*
The Pods of a chart that made the certificate itself answer only at its paths, under its certificate. The upgrade from it
keeps those webhooks, so that no cell is blank while the new Pods start. The controller then removes them.
*/}}
{{- define "statline.earlierWebhooks" -}}
{{- $live := lookup "admissionregistration.k8s.io/v1" "MutatingWebhookConfiguration" "" (include "statline.clusterName" .) -}}
{{- range $live.webhooks }}
{{- $name := trimPrefix "earlier-" .name }}
{{- if has $name (list "status.statline.dev" "crd.statline.dev") }}
{{- /* Under its own name, a rollback would find its caBundle changed by another manager, and stop at the conflict. */}}
- {{ set . "name" (print "earlier-" $name) | toJson }}
{{- end }}
{{- end }}
{{- end }}
