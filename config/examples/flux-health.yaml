# A Kustomization that is Ready only once statline says that its ClusterDeployments are, and one that waits for it.
# For another kind, repeat the entry of healthCheckExprs with its apiVersion and kind. The expressions stay the same.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: clusters
  namespace: flux-system
spec:
  interval: 10m
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./clusters
  prune: true
  wait: true
  timeout: 45m
  retryInterval: 1m
  healthCheckExprs:
    - apiVersion: k0rdent.mirantis.com/v1beta1
      kind: ClusterDeployment
      # An expression cannot ask whether there is a status, and fails if it reads one that is not there.
      inProgress: >-
        has(metadata.managedFields)
        && !metadata.managedFields.exists(entry, has(entry.fieldsV1) && 'f:status' in entry.fieldsV1)
      current: status.?readyGeneration.orValue(-1) == metadata.generation
      # A failure from before the latest spec does not count, since that spec may be the repair.
      failed: >-
        status.?shortStatus.orValue('') in ['Failed', 'Degraded']
        && status.?shortStatusGeneration.orValue(metadata.generation) == metadata.generation
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
  namespace: flux-system
spec:
  interval: 10m
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./apps
  prune: true
  dependsOn:
    - name: clusters
