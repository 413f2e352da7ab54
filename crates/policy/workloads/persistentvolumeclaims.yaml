apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: persistentvolumeclaims
spec:
  rules:
    - when: self.status.?phase.orValue('') == 'Bound'
      word: Ready
      reason: Bound
    - when: self.status.?phase.orValue('') == 'Lost'
      word: Failed
      reason: Lost
      message: "'Its volume %s is gone'.format([self.?spec.?volumeName.orValue('')])"
    - word: Pending
      reason: NotBound
      description: It is not bound to a volume. Some storage classes wait for a Pod that uses it.
      message: |-
        self.?spec.?storageClassName.orValue('') == '' ? 'It has no storage class, and no volume fits it'
          : 'The storage class %s has given it no volume'.format([self.spec.storageClassName])
      since: self.metadata.?creationTimestamp
      timeout: never
  columns:
    - {name: Status, field: shortStatus}
    - {name: Message, field: errorSummary, wide: true}
