apiVersion: v2
name: statline
description: Makes plain kubectl get on custom resources read as it does for Pods
type: application
version: 0.4.0
appVersion: 0.4.0
kubeVersion: ">=1.30.0-0"
keywords: [k0rdent, kubectl, crd, printer-columns]
annotations:
  artifacthub.io/license: Apache-2.0
