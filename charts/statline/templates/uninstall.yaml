{{- /*
The hooks run before anything is deleted, under the controller's own account, rights and guards. So they need no role
of their own, and if one fails the release is still there for another try.
*/}}
{{- define "statline.hook" -}}
{{- $root := .root }}
{{- $onItsNode := dict "topologyKey" "kubernetes.io/hostname" "labelSelector" (dict "matchLabels" (include "statline.selectorLabels" $root | fromYaml)) }}
{{- $preference := dict "preferredDuringSchedulingIgnoredDuringExecution" (list (dict "weight" 100 "podAffinityTerm" $onItsNode)) -}}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "statline.name" $root | trunc 52 | trimSuffix "-" }}-{{ .name }}
  namespace: {{ $root.Release.Namespace | quote }}
  labels: {{- include "statline.labels" $root | nindent 4 }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-weight: {{ quote .weight }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
    helm.sh/hook-output-log-policy: hook-failed
spec:
  backoffLimit: 2
  {{- with .deadline }}
  activeDeadlineSeconds: {{ . }}
  {{- end }}
  template:
    metadata:
      labels:
        {{- include "statline.podLabels" (dict "root" $root "own" (include "statline.labels" $root)) | nindent 8 }}
      {{- with $root.Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      restartPolicy: Never
      serviceAccountName: {{ include "statline.name" $root }}
      {{- include "statline.pod" $root | nindent 6 }}
      # A node that runs the controller has the image, even if the registry has lost it.
      affinity: {{- merge (deepCopy ($root.Values.affinity | default dict)) (dict "podAffinity" $preference) | toYaml | nindent 8 }}
      containers:
        - {{ include "statline.container" $root | indent 10 | trim }}
          imagePullPolicy: {{ eq $root.Values.image.pullPolicy "Never" | ternary "Never" "IfNotPresent" }}
          args: {{ toJson .args }}
{{- end }}

{{- /* Every cluster has this role, and whoever installs the chart may read roles. */}}
{{- $seesTheCluster := not (empty (lookup "rbac.authorization.k8s.io/v1" "ClusterRole" "" "system:discovery")) }}
{{- if and .Values.keepOverlays (hasKey .Values "uninstallHooks" | ternary .Values.uninstallHooks $seesTheCluster) }}
# The next Job has no deadline, since its work grows with the fleet. This one fails soon if the image cannot be had, and
# Helm's error then has its name.
{{ include "statline.hook" (dict "root" . "name" "pull-image" "weight" 0 "deadline" 60 "args" (list "--version")) }}
---
{{- $args := list "uninstall" (print "--deployment=" (include "statline.name" .)) }}
{{ include "statline.hook" (dict "root" . "name" "restore" "weight" 1 "args" $args) }}
{{- end }}
