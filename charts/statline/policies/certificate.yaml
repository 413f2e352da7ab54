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
      description: "The state in one word: Ready, Pending, Failed, Paused, Deleting or Unknown."
      expression: shortStatus(self)
      selectable: true
    - name: dnsSummary
      type: string
      description: The first DNS name, and how many more there are.
      expression: >-
        self.?spec.?dnsNames[?0]
          .optMap(first, size(self.spec.dnsNames) > 1 ? '%s +%d'.format([first, size(self.spec.dnsNames) - 1]) : first)
          .orValue('<none>')
    - name: lifetime
      type: string
      description: How long the issued certificate is valid for, from start to end.
      expression: >-
        has(self.status.notBefore) && has(self.status.notAfter)
          ? humanDuration(timestamp(self.status.notAfter) - timestamp(self.status.notBefore))
          : '<none>'
  columns:
    - {name: Ready}
    - {name: Status, field: shortStatus}
    - {name: Secret}
    - {name: DNS, field: dnsSummary}
    - {name: Lifetime, field: lifetime}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="Ready")].message', wide: true}
