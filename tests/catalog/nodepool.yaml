crd: catalog/nodepools.karpenter.sh.json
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
    status: {nodes: 0, conditions: [Ready=Unknown/AwaitingReconciliation]}
  broken:
    row: "False | Failed | default | 0 | 0/0 | - | -"
    spec: {limits: null}
    status: {nodes: 0, conditions: [Ready=False/UnhealthyDependents]}
  nodes-never-join:
    row: "True | Failed | default | 0 | 0/0 | 0% | 0%"
    status: {nodes: 0, conditions: [Ready=True/Ready, NodeRegistrationHealthy=False/RegistrationFailed]}
