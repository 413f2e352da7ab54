crd: others/certificates.yaml
columns: READY | STATUS | SECRET | DNS | LIFETIME | EXPIRES | AGE
object:
  apiVersion: cert-manager.io/v1
  kind: Certificate
  metadata: {namespace: default}
  spec: {secretName: tls, issuerRef: {name: ca}, dnsNames: [a.example, b.example]}
samples:
  healthy:
    row: "True | Ready | tls | a.example +1 | 90d | 29d"
    status: {notBefore: now-1452h, notAfter: now+708h, conditions: [Ready=True/Ready]}
  busy:
    row: "False | Pending | tls | a.example +1 | <none> | <none>"
    status: {conditions: [Ready=False/DoesNotExist, Issuing=True/DoesNotExist]}
  broken:
    row: "False | Failed | tls | a.example +1 | <none> | <none>"
    status: {conditions: [Ready=False/DoesNotExist, Issuing=False/Failed]}
  renewal-failed:
    row: "True | Failed | tls | a.example +1 | 90d | 29d"
    status: {notBefore: now-1452h, notAfter: now+708h, conditions: [Ready=True/Ready, Issuing=False/Failed]}
  expired-unnoticed:
    row: "True | Failed | tls | a.example +1 | 90d | expired"
    status: {notBefore: now-2161h, notAfter: now-1h, conditions: [Ready=True/Ready]}
