apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: certificates.cert-manager.io
  labels:
    statline.dev/project: cert-manager
spec:
  variables:
    - {name: ready, expression: "condition(self, 'Ready')"}
    - {name: issuing, expression: "condition(self, 'Issuing')"}
    - {name: readyStatus, expression: "variables.ready.?status.orValue('')"}
    - {name: issuingStatus, expression: "variables.issuing.?status.orValue('')"}
    - {name: generation, expression: "self.metadata.?generation.orValue(0)"}
    # cert-manager waits an hour or more after a failure, unless the spec is edited.
    - name: justEdited
      expression: |-
        variables.generation > 1
        && self.status.?lastFailureTime.optFlatMap(failure,
          variables.issuing.?lastTransitionTime.optMap(start, timestamp(start) - timestamp(failure) < duration('55m'))
        ).orValue(false)
    # When a bad edit is taken back, nothing needs issuing, and the failure stays in the status until the next renewal.
    - name: failureIsObsolete
      expression: |-
        variables.readyStatus == 'True' && has(self.status.renewalTime) && has(self.status.lastFailureTime)
        && timestamp(self.status.lastFailureTime) < timestamp(self.status.renewalTime)
        && (variables.issuing.?reason.orValue('') == 'Renewing'
          || variables.issuing.?observedGeneration.orValue(variables.generation) < variables.generation)
  rules:
    - when: self.status.?notAfter.optMap(end, isPast(end)).orValue(false)
      word: Failed
      reason: Expired
      message: |-
        'Expired at ' + self.status.notAfter + variables.issuing.?message.optMap(cause, ': ' + cause).orValue('')
      since: self.status.notAfter
    - when: |-
        variables.issuingStatus == 'True' && self.status.?failedIssuanceAttempts.orValue(0) > 0
        && !variables.justEdited && !variables.failureIsObsolete
      word: Failed
      reason: Retrying
      description: cert-manager is trying again after a failure. Its CertificateRequests have the cause.
      message: |-
        'Attempt %d to issue it failed, and cert-manager is trying again'.format([self.status.failedIssuanceAttempts])
      since: self.status.?lastFailureTime
    - when: variables.issuingStatus == 'True'
      word: Pending
      reason: Issuing
      description: It is being issued or renewed. Its CertificateRequest says what it waits for, such as an issuer.
      message: variables.issuing.?message
      since: variables.issuing.?lastTransitionTime
    - when: variables.ready.?observedGeneration.orValue(variables.generation) < variables.generation
      word: Pending
      reason: SpecChanged
      message: "'cert-manager has not reported on this spec'"
      timeout: 10m
    # The reason is the request's own, such as the name of the approver that denied it.
    - when: variables.issuingStatus == 'False' && !variables.failureIsObsolete
      word: Failed
      reason: IssuingFailed
      description: The last request failed or was denied. An earlier certificate may still be valid.
      message: variables.issuing.?message
      since: variables.issuing.?lastTransitionTime
    - when: |-
        variables.readyStatus == 'True' && self.?spec.?renewal.?policy.orValue('') != 'Disabled'
        && self.status.?renewalTime.optMap(due, isPast(timestamp(due) + duration('1h'))).orValue(false)
      word: Failed
      reason: RenewalOverdue
      description: The renewal was due over an hour ago and has not begun, so cert-manager may be down.
      message: "'The renewal that was due at ' + self.status.renewalTime + ' has not begun'"
    - {when: "variables.readyStatus == 'True'", word: Ready, reason: Ready}
    - when: |-
        variables.ready.?reason.orValue('') == 'IncorrectIssuer'
        && variables.generation == 1 && !has(self.status.revision)
        && variables.ready.?lastTransitionTime.optMap(start, isPast(timestamp(start) + duration('30s'))).orValue(false)
      word: Failed
      reason: SecretTaken
      description: Its Secret is from another issuer and is not being replaced, as when another Certificate has it.
      message: variables.ready.?message
      since: variables.ready.?lastTransitionTime
    # One controller writes Ready and another Issuing, so these show for a moment before and after the work.
    - when: |-
        variables.readyStatus == 'Unknown'
        || variables.ready.?reason.orValue('') in [
          'DoesNotExist', 'MissingData', 'RequestChanged', 'SecretMismatch', 'IncorrectIssuer', 'Pending', 'InProgress'
        ]
      word: Pending
      reason: NeedsIssuing
      message: variables.ready.?message
      since: variables.ready.?lastTransitionTime
    - when: variables.readyStatus == 'False'
      word: Failed
      reason: NotReady
      description: The Secret cannot be used, as when it belongs to another Certificate.
      message: variables.ready.?message
      since: variables.ready.?lastTransitionTime
    - word: Pending
      reason: NotReported
      message: "'cert-manager has not reported on it'"
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: dnsSummary
      type: string
      description: The first DNS name, and how many more there are.
      expression: |-
        self.?spec.?dnsNames[?0]
          .optMap(first, size(self.spec.dnsNames) > 1 ? '%s +%d'.format([first, size(self.spec.dnsNames) - 1]) : first)
          .orValue('<none>')
    - name: lifetime
      type: string
      description: How long the issued certificate is valid for, from start to end.
      expression: |-
        has(self.status.notBefore) && has(self.status.notAfter)
          ? humanDuration(timestamp(self.status.notAfter) - timestamp(self.status.notBefore))
          : '<none>'
    - name: expiresIn
      type: string
      description: The time left until the issued certificate expires.
      expression: self.status.?notAfter.optMap(end, timeLeft(end)).orValue('<none>')
  columns:
    - {name: Ready}
    - {name: Status, field: shortStatus}
    - {name: Secret}
    - {name: DNS, field: dnsSummary}
    - {name: Lifetime, field: lifetime}
    - {name: Expires, field: expiresIn}
    - {name: Message, field: errorSummary, wide: true}
    - {name: Detail, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
