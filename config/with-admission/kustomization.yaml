# The recommended install without Helm. cert-manager, which k0rdent brings, makes the webhook's certificate.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - statline.yaml
