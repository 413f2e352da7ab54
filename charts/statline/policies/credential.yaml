apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: credentials.k0rdent.mirantis.com
  labels:
    statline.dev/project: k0rdent
spec:
  fields:
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Ready when kcm has found its identity, which says nothing of whether the cloud accepts
        it.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : condition(self, 'CredentialReady').?observedGeneration
            .optMap(seen, seen < self.?metadata.?generation.orValue(0)).orValue(false) ? 'Pending'
        : self.status.?ready.orValue(false) ? 'Ready'
        : self.status.?conditions.orValue([]).exists(c, c.status == 'False') ? 'Failed'
        : 'Pending'
      selectable: true
    - name: identitySummary
      type: string
      description: The kind and name of the identity.
      expression: |-
        self.?spec.?identityRef.optMap(identity, identity.?kind.orValue('') + '/' + identity.?name.orValue(''))
  columns:
    - {name: Ready, jsonPath: .status.ready, type: boolean}
    - {name: Status, field: shortStatus}
    - {name: Identity, field: identitySummary}
    - {name: Region, jsonPath: .spec.region}
    - {name: Description, jsonPath: .spec.description}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
    - {name: Message, jsonPath: '.status.conditions[?(@.type=="CredentialReady")].message', wide: true}
