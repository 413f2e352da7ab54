x-crd: catalog/gateways.gateway.networking.k8s.io.json
columns: STATUS | CLASS | ADDRESS | PROGRAMMED | LISTENERS | ROUTES | AGE
absentPaths: [status.name]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {namespace: default}
  spec: {gatewayClassName: envoy, listeners: [{name: web, port: 80, protocol: HTTP}]}
samples:
  healthy:
    row: "Ready | envoy | 192.0.2.1 | True | 1/1 | 4"
    reason: Programmed
    status:
      addresses: [{value: 192.0.2.1}]
      conditions: [Accepted=True/Accepted, Programmed=True/Programmed]
      listeners:
        - name: web
          attachedRoutes: 4
          supportedKinds: []
          conditions: [Programmed=True/Programmed, Conflicted=False/NoConflicts]
  busy:
    row: "Pending | envoy |  | False | 0/1 | 0"
    reason: NotProgrammed
    status: {conditions: [Accepted=True/Accepted, Programmed=False/AddressNotAssigned]}
  broken:
    row: "Failed | envoy |  | False | 0/1 | 0"
    reason: NotAccepted
    status: {conditions: [Accepted=False/InvalidParameters, Programmed=False/Invalid]}
  certificate-missing:
    row: "Failed | envoy |  | True | 0/1 | 4"
    reason: UnresolvedRefs
    status:
      conditions: [Accepted=True/Accepted, Programmed=True/Programmed]
      listeners:
        - name: web
          attachedRoutes: 4
          supportedKinds: []
          conditions: [ResolvedRefs=False/InvalidCertificateRef, Programmed=False/Invalid]
  edited:
    row: "Pending | envoy |  | True | 0/1 | 0"
    reason: SpecChanged
    after: {11m: Failed/Stuck}
    x-offline: true
    metadata: {generation: 2}
    status: {conditions: [{type: Programmed, status: "True", observedGeneration: 1}]}
  new:
    row: "Pending | envoy |  |  | 0/1 | 0"
    reason: NotReported
    after: {11m: Failed/Stuck}
    x-offline: true
  no-controller:
    row: "Pending | envoy |  | Unknown | 0/1 | 0"
    after: {29m: Pending, 31m: Failed/Stuck}
    x-offline: true
    metadata: {creationTimestamp: now-0s}
    status:
      conditions:
        - Accepted=Unknown/Pending/1970-01-01T00:00:00Z
        - Programmed=Unknown/Pending/1970-01-01T00:00:00Z
  listener-refused:
    row: "Failed | envoy |  |  | 0/1 | 0"
    reason: NotAccepted
    message: "Listener web: PortUnavailable"
    status:
      conditions: [Accepted=False/ListenersNotValid]
      listeners: [{name: web, attachedRoutes: 0, supportedKinds: [], conditions: [Accepted=False/PortUnavailable]}]
  address-taken:
    row: "Failed | envoy |  | False | 0/1 | 0"
    reason: Invalid
    message: AddressNotUsable
    status: {conditions: [Accepted=True/Accepted, Programmed=False/AddressNotUsable]}
  certificate-missing-under-traefik:
    row: "Failed | envoy |  |  | 0/1 | 2"
    reason: UnresolvedRefs
    message: "Listener web: InvalidCertificateRef"
    status:
      conditions: [Accepted=False/ListenersNotValid]
      listeners:
        - name: web
          attachedRoutes: 2
          supportedKinds: []
          conditions: [ResolvedRefs=False/InvalidCertificateRef, Programmed=False/Invalid]
