crd: k0rdent-others/servicetemplates.yaml
columns: VALID | STATUS | TYPE | VERSION | AGE
object:
  apiVersion: k0rdent.mirantis.com/v1beta1
  kind: ServiceTemplate
  metadata: {namespace: default}
  spec: {helm: {chartRef: {kind: HelmChart, name: a}}}
samples:
  healthy:
    row: "true | Ready | Helm | 1.0.2"
    status: {valid: true, chartVersion: 1.0.2}
  busy:
    row: "false | Pending | Helm | -"
    status: {valid: false, validationError: Waiting for Management creation to complete validation}
  broken:
    row: "false | Failed | Helm | -"
    status: {valid: false, validationError: failed to download chart}
