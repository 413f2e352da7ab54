{{- /*
`statline wait` believes the stored cells only while it sees the controller renew its Lease. The Lease holds a Pod's
name and a time, and nothing else.
*/}}
{{- $subjects := list (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "Group" "name" "system:authenticated") }}
{{- if hasKey .Values "leaseReaders" }}{{ $subjects = .Values.leaseReaders }}{{ end }}
{{- if $subjects }}
{{- $name := include "statline.name" . }}
{{- $clusterName := include "statline.clusterName" . }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-lease-reader
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "statline.labels" . | nindent 4 }}
rules:
  # To see that the controller lives.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $name }}]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-lease-reader
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "statline.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-lease-reader}
subjects: {{- toYaml $subjects | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterName }}-lease-signpost
  labels: {{- include "statline.labels" . | nindent 4 }}
rules:
  # No server has this path. A user can always list their own rights, and so learns from it where the Lease is.
  - nonResourceURLs: [/statline.dev/lease/{{ .Release.Namespace }}/{{ $name }}]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $clusterName }}-lease-signpost
  labels: {{- include "statline.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $clusterName }}-lease-signpost}
subjects: {{- toYaml $subjects | nindent 2 }}
{{- end }}
