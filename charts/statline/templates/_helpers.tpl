{{- define "statline.name" -}}
{{- ternary .Release.Name (printf "%s-statline" .Release.Name) (contains "statline" .Release.Name) | trunc 54 | trimSuffix "-" -}}
{{- end -}}

{{/* Releases in different namespaces may share a name, and their cluster-scoped objects must not. */}}
{{- define "statline.clusterName" -}}
{{- $name := include "statline.name" . -}}
{{- ternary $name (printf "%s-%s" $name .Release.Namespace) (eq $name .Release.Namespace) -}}
{{- end -}}

{{- define "statline.selectorLabels" -}}
app.kubernetes.io/name: statline
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: controller
{{- end -}}

{{- define "statline.labels" -}}
app.kubernetes.io/name: statline
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end -}}

{{- define "statline.metadata" -}}
name: {{ include "statline.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "statline.labels" . | nindent 2 }}
{{- end -}}

{{/* scope.selector as kubectl's -l writes it. */}}
{{- define "statline.selector" -}}
{{- $terms := list -}}
{{- range $key, $value := .Values.scope.selector.matchLabels }}{{ $terms = append $terms (printf "%s=%s" $key $value) }}{{ end -}}
{{- range .Values.scope.selector.matchExpressions -}}
  {{- $set := printf "%s %s (%s)" .key (lower .operator) (join "," .values) -}}
  {{- $terms = append $terms (get (dict "Exists" .key "DoesNotExist" (print "!" .key)) .operator | default $set) -}}
{{- end -}}
{{- join "," $terms -}}
{{- end -}}

{{/* What the controller's Pod and the uninstall hook's have in common. It passes the restricted Pod Security check. */}}
{{- define "statline.pod" -}}
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile:
    type: RuntimeDefault
{{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- with get $.Values $key }}
{{ toYaml (dict $key .) }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "statline.container" -}}
name: statline
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
terminationMessagePolicy: FallbackToLogsOnError
resources: {{- toYaml .Values.resources | nindent 2 }}
{{- end -}}
