apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: certificates.cert-manager.io
  labels:
    statline.dev/project: cert-manager
spec:
  fields:
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Pending while it is issued or renewed. Failed once it has expired, or when the last
        attempt to issue it failed.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : self.status.?notAfter.optMap(end, isPast(end)).orValue(false) ? 'Failed'
        : condition(self, 'Issuing').?status.orValue('') == 'True' ? 'Pending'
        : condition(self, 'Ready').?observedGeneration
            .optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false) ? 'Pending'
        : condition(self, 'Issuing').?status.orValue('') == 'False'
          && condition(self, 'Issuing').?reason.orValue('') == 'Failed' ? 'Failed'
        : condition(self, 'Ready').?status.orValue('') == 'True' ? 'Ready'
        : condition(self, 'Ready').?reason.orValue('') in ['DoesNotExist', 'Pending', 'InProgress'] ? 'Pending'
        : condition(self, 'Ready').?status.orValue('') == 'False' ? 'Failed'
        : 'Pending'
      selectable: true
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
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
