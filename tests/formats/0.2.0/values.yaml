# The values of that install. Never edit this file.
bindAddress: $(POD_IP)
k0rdent: {provisioningTimeout: 45m, aggregateRoles: true}
metrics: {objects: true}
policies:
  - flux
  - name: widgets.example.com
    spec:
      description: A widget.
      related:
        - {name: gadgets, resource: gadgets.example.com, match: {self: self.metadata.name, other: other.spec.widget}}
      fields:
        - {name: shortStatus, type: string, selectable: true, expression: shortStatus(self)}
        - {name: gadgetCount, type: integer, expression: size(gadgets)}
      columns:
        - {name: Status, field: shortStatus}
        - {name: Gadgets, field: gadgetCount}
        - {name: Wanted, wide: true}
      descriptions: {spec.replicas: How many are wanted., spec.free.note: A note.}
  - {name: gadgets.example.com, writeTo: Object}
