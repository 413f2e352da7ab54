# Lays the ClusterDeployment table out like that of Pods: NAME READY STATUS SERVICES TEMPLATE AGE, with nodes as READY.
apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: clusterdeployments.k0rdent.mirantis.com
spec:
  fields:
    # An expression can read the built-in fields.
    - name: missingNodes
      type: integer
      description: How many of the desired nodes are not ready.
      expression: self.status.?totalNodes.optMap(total, total - self.status.readyNodes)
  columns:
    - {name: Ready, field: nodesRatio}
    - {name: Status}
    - {name: Services}
    - {name: Template}
    - {name: Missing, field: missingNodes, wide: true}
