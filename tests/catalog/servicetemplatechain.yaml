crd: k0rdent-others/servicetemplatechains.yaml
columns: VALID | STATUS | TEMPLATES | AGE
object:
  apiVersion: k0rdent.mirantis.com/v1beta1
  kind: ServiceTemplateChain
  metadata: {namespace: default}
  spec: {supportedTemplates: [{name: dns-1}, {name: dns-2}]}
samples:
  healthy:
    row: "true | Ready | 2"
    status: {valid: true}
  busy:
    row: " | Pending | 2"
  broken:
    row: " | Failed | 2"
    status: {validationError: template dns-3 is not in the chain}
