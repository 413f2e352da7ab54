x-crd: others/certificates.yaml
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
  renewing:
    row: "True | Pending | tls | a.example +1 | 90d | 29d"
    reason: Issuing
    after: {29m: Pending, 31m: Failed/Stuck}
    status:
      notBefore: now-1452h
      notAfter: now+708h
      renewalTime: now-0s
      conditions:
        - Ready=True/Ready
        - Issuing=True/Renewing
  renewal-denied:
    row: "True | Failed | tls | a.example +1 | 90d | 29d"
    reason: IssuingFailed
    message: "not approved"
    status:
      notBefore: now-1452h
      notAfter: now+708h
      conditions:
        - Ready=True/Ready
        - {type: Issuing, status: "False", reason: policy.example.com, lastTransitionTime: now-0s,
           message: "not approved"}
  trying-again:
    row: "True | Failed | tls | a.example +1 | 90d | 29d"
    reason: Retrying
    message: "Attempt 3"
    status:
      notBefore: now-1452h
      notAfter: now+708h
      renewalTime: now-12h
      lastFailureTime: now-4h
      failedIssuanceAttempts: 3
      conditions:
        - Ready=True/Ready
        - Issuing=True/Renewing
  trying-a-mended-spec:
    row: "False | Pending | tls | a.example +1 | 90d | 29d"
    reason: Issuing
    x-offline: true
    metadata: {generation: 2}
    status:
      notBefore: now-1452h
      notAfter: now+708h
      lastFailureTime: now-5m
      failedIssuanceAttempts: 1
      conditions:
        - Ready=False/RequestChanged
        - Issuing=True/RequestChanged
  bad-edit-taken-back:
    row: "True | Ready | tls | a.example +1 | 90d | 29d"
    reason: Ready
    x-offline: true
    metadata: {generation: 3}
    status:
      notBefore: now-1452h
      notAfter: now+708h
      renewalTime: now+24h
      lastFailureTime: now-2h
      failedIssuanceAttempts: 1
      conditions:
        - Ready=True/Ready
        - {type: Issuing, status: "False", reason: Failed, lastTransitionTime: now-2h, observedGeneration: 2,
           message: "the order failed"}
  edited:
    row: "True | Pending | tls | a.example +1 | 90d | 29d"
    reason: SpecChanged
    after: {9m: Pending, 11m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status:
      notBefore: now-1452h
      notAfter: now+708h
      conditions:
        - {type: Ready, status: "True", reason: Ready, lastTransitionTime: now-72h, observedGeneration: 1,
           message: "up to date"}
  edit-noticed:
    row: "False | Pending | tls | a.example +1 | 90d | 29d"
    reason: NeedsIssuing
    after: {29m: Pending, 31m: Failed/Stuck}
    status:
      notBefore: now-1452h
      notAfter: now+708h
      conditions:
        - Ready=False/RequestChanged
  renewal-due:
    row: "True | Ready | tls | a.example +1 | 90d | 29d"
    reason: Ready
    after: {61m: Failed/RenewalOverdue}
    status:
      notBefore: now-1452h
      notAfter: now+708h
      renewalTime: now-0s
      conditions:
        - Ready=True/Ready
  renewal-overdue:
    row: "True | Failed | tls | a.example +1 | 90d | 29d"
    reason: RenewalOverdue
    message: "has not begun"
    status:
      notBefore: now-1452h
      notAfter: now+708h
      renewalTime: now-12h
      conditions:
        - Ready=True/Ready
  secret-of-another:
    row: "False | Failed | tls | a.example +1 | 90d | 29d"
    reason: NotReady
    message: "IncorrectCertificate"
    status:
      notBefore: now-1452h
      notAfter: now+708h
      conditions:
        - Ready=False/IncorrectCertificate
  secret-of-another-issuer:
    row: "False | Failed | tls | a.example +1 | 90d | 29d"
    reason: SecretTaken
    message: "IncorrectIssuer"
    x-offline: true
    metadata: {generation: 1}
    status: {notBefore: now-1452h, notAfter: now+708h, conditions: [Ready=False/IncorrectIssuer/now-1m]}
  has-just-replaced-a-secret:
    row: "False | Pending | tls | a.example +1 | 90d | 29d"
    reason: NeedsIssuing
    status: {revision: 1, notBefore: now-1452h, notAfter: now+708h, conditions: [Ready=False/IncorrectIssuer/now-3m]}
  new:
    row: " | Pending | tls | a.example +1 | <none> | <none>"
    reason: NotReported
    after: {11m: Failed/Stuck}
