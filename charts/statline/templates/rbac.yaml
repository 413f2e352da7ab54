{{- $name := include "statline.name" . }}
{{- $clusterName := include "statline.clusterName" . }}
{{- $targets := include "statline.targets" . | fromJson }}
{{- $leaving := include "statline.leaving" . | fromJson }}
{{- $patchable := keys $targets $leaving | uniq }}
{{- if not .Values.keepOverlays }}
  {{- $patchable = list }}
  {{- range $crd, $target := $targets }}{{ if $target.stores }}{{ $patchable = append $patchable $crd }}{{ end }}{{ end }}
{{- end -}}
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
  {{- if $patchable }}
  {{- if .Values.keepOverlays }}
  # To put the overlay on the targets' CRDs, and on no others.
  {{- else }}
  # To tell the other replicas that it stands back from a kind. The ValidatingAdmissionPolicy allows no other change.
  {{- end }}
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
  # To confirm that a service runs at the wanted version, and to see why one cannot be installed or removed.
  - apiGroups: [config.projectsveltos.io]
    resources: [clustersummaries, clusterconfigurations]
    verbs: [list, watch]
  # To see whether Sveltos has taken up a service's current template.
  - apiGroups: [config.projectsveltos.io]
    resources: [profiles{{ if not (or .Values.scope.namespace (include "statline.selector" .)) }}, clusterprofiles{{ end }}]
    verbs: [list, watch]
  # To see whether a cluster's region can be reached.
  - apiGroups: [k0rdent.mirantis.com]
    resources: [regions]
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
  {{- if .stores }}
  # To write them. The spec and the metadata are out of reach{{ if .object }}, by the ValidatingAdmissionPolicy{{ end }}.
  {{- include "statline.writeRule" . | nindent 2 }}
  {{- end }}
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
  {{- with include "statline.sweepRules" $leaving | trim }}{{ . | nindent 2 }}{{ end }}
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
