apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: clusters.postgresql.cnpg.io
  labels:
    statline.dev/project: cloudnative-pg
spec:
  variables:
    # The phase is a sentence, and its wording differs between releases.
    - {name: phase, expression: "self.status.?phase.orValue('')"}
    - {name: isHealthy, expression: "variables.phase == 'Cluster in healthy state'"}
    - name: phaseMessage
      expression: |-
        [variables.phase, self.status.?phaseReason.orValue('')].filter(part, part != '').join(': ')
    # Ready turns False when the phase stops being healthy. A switchover may follow days of waiting for the user.
    - name: workStart
      expression: |-
        [condition(self, 'Ready').?lastTransitionTime, self.status.?targetPrimaryTimestamp]
          .map(time, time.hasValue(), timestamp(time.value())).sort().reverse()[?0]
    - {name: annotations, expression: "self.metadata.?annotations.orValue({})"}
    - {name: fenced, expression: "variables.annotations[?'cnpg.io/fencedInstances'].orValue('')"}
    - {name: archiving, expression: "condition(self, 'ContinuousArchiving')"}
    - {name: backup, expression: "condition(self, 'LastBackupSucceeded')"}
    - {name: systemID, expression: "condition(self, 'ConsistentSystemID')"}
    - {name: badRoles, expression: "self.status.?managedRolesStatus.?cannotReconcile.orValue({})"}
    - name: badTablespace
      expression: self.status.?tablespacesStatus.orValue([]).filter(space, space.?error.orValue('') != '')[?0]
  rules:
    # Only a healthy cluster hibernates. It then has no Pods, so the rest of its status is out of date.
    - when: condition(self, 'cnpg.io/hibernation').?status.orValue('') == 'True'
      word: Paused
      reason: Hibernated
      since: condition(self, 'cnpg.io/hibernation').?lastTransitionTime
    - when: variables.phase == 'Failing over'
      word: Failed
      reason: FailingOver
      message: variables.phaseMessage
    - when: variables.phase == 'Not enough disk space'
      word: Failed
      reason: DiskFull
      message: variables.phaseMessage
    - when: variables.phase.matches('(?i)unrecoverable|cannot|unable|invalid|failed|error')
      word: Failed
      reason: CannotProceed
      description: The operator cannot go on.
      message: variables.phaseMessage
    - when: variables.systemID.?reason.orValue('') == 'Mismatch'
      word: Failed
      reason: SystemIDMismatch
      description: Its instances are not copies of one database.
      message: variables.systemID.?message
      since: variables.systemID.?lastTransitionTime
    # The old primary refuses to archive during every switchover.
    - when: |-
        variables.archiving.?status.orValue('') == 'False'
        && !variables.archiving.?message.orValue('').contains('switchover in progress')
      word: Failed
      reason: ArchivingFailed
      message: "'WAL archiving fails: ' + variables.archiving.?message.orValue('')"
      since: variables.archiving.?lastTransitionTime
    # The condition is also False while a backup runs.
    - when: variables.backup.?reason.orValue('') == 'LastBackupFailed'
      word: Failed
      reason: BackupFailed
      message: "'The last backup failed: ' + variables.backup.?message.orValue('')"
    - when: size(variables.badRoles) > 0
      word: Failed
      reason: RoleFailed
      description: PostgreSQL refuses a change to a managed role.
      message: |-
        variables.badRoles.map(role, 'Role %s: %s'.format([role, variables.badRoles[role].join('; ')]))[0]
    - when: variables.badTablespace.hasValue()
      word: Failed
      reason: TablespaceFailed
      message: |-
        variables.badTablespace.optMap(space, 'Tablespace %s: %s'.format([space.name, space.error]))
    - when: variables.annotations[?'cnpg.io/reconciliationLoop'].orValue('') == 'disabled'
      word: Paused
      reason: ReconciliationDisabled
    - when: variables.fenced.matches('[*a-z]')
      word: Paused
      reason: Fenced
      description: PostgreSQL has been stopped on some or all instances.
    # Until the cluster is healthy, the operator does not act on the annotation.
    - when: |-
        variables.annotations[?'cnpg.io/hibernation'].orValue('') == 'on'
        && (variables.isHealthy
          || condition(self, 'cnpg.io/hibernation').?reason.orValue('') in ['DeletingPods', 'WaitingPodsDeletion'])
      word: Paused
      reason: Hibernating
    - when: variables.phase == 'Waiting for user action'
      word: Paused
      reason: WaitingForUser
      description: An update waits for a supervised switchover.
    - when: variables.phase == 'Cluster upgrade delayed'
      word: Pending
      reason: UpgradeDelayed
      description: The operator is set to update its clusters one after another.
      timeout: never
    - when: |-
        variables.phase in ['Creating a new replica', 'Upgrading Postgres major version']
        || variables.phase == 'Setting up primary'
          && self.?spec.?bootstrap.?recovery
            .or(self.?spec.?bootstrap.?pg_basebackup)
            .or(self.?spec.?bootstrap.?initdb[?'import']).hasValue()
      word: Pending
      reason: CopyingData
      description: A replica is cloned, or the database is restored, imported or converted.
      message: variables.phaseMessage
      since: variables.workStart
      timeout: 12h
    - when: variables.phase != '' && !variables.isHealthy
      word: Pending
      reason: Progressing
      message: variables.phaseMessage
      since: variables.workStart
      timeout: 1h
    - when: variables.isHealthy && self.status.?readyInstances.orValue(0) < self.?spec.?instances.orValue(0)
      word: Pending
      reason: InstancesNotReady
      message: "'%d of %d instances are ready'.format([self.status.?readyInstances.orValue(0), self.spec.instances])"
    - {when: variables.isHealthy, word: Ready, reason: Healthy}
    - word: Pending
      reason: NotReported
      description: The operator has not reported on it.
      since: self.metadata.?creationTimestamp
      timeout: 10m
  fields:
    - name: instancesRatio
      type: string
      description: Ready instances out of desired instances.
      expression: ratio(self.status.?readyInstances.orValue(0), self.?spec.?instances.orValue(1))
  columns:
    - {name: Ready, field: instancesRatio}
    - {name: Status, field: shortStatus}
    - {name: Primary, jsonPath: .status.currentPrimary}
    - {name: Phase, jsonPath: .status.phase}
    - {name: Message, field: errorSummary, wide: true}
