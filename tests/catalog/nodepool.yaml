x-crd: catalog/nodepools.karpenter.sh.json
columns: READY | STATUS | NODECLASS | NODES | UP-TO-DATE | CPU% | MEMORY% | AGE
object:
  apiVersion: karpenter.sh/v1
  kind: NodePool
  spec:
    limits: {cpu: 64, memory: 256Gi}
    template:
      spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}, requirements: []}
samples:
  healthy:
    row: "True | Ready | default | 2 | 1/2 | 25% | 12%"
    reason: Ready
    status: {nodes: 2, resources: {cpu: "16", memory: 32505856Ki}, conditions: [Ready=True/Ready]}
    related:
      - apiVersion: karpenter.sh/v1
        kind: NodeClaim
        metadata: {name: current}
        spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}, requirements: []}
        status: {conditions: [Ready=True/Ready]}
      - apiVersion: karpenter.sh/v1
        kind: NodeClaim
        metadata: {name: drifted}
        spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}, requirements: []}
        status: {conditions: [Ready=True/Ready, Drifted=True/NodePoolDrifted]}
  busy:
    row: "Unknown | Pending | default | 0 | 0/0 | 0% | 0%"
    reason: NotReported
    status: {nodes: 0, conditions: [Ready=Unknown/AwaitingReconciliation]}
  broken:
    row: "False | Failed | default | 0 | 0/0 | - | -"
    reason: NotReady
    spec: {limits: null}
    status: {nodes: 0, conditions: [Ready=False/UnhealthyDependents]}
  nodes-never-join:
    row: "True | Failed | default | 0 | 0/0 | 0% | 0%"
    reason: RegistrationFailed
    status: {nodes: 0, conditions: [Ready=True/Ready, NodeRegistrationHealthy=False/RegistrationFailed]}
  edited:
    row: "True | Pending | default |  | 0/0 | 0% | 0%"
    reason: SpecChanged
    after: {11m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}
  invalid:
    row: "False | Failed | default | 0 | 0/0 | 0% | 0%"
    reason: Invalid
    message: NodePoolValidationFailed
    status:
      nodes: 0
      conditions: [Ready=False/UnhealthyDependents, ValidationSucceeded=False/NodePoolValidationFailed]
  node-class-missing:
    row: "False | Failed | default | 0 | 0/0 | 0% | 0%"
    message: "NodeClass default: NodeClassNotFound"
    status: {nodes: 0, conditions: [Ready=False/UnhealthyDependents, NodeClassReady=False/NodeClassNotFound]}
  node-class-new:
    row: "False | Pending | default | 0 | 0/0 | 0% | 0%"
    reason: WaitingForNodeClass
    after: {11m: Failed/Stuck}
    status: {nodes: 0, conditions: [Ready=False/UnhealthyDependents, NodeClassReady=False/NodeClassReadinessUnknown]}
  a-thousand-nodes-before-1-8:
    row: "True | Ready | default | 1000 | 0/0 | 0% | 0%"
    status: {resources: {nodes: 1k}, conditions: [Ready=True/Ready]}
