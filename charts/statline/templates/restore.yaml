{{- /*
Runs after the release is deleted: any earlier, the controller and its webhook would put the overlays back.
The release's rights are gone by then, so the hook brings its own, which last only while it runs.
*/}}
{{- define "statline.hook" -}}
labels: {{- include "statline.labels" .root | nindent 2 }}
annotations:
  helm.sh/hook: post-delete
  helm.sh/hook-weight: {{ quote .weight }}
  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
{{- /* statline makes its Lease itself. Helm deletes it to make room for this one, and then deletes this one too. */}}
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: {{ include "statline.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  {{- include "statline.hook" (dict "root" . "weight" 0) | nindent 2 }}
{{- if .Values.keepOverlays }}
{{- $name := print (include "statline.name" .) "-restore" }}
{{- $clusterName := print (include "statline.clusterName" .) "-restore" }}
{{- $first := include "statline.hook" (dict "root" . "weight" 0) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  {{- $first | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterName }}
  {{- $first | nindent 2 }}
rules:
  # To find every overlay and take it off. The chart cannot name the targets of policies that were applied by hand.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, patch]
  {{- range list "statline.targets" "statline.leaving" }}
  {{- with include "statline.sweepRules" (include . $ | fromJson) | trim }}{{ . | nindent 2 }}{{ end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $clusterName }}
  {{- $first | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $clusterName }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  {{- include "statline.hook" (dict "root" . "weight" 1) | nindent 2 }}
spec:
  backoffLimit: 3
  activeDeadlineSeconds: 240
  template:
    metadata:
      labels:
        {{- include "statline.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      restartPolicy: Never
      serviceAccountName: {{ $name }}
      {{- include "statline.pod" . | nindent 6 }}
      containers:
        - {{ include "statline.container" . | indent 10 | trim }}
          args: [restore]
{{- end }}
