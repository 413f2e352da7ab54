{{- $name := include "statline.name" . }}
{{- $clusterName := include "statline.clusterName" . }}
{{- $targets := include "statline.targets" . | fromJson }}
{{- $leaving := include "statline.leaving" . | fromJson }}
{{- $patchable := keys $targets $leaving -}}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "statline.metadata" . | nindent 2 }}
  {{- with (.Values.serviceAccount).annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterName }}
  labels: {{- include "statline.labels" . | nindent 4 }}
rules:
  # To notice kinds coming and going, read a target's schema, and find an overlay whose policy is gone.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  {{- if and .Values.keepOverlays $patchable }}
  # To put the overlay on the targets' CRDs, and on no others.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: {{- $patchable | sortAlpha | toYaml | nindent 6 }}
    verbs: [patch]
  {{- end }}
  # To read the policies.
  - apiGroups: [statline.dev]
    resources: [displaypolicies]
    verbs: [list, watch]
  {{- if .Values.keepOverlays }}
  # To report on them.
  - apiGroups: [statline.dev]
    resources: [displaypolicies/status]
    verbs: [patch]
  {{- end }}
  # To report a write fight, and an object that enters or leaves Failed or Degraded.
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create]
  {{- if .Values.k0rdent.enabled }}
  # To count the services that a cluster wants and has.
  - apiGroups: [k0rdent.mirantis.com]
    resources: [multiclusterservices, servicesets]
    verbs: [list, watch]
  # To count its nodes.
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters, machinedeployments, machinepools]
    verbs: [list, watch]
  # To see whether an adopted cluster answers.
  - apiGroups: [lib.projectsveltos.io]
    resources: [sveltosclusters]
    verbs: [list, watch]
  # To see whether Helm has acted on a cluster's spec.
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [list, watch]
  {{- end }}
  {{- range $targets }}
  {{- if .fields }}
  # To compute the display fields of {{ .plural }}.
  - apiGroups: [{{ .group }}]
    resources: [{{ .plural }}]
    verbs: [list, watch]
  # To write them. The spec and the metadata are out of reach{{ if .object }}, by the ValidatingAdmissionPolicy{{ end }}.
  {{- include "statline.writeRule" . | nindent 2 }}
  {{- $target := .plural }}
  {{- range .related }}
  # To join {{ .plural }} with {{ $target }}.
  - apiGroups: [{{ quote .group }}]
    resources: [{{ .plural }}]
    verbs: [list, watch]
  {{- end }}
  {{- end }}
  {{- end }}
  {{- if .Values.keepOverlays }}
  {{- range $leaving }}
  # To remove the values of a policy that has been dropped.
  - apiGroups: [{{ .group }}]
    resources: [{{ .plural }}]
    verbs: [list]
  {{- include "statline.writeRule" . | nindent 2 }}
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $clusterName }}
  labels: {{- include "statline.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $clusterName }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "statline.metadata" . | nindent 2 }}
rules:
  # To elect the replica that writes.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $name }}]
    verbs: [get, update]
  # To make that Lease. RBAC cannot limit create by name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "statline.metadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
