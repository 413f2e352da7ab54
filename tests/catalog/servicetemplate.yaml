x-crd: k0rdent-others/servicetemplates.yaml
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
    message: failed to download chart
    status: {valid: false, validationError: failed to download chart}
  fetching-chart:
    row: "false | Pending | Helm | -"
    reason: FetchingChart
    after: {11m: Failed/Stuck}
    status: {valid: false, validationError: "failed to download helm chart artifact: building artifact"}
  no-such-version:
    row: "false | Failed | Helm | -"
    message: no chart version found
    status: {valid: false, validationError: "failed to download helm chart artifact: no chart version found"}
  not-validated:
    row: "false | Pending | Helm | -"
    reason: NotValidated
    after: {11m: Failed/Stuck}
    status: {valid: false}
  fetching-source:
    row: "false | Pending | Helm | -"
    reason: FetchingSource
    after: {11m: Failed/Stuck}
    status:
      valid: false
      validationError: Source is not ready
      sourceStatus: {kind: GitRepository, name: a, namespace: default, conditions: [Ready=Unknown/Progressing]}
  source-failed:
    row: "false | Failed | Helm | -"
    message: GitOperationFailed
    status:
      valid: false
      validationError: Source is not ready
      sourceStatus: {kind: GitRepository, name: a, namespace: default, conditions: [Ready=False/GitOperationFailed]}
