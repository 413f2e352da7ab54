crd: k0rdent-v1.11.4/servicesets.yaml
columns: STATUS | SERVICES | CLUSTER | MULTICLUSTERSERVICE | PROVIDER | SELF-MANAGEMENT | AGE
object:
  apiVersion: k0rdent.mirantis.com/v1beta1
  kind: ServiceSet
  metadata: {namespace: default}
  spec: {cluster: a, provider: {name: sveltos}, services: [{name: dns, namespace: dns, template: dns-2}]}
samples:
  healthy:
    row: "Ready | 1/1 | a |  | sveltos | "
    status:
      deployed: true
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Deployed, lastStateTransitionTime: now-1h}
  busy:
    row: "Pending | 0/1 | a |  | sveltos | "
    status:
      deployed: false
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Provisioning, lastStateTransitionTime: now-1h}
  broken:
    row: "Failed | 0/1 | a |  | sveltos | "
    status:
      deployed: false
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Failed, lastStateTransitionTime: now-1h}
  upgrade-not-begun:
    row: "Pending | 0/1 | a |  | sveltos | "
    status:
      deployed: true
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-1, type: Helm, state: Deployed, lastStateTransitionTime: now-1h}
  provider-down:
    row: "Failed | 1/1 | a |  | sveltos | "
    status:
      deployed: true
      provider: {}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Deployed, lastStateTransitionTime: now-1h}
