x-crd: k0rdent-v1.11.4/servicesets.yaml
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
    after: {61m: Failed/Stuck}
    status:
      deployed: false
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Provisioning, lastStateTransitionTime: now-1h}
  broken:
    row: "Failed | 0/1 | a |  | sveltos | "
    message: dns
    status:
      deployed: false
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Failed, lastStateTransitionTime: now-1h}
  upgrade-not-begun:
    row: "Pending | 0/1 | a |  | sveltos | "
    after: {1h: Pending, 121m: Failed/Stuck}
    status:
      deployed: true
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-1, type: Helm, state: Deployed, lastStateTransitionTime: now-1h}
  provider-down:
    row: "Failed | 1/1 | a |  | sveltos | "
    message: sveltos is not ready
    status:
      deployed: true
      provider: {}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Deployed, lastStateTransitionTime: now-1h}
  profile-failed:
    row: "Failed | 1/1 | a |  | sveltos | "
    reason: ProfileFailed
    status:
      deployed: true
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Deployed, lastStateTransitionTime: now-1h}
      conditions: [ServiceSetProfile=False/ServiceSetHelmChartsBuildFailed]
  profile-not-ready:
    row: "Pending | 1/1 | a |  | sveltos | "
    reason: ProfileNotReady
    after: {31m: Failed/Stuck}
    status:
      deployed: true
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Deployed, lastStateTransitionTime: now-1h}
      conditions: [ServiceSetProfile=False/ServiceSetProfileNotReady]
  failed-then-edited:
    row: "Pending | 0/1 | a |  | sveltos | "
    reason: NotObserved
    status:
      deployed: false
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Failed, lastStateTransitionTime: now-1h}
      conditions:
        - type: ServiceSetProfile
          status: "True"
          reason: ServiceSetProfileReady
          message: Profile is ready
          lastTransitionTime: now-48h
          observedGeneration: 0
  paused:
    row: "Paused | 1/1 | a |  | sveltos | "
    metadata: {annotations: {k0rdent.mirantis.com/service-set-paused: "true"}}
    status:
      deployed: true
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Deployed, lastStateTransitionTime: now-1h}
  paused-and-failed:
    row: "Failed | 0/1 | a |  | sveltos | "
    metadata: {annotations: {k0rdent.mirantis.com/service-set-paused: "true"}}
    status:
      deployed: false
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Failed, lastStateTransitionTime: now-1h}
  provider-suspended:
    row: "Paused | 1/1 | a |  | sveltos | "
    reason: ProviderSuspended
    status:
      deployed: true
      provider: {ready: true, suspended: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Deployed, lastStateTransitionTime: now-1h}
  no-cluster:
    row: "Pending | 1/1 | a |  | sveltos | "
    reason: NoCluster
    status:
      deployed: false
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Deployed, lastStateTransitionTime: now-1h}
  reports-old:
    row: "Unknown | 1/1 | a |  | sveltos | "
    status:
      deployed: true
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Deployed, lastStateTransitionTime: now-1h}
      conditions: [ServiceSetStatusesCollected=False/ServiceSetStatusesNotCollected]
  mended-after-a-long-fault:
    row: "Pending | 0/1 | a |  | sveltos | "
    status:
      deployed: false
      provider: {ready: true}
      services:
        - {name: dns, namespace: dns, template: dns-2, type: Helm, state: Provisioning, lastStateTransitionTime: now-5s}
      conditions: [ServicesInReadyState=False/ServicesInReadyState/now-48h]
  rolled-back:
    row: "Failed | 0/1 | a |  | sveltos | "
    message: "dns: timed out"
    status:
      deployed: false
      provider: {ready: true}
      services:
        - name: dns
          namespace: dns
          template: dns-2
          type: Helm
          state: Failed
          failureMessage: "release dns failed, and has been rolled back due to atomic being set: timed out"
          lastStateTransitionTime: now-5s
  pods-unhealthy:
    row: "Failed | 0/1 | a |  | sveltos | "
    x-offline: true
    reason: Stuck
    message: "dns: CrashLoopBackOff"
    status:
      provider: {ready: true}
      services:
        - name: dns
          namespace: dns
          template: dns-2
          state: Provisioning
          lastStateTransitionTime: now-5s
          conditions: [ServiceHealthPod=False/CrashLoopBackOff]
      conditions: [ServicesInReadyState=False/ServicesInReadyState/now-3h]
  empty:
    row: "Ready | 0/0 | a |  | sveltos | "
    spec: {services: null}
    status: {deployed: false, provider: {ready: true}}
  new:
    row: "Pending | 0/1 | a |  | sveltos | "
    after: {31m: Failed/Stuck}
    status: {deployed: false}
