# Installs statline with Flux. Put your own registry in `url`.
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: statline
  namespace: flux-system
spec:
  interval: 1h
  url: oci://registry.example.com/statline/charts/statline
  ref:
    tag: 0.4.0
  layerSelector:
    mediaType: application/vnd.cncf.helm.chart.content.v1.tar+gzip
    operation: copy
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: statline
  namespace: flux-system
spec:
  interval: 1h
  chartRef:
    kind: OCIRepository
    name: statline
  releaseName: statline
  targetNamespace: statline
  install:
    createNamespace: true
  upgrade:
    # By default Flux, like Helm, leaves the DisplayPolicy CRD as it was first installed.
    crds: CreateReplace
  values:
    policies: [helmrelease]
