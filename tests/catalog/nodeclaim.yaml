crd: catalog/nodeclaims.karpenter.sh.json
columns: READY | STATUS | TYPE | CAPACITY | ZONE | NODE | DRIFTED | AGE
object:
  apiVersion: karpenter.sh/v1
  kind: NodeClaim
  spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}, requirements: []}
samples:
  healthy:
    row: "True | Ready | m7g.large | spot |  | node-1 | True"
    metadata: {labels: {node.kubernetes.io/instance-type: m7g.large, karpenter.sh/capacity-type: spot}}
    status: {nodeName: node-1, conditions: [Ready=True/Ready, Drifted=True/AMIDrift]}
  busy:
    row: "Unknown | Pending |  |  |  |  | "
    status:
      conditions: [Launched=True/Launched, Registered=Unknown/NodeNotFound, Ready=Unknown/UnhealthyDependents]
  broken:
    row: "Unknown | Failed |  |  |  |  | "
    status: {conditions: [Launched=Unknown/LaunchFailed, Ready=Unknown/UnhealthyDependents]}
  starting-on-an-old-release:
    row: "False | Pending |  |  |  |  | "
    status: {conditions: [Launched=True/Launched, Initialized=False/NodeNotReady, Ready=False/NodeNotReady]}
