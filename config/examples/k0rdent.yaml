# Has k0rdent install statline on its own management cluster. Put your own registry in `url`.
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: statline
  namespace: kcm-system
  labels:
    # k0rdent's Flux sees only sources with this label.
    k0rdent.mirantis.com/managed: "true"
spec:
  type: oci
  url: oci://registry.example.com/statline/charts
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: ServiceTemplate
metadata:
  name: statline-0-4-0
  namespace: kcm-system
spec:
  helm:
    chartSpec:
      chart: statline
      version: 0.4.0
      interval: 1h
      sourceRef:
        kind: HelmRepository
        name: statline
---
apiVersion: k0rdent.mirantis.com/v1beta1
kind: MultiClusterService
metadata:
  name: statline
spec:
  # Only the management cluster has these labels.
  clusterSelector:
    matchLabels:
      k0rdent.mirantis.com/management-cluster: "true"
      sveltos-agent: present
  serviceSpec:
    provider:
      name: ksm-projectsveltos
      selfManagement: true
    services:
      - name: statline
        namespace: statline
        template: statline-0-4-0
        helmOptions:
          upgradeOptions:
            # By default Sveltos, like Helm, leaves the DisplayPolicy CRD as it was first installed. On a k0rdent that
            # lacks this option, such as v1.5, leave it out and apply the CRD before each upgrade.
            upgradeCRDs: true
