crd: k0rdent-others/clustertemplates.yaml
columns: VALID | STATUS | INFRASTRUCTURE | VERSION | AGE
object:
  apiVersion: k0rdent.mirantis.com/v1beta1
  kind: ClusterTemplate
  metadata: {namespace: default}
  spec: {helm: {chartRef: {kind: HelmChart, name: a}}}
samples:
  healthy:
    row: "true | Ready | aws | 1.0.2"
    status: {valid: true, chartVersion: 1.0.2, providers: [bootstrap-k0smotron, infrastructure-aws]}
  busy:
    row: "false | Pending |  | "
    status: {valid: false, validationError: Waiting for Management creation to complete validation}
  broken:
    row: "false | Failed |  | "
    status: {valid: false, validationError: failed to download chart}
