# The chart's defaults. It needs nothing else.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - statline.yaml
