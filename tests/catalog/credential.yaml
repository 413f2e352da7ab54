crd: k0rdent-others/credentials.yaml
columns: READY | STATUS | IDENTITY | REGION | DESCRIPTION | AGE
object:
  apiVersion: k0rdent.mirantis.com/v1beta1
  kind: Credential
  metadata: {namespace: default}
  spec: {description: Staging, identityRef: {apiVersion: v1, kind: Secret, name: aws}}
samples:
  healthy:
    row: "true | Ready | Secret/aws |  | Staging"
    status: {ready: true, conditions: [CredentialReady=True/Succeeded]}
  busy:
    row: "false | Pending | Secret/aws |  | Staging"
    status: {ready: false}
  broken:
    row: "false | Failed | Secret/aws |  | Staging"
    status: {ready: false, conditions: [CredentialReady=False/Failed]}
