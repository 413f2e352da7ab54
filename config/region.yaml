# Apply this to a region's own cluster. It makes the account with which statline reads that region, and nothing more.
# scripts/region-kubeconfig then prints the account's kubeconfig.
apiVersion: v1
kind: Namespace
metadata:
  name: statline-region
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reader
  namespace: statline-region
automountServiceAccountToken: false
---
# Kubernetes puts a token in this Secret. The token does not expire: delete the Secret to revoke it.
apiVersion: v1
kind: Secret
metadata:
  name: reader-token
  namespace: statline-region
  annotations:
    kubernetes.io/service-account.name: reader
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: statline-region-reader
rules:
  # To count a cluster's nodes, and to say why one is not ready.
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters, machinepools, machinedeployments, machines]
    verbs: [get, list, watch]
  # To see whether an adopted cluster answers.
  - apiGroups: [lib.projectsveltos.io]
    resources: [sveltosclusters]
    verbs: [get, list, watch]
  # To confirm that a service runs at the wanted template, and to see why one cannot be installed or removed.
  - apiGroups: [config.projectsveltos.io]
    resources: [profiles, clustersummaries, clusterconfigurations]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: statline-region-reader
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: statline-region-reader}
subjects:
  - {kind: ServiceAccount, name: reader, namespace: statline-region}
