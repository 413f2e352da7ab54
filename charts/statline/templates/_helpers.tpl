{{/* `helm upgrade --reuse-values` brings no new defaults, so a key that is newer than 0.1.0 may be missing. */}}

{{- define "statline.name" -}}
{{- ternary .Release.Name (printf "%s-statline" .Release.Name) (contains "statline" .Release.Name) | trunc 54 | trimSuffix "-" -}}
{{- end -}}

{{/* Releases in different namespaces may share a name, and their cluster-scoped objects must not. */}}
{{- define "statline.clusterName" -}}
{{- $name := include "statline.name" . -}}
{{- ternary $name (printf "%s-%s" $name .Release.Namespace) (eq $name .Release.Namespace) -}}
{{- end -}}

{{- define "statline.account" -}}
system:serviceaccount:{{ .Release.Namespace }}:{{ include "statline.name" . }}
{{- end -}}

{{/* On a node, k0s has 8080 and 9443 itself. */}}
{{- define "statline.httpPort" -}}
{{- .Values.httpPort | default (ternary 18080 8080 .Values.hostNetwork) -}}
{{- end -}}

{{- define "statline.webhookPort" -}}
{{- .Values.admission.port | default (ternary 19443 9443 .Values.hostNetwork) -}}
{{- end -}}

{{- define "statline.replicas" -}}
{{- hasKey .Values "replicas" | ternary .Values.replicas (ternary 1 2 .Values.hostNetwork) -}}
{{- end -}}

{{- define "statline.selectorLabels" -}}
app.kubernetes.io/name: statline
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: controller
{{- end -}}

{{- define "statline.labels" -}}
{{- $own := dict "app.kubernetes.io/name" "statline" "app.kubernetes.io/instance" .Release.Name -}}
{{- $_ := set $own "app.kubernetes.io/version" .Chart.AppVersion -}}
{{- toYaml (merge $own (.Values.commonLabels | default dict)) -}}
{{- end -}}

{{/* A Pod's labels: `own`, which is YAML, then podLabels, then commonLabels. Of two with one key, the earlier wins. */}}
{{- define "statline.podLabels" -}}
{{- toYaml (merge (fromYaml .own) (.root.Values.podLabels | default dict) (.root.Values.commonLabels | default dict)) -}}
{{- end -}}

{{- define "statline.metadata" -}}
name: {{ include "statline.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "statline.labels" . | nindent 2 }}
{{- end -}}

{{- define "statline.image" -}}
{{- $image := .Values.image.repository -}}
{{- with (.Values.global).registry -}}
  {{- $path := regexReplaceAll "^(localhost|[^/]*[.:][^/]*)/" $image "" -}}
  {{- $mirror := print (trimSuffix "/" .) "/" -}}
  {{- if not (hasPrefix $mirror $image) }}{{ $image = print $mirror $path }}{{ end -}}
{{- end -}}
{{- $image }}:{{ .Values.image.tag | default .Chart.AppVersion }}{{ with .Values.image.digest }}@{{ . }}{{ end -}}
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
{{- if hasKey .Values "podSecurityContext" -}}
securityContext: {{- toYaml .Values.podSecurityContext | nindent 2 }}
{{- else -}}
securityContext: {runAsNonRoot: true, runAsUser: 65532, runAsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
{{- end }}
{{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" "priorityClassName" }}
{{- with get $.Values $key }}
{{ toYaml (dict $key .) }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "statline.container" -}}
name: statline
image: {{ include "statline.image" . | quote }}
{{- if hasKey .Values "securityContext" }}
securityContext: {{- toYaml .Values.securityContext | nindent 2 }}
{{- else }}
securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
{{- end }}
{{- /* A server-side apply refuses a name that comes twice, so one in extraEnv replaces ours. */}}
{{- $extra := dict }}
{{- range .Values.extraEnv }}{{ $_ := set $extra .name true }}{{ end }}
env:
  {{- range $name, $field := dict "POD_NAME" "metadata.name" "POD_NAMESPACE" "metadata.namespace" "POD_IP" "status.podIP" }}
  {{- if not (hasKey $extra $name) }}
  - name: {{ $name }}
    valueFrom: {fieldRef: {fieldPath: {{ $field }}}}
  {{- end }}
  {{- end }}
  {{- if not $extra.RUST_LOG }}
  - name: RUST_LOG
    value: statline={{ .Values.log.level }}
  {{- end }}
  {{- with .Values.extraEnv }}{{ toYaml . | nindent 2 }}{{ end }}
terminationMessagePolicy: FallbackToLogsOnError
resources: {{- toYaml .Values.resources | nindent 2 }}
{{- end -}}
