crd: catalog/gateways.gateway.networking.k8s.io.json
columns: STATUS | CLASS | ADDRESS | PROGRAMMED | LISTENERS | ROUTES | AGE
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {namespace: default}
  spec: {gatewayClassName: envoy, listeners: [{name: web, port: 80, protocol: HTTP}]}
samples:
  healthy:
    row: "Ready | envoy | 192.0.2.1 | True | 1/1 | 4"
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
    status: {conditions: [Accepted=True/Accepted, Programmed=False/AddressNotAssigned]}
  broken:
    row: "Failed | envoy |  | False | 0/1 | 0"
    status: {conditions: [Accepted=False/InvalidParameters, Programmed=False/Invalid]}
  certificate-missing:
    row: "Failed | envoy |  | True | 0/1 | 4"
    status:
      conditions: [Accepted=True/Accepted, Programmed=True/Programmed]
      listeners:
        - name: web
          attachedRoutes: 4
          supportedKinds: []
          conditions: [ResolvedRefs=False/InvalidCertificateRef, Programmed=False/Invalid]
