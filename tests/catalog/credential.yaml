x-crd: k0rdent-others/credentials.yaml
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
    after: {11m: Failed/Stuck}
    status: {ready: false}
  broken:
    row: "false | Failed | Secret/aws |  | Staging"
    status: {ready: false, conditions: [CredentialReady=False/Failed]}
  no-identity:
    row: "false | Failed | Secret/aws |  | Staging"
    message: Secret default/aws not found
    status:
      ready: false
      conditions:
        - type: CredentialReady
          status: "False"
          reason: Failed
          message: ClusterIdentity object of Kind=Secret default/aws not found
          lastTransitionTime: now-0s
  edited:
    row: "true | Pending | Secret/aws |  | Staging"
    reason: NotObserved
    after: {9m: Pending, 11m: Failed/Stuck}
    status:
      ready: true
      conditions:
        - type: CredentialReady
          status: "True"
          reason: Succeeded
          message: Credential is ready
          lastTransitionTime: now-48h
          observedGeneration: 0
  not-copied-to-the-region:
    row: "false | Failed | Secret/aws | west | Staging"
    x-offline: true
    reason: Stuck
    message: in kcm's own namespace
    metadata: {creationTimestamp: now-11m}
    spec: {region: west}
    status: {ready: false}
