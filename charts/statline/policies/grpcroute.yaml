apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: grpcroutes.gateway.networking.k8s.io
  labels:
    statline.dev/project: gateway-api
spec:
  fields:
    # The report of a parent that was taken out of the spec can stay behind, so only reports on this generation count.
    - name: shortStatus
      type: string
      description: >-
        The state in one word. Ready once every parent has accepted this generation. Failed when any parent refuses it
        or a rule of it, or a backend is missing.
      expression: |-
        self.?metadata.?deletionTimestamp.hasValue() ? 'Deleting'
        : optional.of(
            self.status.?parents.orValue([]).map(parent, parent.?conditions.orValue([])).flatten()
              .filter(c, !has(c.observedGeneration) || c.observedGeneration >= self.?metadata.?generation.orValue(0))
          ).optMap(current,
            current.exists(c, c.type == 'PartiallyInvalid' && c.status == 'True') ? 'Failed'
            : current.exists(c, c.type in ['Accepted', 'ResolvedRefs'] && c.status == 'False'
                && c.?reason.orValue('') != 'Pending') ? 'Failed'
            : current.exists(c, c.type in ['Accepted', 'ResolvedRefs', 'Programmed'] && c.status != 'True') ? 'Pending'
            : size(current.filter(c, c.type == 'Accepted')) < math.greatest(1, size(self.?spec.?parentRefs.orValue([])))
              ? 'Pending'
            : 'Ready'
          ).value()
      selectable: true
    - name: parentsRatio
      type: string
      description: Parents that have accepted this generation out of those that it names.
      expression: |-
        ratio(
          math.least(
            size(self.status.?parents.orValue([]).filter(parent, parent.?conditions.orValue([]).exists(c,
              c.type == 'Accepted' && c.status == 'True'
                && (!has(c.observedGeneration) || c.observedGeneration >= self.?metadata.?generation.orValue(0))))),
            size(self.?spec.?parentRefs.orValue([]))),
          size(self.?spec.?parentRefs.orValue([])))
    - name: notReadyReason
      type: string
      description: The reason of a parent's first complaint about this generation; a dash if there is none.
      expression: |-
        self.status.?parents.orValue([]).map(parent, parent.?conditions.orValue([])).flatten()
          .filter(c, !has(c.observedGeneration) || c.observedGeneration >= self.?metadata.?generation.orValue(0))
          .filter(c, c.type in ['Accepted', 'ResolvedRefs', 'Programmed'] && c.status != 'True'
            || c.type == 'PartiallyInvalid' && c.status == 'True')
          [?0].?reason.orValue('-')
  columns:
    - {name: Accepted, field: parentsRatio}
    - {name: Status, field: shortStatus}
    - {name: Reason, field: notReadyReason}
    - {name: Hostnames, jsonPath: .spec.hostnames}
