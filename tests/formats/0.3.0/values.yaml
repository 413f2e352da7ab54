# The values of that install. Never edit this file.
bindAddress: $(POD_IP)
policies:
  - name: widgets.example.com
    spec:
      variables: [{name: ready, expression: "self.status.?ready.orValue(0)"}]
      rules:
        - {when: "self.status.?phase.orValue('') == 'Broken'", word: Failed, reason: Broken, message: "'no disk'"}
        - {when: variables.ready < self.spec.replicas, word: Pending, reason: Starting, timeout: never}
        - {word: Ready, reason: Whole}
      columns: [{name: Status, field: shortStatus}, {name: Since, field: shortStatusSince, wide: true}]
  - name: gadgets.example.com
    spec:
      fields: [{name: ratio, type: string, expression: "ratio(self.status.ready, self.spec.replicas)"}]
      columns: [{name: Ready, field: ratio}]
