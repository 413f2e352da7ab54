{{- $name := include "statline.name" . }}
{{- $clusterName := include "statline.clusterName" . }}
{{- $targets := include "statline.targets" . | fromJson }}
{{- $groups := include "statline.groups" . | fromJson }}
{{- $patchable := keys $targets }}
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
  {{- if $groups }}
  # To put the overlay on the groups' CRDs, also on later ones. RBAC cannot name a group's CRDs, so the guard does.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [patch]
  {{- else if $patchable }}
  {{- if .Values.keepOverlays }}
  # To put the overlay on the targets' CRDs, and on no others. The guard pins the owner's part.
  {{- else }}
  # To tell the other replicas that it stands back from a kind. The guard allows no other change.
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
  # To report a write fight, a webhook that is not called, and an object that enters or leaves Failed or Degraded.
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create]
  {{- if .Values.admission.enabled }}
  # To give its own webhooks their certificates and their secret path. The guard pins the rest.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [{{ $clusterName }}]
    verbs: [get, list, watch, patch]
  {{- end }}
  {{- if .Values.keepOverlays }}
  # To keep the rights that it needs to take an overlay off. The server lets it add only rights that it has.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [{{ $clusterName }}-cleanup]
    verbs: [get, patch]
  {{- end }}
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
  # To write them. The guard pins the rest.
  - apiGroups: [{{ .group }}]
    resources: [{{ .plural }}/status{{ if .object }}, {{ .plural }}{{ end }}]
    verbs: [patch]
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
  {{- range $group, $entry := $groups }}
  # To compute the display fields of each kind in {{ $group }}.
  - apiGroups: [{{ $group }}]
    resources: ["*"]
    verbs: [list, watch]
  # To write them. The guard pins the rest.
  - apiGroups: [{{ $group }}]
    resources: ["*/status"]
    verbs: [patch]
  {{- range ($entry.spec).related }}
  {{- $kind := splitn "." 2 .resource }}
  # To join {{ $kind._0 }} with them.
  - apiGroups: [{{ $kind._1 | default "" | quote }}]
    resources: [{{ $kind._0 }}]
    verbs: [list, watch]
  {{- end }}
  {{- end }}
  {{- if and .Values.keepOverlays (or $targets $groups) }}
  # To know which kinds and groups this release covers. Nothing is served at these paths.
  - verbs: [get]
    nonResourceURLs:
      {{- range $crd, $target := $targets }}
      - /statline.dev/policies/{{ $target.group }}/{{ $crd }}
      {{- end }}
      {{- range $group, $_ := $groups }}
      - /statline.dev/policies/{{ $group }}/*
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
{{- if .Values.keepOverlays }}
---
# An upgrade or a rollback that drops a policy drops its rights at the same moment. So while a CRD has an overlay, the
# controller keeps here the rules that it needs to take it off. The chart leaves `rules` out, so no tool resets them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterName }}-cleanup
  labels: {{- include "statline.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $clusterName }}-cleanup
  labels: {{- include "statline.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $clusterName }}-cleanup}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}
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
  # To make that Lease, and to try the webhook with a dry run. RBAC cannot limit create by name, so the guard does.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  # To make its Deployment the Lease's owner, and to see that it is being uninstalled.
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [{{ $name }}]
    verbs: [get]
  {{- if .Values.keepOverlays }}
  # For the uninstall hook to stop the controller, which would put the overlays back.
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [{{ $name }}]
    verbs: [delete]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "statline.metadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
