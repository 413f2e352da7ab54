x-crd: catalog/nodeclaims.karpenter.sh.json
columns: READY | STATUS | TYPE | CAPACITY | ZONE | NODE | DRIFTED | AGE
object:
  apiVersion: karpenter.sh/v1
  kind: NodeClaim
  spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}, requirements: []}
samples:
  healthy:
    row: "True | Ready | m7g.large | spot |  | node-1 | True"
    reason: Ready
    metadata: {labels: {node.kubernetes.io/instance-type: m7g.large, karpenter.sh/capacity-type: spot}}
    status: {nodeName: node-1, conditions: [Ready=True/Ready, Drifted=True/AMIDrift]}
  busy:
    row: "Unknown | Pending |  |  |  |  | "
    reason: Starting
    status:
      conditions: [Launched=True/Launched, Registered=Unknown/NodeNotFound, Ready=Unknown/UnhealthyDependents]
  broken:
    row: "Unknown | Failed |  |  |  |  | "
    reason: LaunchFailed
    status: {conditions: [Launched=Unknown/LaunchFailed, Ready=Unknown/UnhealthyDependents]}
  starting-on-an-old-release:
    row: "False | Pending |  |  |  |  | "
    status: {conditions: [Launched=True/Launched, Initialized=False/NodeNotReady, Ready=False/NodeNotReady]}
  new:
    row: " | Pending |  |  |  |  | "
    reason: NotReported
    after: {11m: Failed/Stuck}
  two-nodes:
    row: "False | Failed |  |  |  |  | "
    reason: RegistrationFailed
    message: MultipleNodesFound
    status: {conditions: [Launched=True/Launched, Registered=False/MultipleNodesFound, Ready=False/UnhealthyDependents]}
  no-longer-ready:
    row: "False | Failed |  |  |  |  | "
    reason: NotReady
    status: {conditions: [Launched=True/Launched, Initialized=True/Initialized, Ready=False/UnhealthyDependents]}
  smaller-than-promised:
    row: "True | Failed |  |  |  |  | "
    reason: Inconsistent
    status: {conditions: [Ready=True/Ready, ConsistentStateFound=False/ConsistencyCheckFailed]}
  being-replaced:
    row: "True | Pending |  |  |  |  | "
    reason: Disrupting
    after: {1h: Pending, 2h: Failed/Stuck}
    status: {conditions: [Ready=True/Ready, DisruptionReason=True/Underutilized]}
  taint-never-lifted:
    row: "Unknown | Failed |  |  |  |  | "
    reason: Stuck
    message: StartupTaintsExist
    x-offline: true
    metadata: {creationTimestamp: now-2h}
    status:
      conditions:
        - Launched=True/Launched
        - Registered=True/Registered
        - Initialized=Unknown/StartupTaintsExist/now-2h
        - Ready=Unknown/UnhealthyDependents
