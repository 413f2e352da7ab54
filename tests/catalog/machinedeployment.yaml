x-crd: cluster-api/machinedeployments.yaml
columns: CLUSTER | READY | STATUS | UP-TO-DATE | PHASE | VERSION | AGE
absentPaths: [status.failureMessage, status.failureReason]
object:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeployment
  metadata: {namespace: default}
  spec:
    clusterName: a
    replicas: 3
    selector: {matchLabels: {pool: a}}
    template:
      spec:
        clusterName: a
        version: v1.34.1
        bootstrap: {dataSecretName: a}
        infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachine, name: a}
samples:
  healthy:
    row: "a | 3/3 | Ready | 3 | Running | v1.34.1"
    status:
      phase: Running
      replicas: 3
      readyReplicas: 3
      upToDateReplicas: 3
      conditions: [Available=True/Available]
  busy:
    row: "a | 3/3 | Pending | 1 | Running | v1.34.1"
    status:
      phase: Running
      replicas: 4
      readyReplicas: 3
      upToDateReplicas: 1
      conditions: [Available=True/Available, RollingOut=True/RollingOut]
  broken:
    row: "a | 1/3 | Failed | 3 | Running | v1.34.1"
    reason: Stuck
    status:
      phase: Running
      replicas: 3
      readyReplicas: 1
      upToDateReplicas: 3
      conditions: [Available=False/NotAvailable/now-1h]
  v1beta1-busy:
    row: "a | 1/3 | Pending | 3 | ScalingUp | v1.34.1"
    x-offline: true
    apiVersion: cluster.x-k8s.io/v1beta1
    status: {phase: ScalingUp, replicas: 3, readyReplicas: 1, updatedReplicas: 3}
  long-rollout:
    row: "a | 3/3 | Pending | 2 | ScalingDown | v1.34.1"
    after: {50m: Pending, 61m: Failed/Stuck}
    status:
      phase: ScalingDown
      replicas: 4
      readyReplicas: 3
      upToDateReplicas: 2
      conditions:
        - Available=True/Available/now-96h
        - RollingOut=True/RollingOut/now-5h
        - ScalingDown=True/ScalingDown/now-2m
  on-delete:
    row: "a | 3/3 | Pending | 0 | Running | v1.34.1"
    after: {48h: Pending/WaitingForDeletes}
    spec: {rollout: {strategy: {type: OnDelete}}}
    status:
      phase: Running
      replicas: 3
      readyReplicas: 3
      upToDateReplicas: 0
      conditions: [Available=True/Available/now-96h, RollingOut=True/RollingOut/now-5h]
  no-template:
    row: "a | 0/3 | Pending | 0 | ScalingUp | v1.34.1"
    reason: TemplateMissing
    after: {6m: Failed/Stuck}
    status:
      phase: ScalingUp
      replicas: 0
      readyReplicas: 0
      upToDateReplicas: 0
      conditions:
        - type: ScalingUp
          status: "True"
          reason: ScalingUp
          message: Scaling up from 0 to 3 replicas is blocked because DevMachineTemplate does not exist
          lastTransitionTime: now-0s
  one-machine-down:
    row: "a | 2/3 | Pending | 3 | Running | v1.34.1"
    reason: MachinesNotReady
    after: {61m: Failed/Stuck}
    status:
      phase: Running
      replicas: 3
      readyReplicas: 2
      upToDateReplicas: 3
      conditions: [Available=True/Available/now-96h, MachinesReady=False/NotReady]
  remediating:
    row: "a | 2/3 | Failed | 3 | Running | v1.34.1"
    reason: Remediating
    status:
      phase: Running
      replicas: 3
      readyReplicas: 2
      upToDateReplicas: 3
      conditions: [Available=True/Available/now-96h, Remediating=True/Remediating]
  scales-but-is-never-available:
    row: "a | 0/3 | Failed | 3 | Running | v1.34.1"
    reason: NotAvailable
    status:
      phase: Running
      replicas: 3
      readyReplicas: 0
      upToDateReplicas: 3
      conditions: [Available=False/NotAvailable/now-48h, ScalingUp=True/ScalingUp]
  paused:
    row: "a | 3/3 | Paused | 3 | Running | v1.34.1"
    spec: {paused: true}
    status:
      phase: Running
      replicas: 3
      readyReplicas: 3
      upToDateReplicas: 3
      conditions: [Available=True/Available/now-96h]
  unknown:
    row: "a | 3/3 | Unknown | 3 | Unknown | v1.34.1"
    status:
      phase: Unknown
      replicas: 3
      readyReplicas: 3
      upToDateReplicas: 3
  edited:
    row: "a | 3/3 | Pending | 3 | Running | v1.34.1"
    x-offline: true
    reason: NotObserved
    metadata: {generation: 2}
    status:
      phase: Running
      replicas: 3
      readyReplicas: 3
      upToDateReplicas: 3
      observedGeneration: 1
      conditions: [Available=True/Available/now-96h]
  new:
    row: "a | 0/3 | Pending | 0 |  | v1.34.1"
    after: {31m: Failed/Stuck}
  v1beta1-failed:
    row: "a | 0/3 | Failed | 0 | Failed | v1.34.1"
    x-offline: true
    apiVersion: cluster.x-k8s.io/v1beta1
    status: {phase: Failed}
  v1beta1-error:
    row: "a | 0/3 | Failed | 0 | ScalingUp | v1.34.1"
    x-offline: true
    apiVersion: cluster.x-k8s.io/v1beta1
    status: {phase: ScalingUp, conditions: [Ready=False/MachineCreationFailed]}
  rollout-just-begun:
    row: "a | 3/3 | Pending | 3 | Running | v1.34.1"
    reason: Scaling
    status:
      observedGeneration: 1
      phase: Running
      replicas: 3
      readyReplicas: 3
      upToDateReplicas: 3
      deprecated: {v1beta1: {readyReplicas: 3, unavailableReplicas: 1, updatedReplicas: 0}}
      conditions: [Available=True/Available, RollingOut=False/NotRollingOut, MachinesUpToDate=True/UpToDate]
  rollout-just-ended:
    row: "a | 3/3 | Ready | 3 | Running | v1.34.1"
    status:
      observedGeneration: 1
      phase: Running
      replicas: 3
      readyReplicas: 3
      upToDateReplicas: 3
      deprecated: {v1beta1: {readyReplicas: 2, unavailableReplicas: 1, updatedReplicas: 3}}
      conditions: [Available=True/Available, RollingOut=False/NotRollingOut, MachinesUpToDate=True/UpToDate]
