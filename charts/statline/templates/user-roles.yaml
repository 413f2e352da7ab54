{{- if and .Values.k0rdent.enabled .Values.k0rdent.aggregateRoles }}
{{- /*
What `statline why` reads, added to k0rdent's user roles. A tenant's role is bound in one namespace, so these rules
reach no other. Cluster-scoped kinds are only in the global roles.
*/}}
{{- range $reach, $roles := dict "namespace" (list "viewer" "editor" "admin") "global" (list "viewer" "admin") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "statline.clusterName" $ }}-{{ $reach }}-reader
  labels: {{- include "statline.labels" $ | nindent 4 }}
    {{- range $roles }}
    k0rdent.mirantis.com/aggregate-to-{{ $reach }}-{{ . }}: "true"
    {{- end }}
rules:
  - apiGroups: [k0rdent.mirantis.com]
    resources: [servicesets{{ if eq $reach "global" }}, multiclusterservices{{ end }}]
    verbs: [get, list]
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters, machinedeployments, machinepools, machines]
    verbs: [get, list]
  - apiGroups: [lib.projectsveltos.io]
    resources: [sveltosclusters]
    verbs: [get, list]
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [get, list]
  {{- if eq $reach "global" }}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list]
  - apiGroups: [statline.dev]
    resources: [displaypolicies]
    verbs: [get, list]
  {{- end }}
{{- end }}
{{- end }}
