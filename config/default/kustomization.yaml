# Needs nothing else, but has no admission webhook, because a certificate cannot be kept in git.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - statline.yaml
