apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: triggerauthentications.keda.sh
  labels:
    statline.dev/project: keda
spec:
  related:
    - name: users
      resource: scaledobjects.keda.sh
      match:
        self: self.metadata.name
        other: |-
          other.?spec.?triggers.orValue([])
            .filter(trigger, trigger.?authenticationRef.?kind.orValue('') != 'ClusterTriggerAuthentication')
            .map(trigger, trigger.?authenticationRef.?name.orValue(''))
  rules:
    - when: self.status.?scaledobjects.orValue('') != '' || self.status.?scaledjobs.orValue('') != ''
      word: Ready
      reason: InUse
      description: KEDA has recorded a user of it. It reports bad credentials on that user, not here.
    - word: Unknown
      reason: Unused
      description: KEDA has recorded no user of it.
  fields:
    - name: usedBy
      type: string
      description: The first three ScaledObjects and ScaledJobs that use it, and how many more there are.
      expression: |-
        optional.of(
          users.map(user, user.metadata.name) + self.status.?scaledjobs.orValue('').split(',').filter(job, job != '')
        ).optMap(names,
          size(names) == 0 ? '<none>'
          : size(names) > 3 ? '%s +%d'.format([names.slice(0, 3).join(','), size(names) - 3])
          : names.join(','))
  columns:
    - {name: Status, field: shortStatus}
    - {name: Used-by, field: usedBy}
    - {name: PodIdentity, jsonPath: .spec.podIdentity.provider}
    - {name: Secret, jsonPath: '.spec.secretTargetRef[*].name'}
    - {name: Env, jsonPath: '.spec.env[*].name'}
    - {name: VaultAddress, jsonPath: .spec.hashiCorpVault.address}
    - {name: Age, jsonPath: .metadata.creationTimestamp, type: date}
