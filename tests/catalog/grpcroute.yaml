crd: catalog/grpcroutes.gateway.networking.k8s.io.json
columns: ACCEPTED | STATUS | REASON | HOSTNAMES | AGE
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {namespace: default}
  spec: {hostnames: [a.example], parentRefs: [{name: inner}, {name: outer}]}
samples:
  healthy:
    row: "2/2 | Ready | - | [\"a.example\"]"
    status:
      parents:
        - parentRef: {name: inner}
          controllerName: example.com/gateway
          conditions: [Accepted=True/Accepted, ResolvedRefs=True/ResolvedRefs]
        - parentRef: {name: outer}
          controllerName: example.com/gateway
          conditions: [Accepted=True/Accepted, ResolvedRefs=True/ResolvedRefs]
  busy:
    row: "1/2 | Pending | - | [\"a.example\"]"
    status:
      parents:
        - parentRef: {name: inner}
          controllerName: example.com/gateway
          conditions: [Accepted=True/Accepted, ResolvedRefs=True/ResolvedRefs]
  broken:
    row: "1/2 | Failed | NotAllowedByListeners | [\"a.example\"]"
    status:
      parents:
        - parentRef: {name: inner}
          controllerName: example.com/gateway
          conditions: [Accepted=True/Accepted]
        - parentRef: {name: outer}
          controllerName: example.com/gateway
          conditions: [Accepted=False/NotAllowedByListeners]
