{{- if and .Values.k0rdent.enabled .Values.k0rdent.aggregateRoles }}
{{- /*
What `statline why` and `wait` read, added to k0rdent's user roles. A tenant's role is bound in one namespace, so these rules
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
  # To count the services that a cluster wants and has.
  - apiGroups: [k0rdent.mirantis.com]
    resources: [servicesets{{ if eq $reach "global" }}, multiclusterservices{{ end }}]
    verbs: [get, list, watch]
  # To count its nodes, and to say why one is not ready.
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters, machinedeployments, machinepools, machines]
    verbs: [get, list, watch]
  # To see whether an adopted cluster answers.
  - apiGroups: [lib.projectsveltos.io]
    resources: [sveltosclusters]
    verbs: [get, list, watch]
  # To confirm that a service runs at the wanted version, and to see why one cannot be installed or removed.
  - apiGroups: [config.projectsveltos.io]
    resources: [clustersummaries, clusterconfigurations]
    verbs: [get, list, watch]
  # To see whether Sveltos has taken up a service's current template.
  - apiGroups: [config.projectsveltos.io]
    resources: [profiles{{ if eq $reach "global" }}, clusterprofiles{{ end }}]
    verbs: [get, list, watch]
  # To see whether Helm has acted on a cluster's spec.
  - apiGroups: [helm.toolkit.fluxcd.io]
    resources: [helmreleases]
    verbs: [get, list, watch]
  {{- if eq $reach "global" }}
  # To see whether a cluster's region can be reached.
  - apiGroups: [k0rdent.mirantis.com]
    resources: [regions]
    verbs: [get, list, watch]
  # To lay out a kind's table, and to find its policy.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list]
  - apiGroups: [statline.dev]
    resources: [displaypolicies]
    verbs: [get, list]
  {{- end }}
{{- end }}
{{- end }}
