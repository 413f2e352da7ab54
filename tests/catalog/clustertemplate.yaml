x-crd: k0rdent-others/clustertemplates.yaml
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
    message: failed to download chart
    status: {valid: false, validationError: failed to download chart}
  fetching-chart:
    row: "false | Pending |  | "
    reason: FetchingChart
    after: {11m: Failed/Stuck}
    status: {valid: false, validationError: "failed to download helm chart artifact: building artifact"}
  no-such-version:
    row: "false | Failed |  | "
    message: no chart version found
    status: {valid: false, validationError: "failed to download helm chart artifact: no chart version found"}
  not-validated:
    row: "false | Pending |  | "
    reason: NotValidated
    after: {11m: Failed/Stuck}
    status: {valid: false}
