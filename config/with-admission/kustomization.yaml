# The same as ../default, but cert-manager makes the webhook's certificate.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - statline.yaml
