# The values of that install. Never edit this file.
bindAddress: $(POD_IP)
k0rdent: {provisioningTimeout: 45m}
podDisruptionBudget: {enabled: true}
podLabels: {team: a}
policies:
- certificate
- helmrelease
- leaderworkerset
- name: widgets.example.com
  spec:
    columns:
    - {field: readyRatio, name: Ready}
    - {field: shortStatus, name: Status}
    - {name: Wanted}
    - {jsonPath: '.spec.parts[?(@.main==true)].name', name: Part, type: string, wide: true}
    descriptions: {status.readyReplicas: How many are ready.}
    fields:
    - {expression: 'ratio(self.?status.?readyReplicas.orValue(0), self.spec.replicas)', name: readyRatio, type: string}
    - {expression: 'self.?status.?readyReplicas.orValue(0) > 0 ? ''Ready'' : ''Pending''', name: shortStatus, selectable: true, type: string}
- {name: gadgets.example.com}
