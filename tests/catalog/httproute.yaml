x-crd: catalog/httproutes.gateway.networking.k8s.io.json
columns: ACCEPTED | STATUS | REASON | HOSTNAMES | AGE
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {namespace: default}
  spec: {hostnames: [a.example], parentRefs: [{name: inner, namespace: kube-public}, {name: outer, namespace: kube-public}]}
samples:
  healthy:
    related:
      - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: inner, namespace: kube-public}, spec: {gatewayClassName: a, listeners: [{name: web, port: 80, protocol: HTTP}]}}
      - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: outer, namespace: kube-public}, spec: {gatewayClassName: a, listeners: [{name: web, port: 80, protocol: HTTP}]}}
    row: "2/2 | Ready | - | [\"a.example\"]"
    reason: Accepted
    status:
      parents:
        - parentRef: {name: inner, namespace: kube-public}
          controllerName: example.com/gateway
          conditions: [Accepted=True/Accepted, ResolvedRefs=True/ResolvedRefs]
        - parentRef: {name: outer, namespace: kube-public}
          controllerName: example.com/gateway
          conditions: [Accepted=True/Accepted, ResolvedRefs=True/ResolvedRefs]
  busy:
    row: "1/2 | Pending | - | [\"a.example\"]"
    reason: NotReported
    after: {9m: Pending, 11m: Failed/Stuck}
    status:
      parents:
        - parentRef: {name: inner, namespace: kube-public}
          controllerName: example.com/gateway
          conditions: [Accepted=True/Accepted, ResolvedRefs=True/ResolvedRefs]
  broken:
    row: "1/2 | Failed | NotAllowedByListeners | [\"a.example\"]"
    reason: NotAccepted
    status:
      parents:
        - parentRef: {name: inner, namespace: kube-public}
          controllerName: example.com/gateway
          conditions: [Accepted=True/Accepted]
        - parentRef: {name: outer, namespace: kube-public}
          controllerName: example.com/gateway
          conditions: [Accepted=False/NotAllowedByListeners]
  backend-missing:
    row: "2/2 | Failed | BackendNotFound | [\"a.example\"]"
    status:
      parents:
        - parentRef: {name: inner, namespace: kube-public}
          controllerName: example.com/gateway
          conditions: [Accepted=True/Accepted, ResolvedRefs=False/BackendNotFound]
        - parentRef: {name: outer, namespace: kube-public}
          controllerName: example.com/gateway
          conditions: [Accepted=True/Accepted]
  parent-taken-out:
    row: "1/1 | Ready | - | [\"a.example\"]"
    x-offline: true
    metadata: {generation: 2}
    spec: {parentRefs: [{name: inner, namespace: kube-public}]}
    status:
      parents:
        - parentRef: {name: inner, namespace: kube-public}
          controllerName: example.com/gateway
          conditions: [{type: Accepted, status: "True", observedGeneration: 2}]
        - parentRef: {name: outer, namespace: kube-public}
          controllerName: example.com/gateway
          conditions: [{type: Accepted, status: "False", observedGeneration: 1}]
  rule-dropped:
    row: "1/2 | Failed | UnsupportedValue | [\"a.example\"]"
    reason: PartiallyInvalid
    message: "inner: UnsupportedValue"
    status:
      parents:
        - parentRef: {name: inner, namespace: kube-public}
          controllerName: example.com/gateway
          conditions: [Accepted=True/Accepted, PartiallyInvalid=True/UnsupportedValue]
  not-programmed:
    row: "0/2 | Pending | Pending | [\"a.example\"]"
    reason: NotProgrammed
    after: {31m: Failed/Stuck}
    status:
      parents:
        - parentRef: {name: inner, namespace: kube-public}
          controllerName: example.com/gateway
          conditions: [Accepted=Unknown/Pending]
  fault-behind-a-wait:
    row: "0/2 | Failed | RefNotPermitted | [\"a.example\"]"
    reason: UnresolvedRefs
    message: "inner: RefNotPermitted"
    status:
      parents:
        - parentRef: {name: inner, namespace: kube-public}
          controllerName: example.com/gateway
          conditions: [Accepted=Unknown/Pending, ResolvedRefs=False/RefNotPermitted]
  refused-with-no-message:
    row: "0/2 | Failed | NoMatchingParent | [\"a.example\"]"
    message: "Parent inner: NoMatchingParent"
    status:
      parents:
        - parentRef: {name: inner, namespace: kube-public}
          controllerName: example.com/gateway
          conditions:
            - {type: Accepted, status: "False", reason: NoMatchingParent, message: "", lastTransitionTime: now-0s}
  gateway-gone:
    row: "1/1 | Failed | - | [\"a.example\"]"
    reason: GatewayNotFound
    message: Gateway default/gone does not exist
    related:
      - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gone-httproute, namespace: kube-public}, spec: {gatewayClassName: a, listeners: [{name: web, port: 80, protocol: HTTP}]}}
    spec: {parentRefs: [{name: gone}]}
    status:
      parents:
        - {parentRef: {name: gone}, controllerName: example.com/gateway, conditions: [Accepted=True/Accepted]}
  mesh:
    row: "1/1 | Ready | - | [\"a.example\"]"
    spec: {parentRefs: [{name: shop, kind: Service, group: ""}]}
    status:
      parents:
        - {parentRef: {name: shop}, controllerName: example.com/mesh, conditions: [Accepted=True/Accepted]}
