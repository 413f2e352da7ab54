{{- define "statline.userRole" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "statline.clusterName" .root }}-{{ .name }}-reader
  labels: {{- include "statline.labels" .root | nindent 4 }}
    {{- range .roles }}
    k0rdent.mirantis.com/aggregate-to-{{ . }}: "true"
    {{- end }}
{{- end }}

{{- /* What `statline why` and `wait` read, added to k0rdent's user roles. For the rest they use the stored cells. */}}
{{- if and .Values.k0rdent.enabled .Values.k0rdent.aggregateRoles }}
{{- range $reach, $roles := dict "namespace" (list "namespace-viewer" "namespace-editor" "namespace-admin") "global" (list "global-viewer" "global-admin") }}
---
{{ include "statline.userRole" (dict "root" $ "name" $reach "roles" $roles) }}
rules:
  # To count a cluster's nodes, and to say why one is not ready.
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters, machinedeployments, machinepools, machines]
    verbs: [get, list, watch]
  # To see whether an adopted cluster answers.
  - apiGroups: [lib.projectsveltos.io]
    resources: [sveltosclusters]
    verbs: [get, list, watch]
  # To confirm that a service runs at the wanted version.
  - apiGroups: [config.projectsveltos.io]
    resources: [clusterconfigurations]
    verbs: [get, list, watch]
  {{- if eq $reach "global" }}
  # To lay out a kind's table, and to find its policy.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list]
  - apiGroups: [statline.dev]
    resources: [displaypolicies]
    verbs: [get, list]
  {{- end }}
{{- end }}
---
# These kinds hold the administrator's Helm values, which may be passwords, or say how a region is reached.
{{ include "statline.userRole" (dict "root" . "name" "admin" "roles" (list "global-admin")) }}
rules:
  # To count the services that a cluster wants and has, and to see whether its region can be reached.
  - apiGroups: [k0rdent.mirantis.com]
    resources: [servicesets, multiclusterservices, regions]
    verbs: [get, list, watch]
  # To see whether Sveltos has taken up a service's current template, and why one cannot be installed or removed.
  - apiGroups: [config.projectsveltos.io]
    resources: [profiles, clusterprofiles, clustersummaries]
    verbs: [get, list, watch]
  # To see whether Helm has acted on a cluster's spec.
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [get, list, watch]
{{- end }}
