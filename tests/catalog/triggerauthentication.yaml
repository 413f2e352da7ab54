x-crd: catalog/triggerauthentications.keda.sh.json
columns: STATUS | USED-BY | PODIDENTITY | SECRET | ENV | VAULTADDRESS | AGE
object:
  apiVersion: keda.sh/v1alpha1
  kind: TriggerAuthentication
  metadata: {namespace: default}
  spec: {secretTargetRef: [{parameter: password, name: queue, key: password}]}
x-bare: Unknown
samples:
  healthy:
    row: "Ready | web,import |  | queue |  | "
    reason: InUse
    status: {scaledobjects: "web,long-gone", scaledjobs: import}
    related:
      - apiVersion: keda.sh/v1alpha1
        kind: ScaledObject
        metadata: {name: web, namespace: default}
        spec:
          scaleTargetRef: {name: web}
          triggers: [{type: cron, metadata: {}, authenticationRef: {name: healthy}}]
      - apiVersion: keda.sh/v1alpha1
        kind: ScaledObject
        metadata: {name: other, namespace: default}
        spec:
          scaleTargetRef: {name: other}
          triggers: [{type: cron, metadata: {}, authenticationRef: {name: healthy, kind: ClusterTriggerAuthentication}}]
  popular:
    row: "Ready | a,b,c +2 |  | queue |  | "
    status: {scaledjobs: "a,b,c,d,e"}
  unused:
    row: "Unknown | <none> |  | queue |  | "
    reason: Unused
