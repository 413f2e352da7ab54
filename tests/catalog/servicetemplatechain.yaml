x-crd: k0rdent-others/servicetemplatechains.yaml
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
    after: {11m: Failed/Stuck}
  broken:
    row: " | Failed | 2"
    message: dns-3
    status: {validationError: template dns-3 is not in the chain}
  never-valid:
    row: " | Failed | 1"
    message: dns-3 is not among the supported templates
    spec: {supportedTemplates: [{name: dns-1, availableUpgrades: [{name: dns-3, version: "3"}]}]}
