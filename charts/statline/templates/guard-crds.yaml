# Holds statline to its overlay in the targets' CRDs.
{{ include "statline.guard" (dict "root" . "suffix" "-crds") }}
    - name: annotations
      expression: "[variables.old, variables.new].map(crd, crd.metadata.?annotations.orValue({}))"
    {{- if .Values.keepOverlays }}
    # Each version that changes, as it was and as it will be.
    - name: versions
      expression: >-
        variables.old.spec.versions.map(old, [old, variables.new.spec.versions.filter(new, new.name == old.name)[0]])
          .filter(v, v[0] != v[1])
    # One of these is on each property that is wholly statline's.
    - name: marks
      expression: >-
        ['statline.dev/v2/field', 'statline.dev/v2/field\nstatline.dev/v2/described', 'statline.dev/v2/added',
          'statline.dev/v1/field', 'statline.dev/v1/added']
    # Such a property has no constraint and no default.
    - name: keysOfOurs
      expression: "['description', 'example', 'type', 'nullable', 'x-kubernetes-preserve-unknown-fields', 'properties']"
    # In the owner's schema, these hold text or marks, or are compared on the next level.
    - name: keysApart
      expression: "['description', 'properties', 'items', 'additionalProperties', 'example', 'title', 'externalDocs']"
    {{- end }}
  matchConstraints:
    resourceRules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: [v1]
        resources: [customresourcedefinitions]
        operations: [UPDATE]
  validations:
    {{- with include "statline.groups" . | fromJson | keys | sortAlpha }}
    # One that it has marked stays in reach, so that the overlay can come off after its entry is dropped.
    - message: statline may change only the CRDs that its release covers
      expression: >-
        variables.old.spec.group in {{ toJson . }} ||
        request.name in {{ include "statline.targets" $ | fromJson | keys | sortAlpha | toJson }} ||
        variables.annotations[0].exists(key, key.startsWith('statline.dev/'))
    {{- end }}
    - message: this release of statline may change only its own annotations in a CRD's metadata
      expression: >-
        {{ include "statline.sameBut" (list "variables.old.metadata" "variables.new.metadata" "annotations" "managedFields" "generation") }} &&
        variables.annotations.all(side, side.all(key, variables.annotations[0][?key] == variables.annotations[1][?key] ||
          key.startsWith('statline.dev/'){{ if not .Values.keepOverlays }} && !(key in ['statline.dev/overlay', 'statline.dev/hand-back']){{ end }}))
    {{- if not .Values.keepOverlays }}
    - message: this release of statline may not change a CRD's spec
      expression: variables.new.spec == variables.old.spec
    {{- else }}
    - message: statline may not change a CRD's names, scope, conversion or set of versions
      expression: >-
        {{ include "statline.sameBut" (list "variables.old.spec" "variables.new.spec" "versions") }} &&
        variables.old.spec.versions.map(v, v.name) == variables.new.spec.versions.map(v, v.name)
    - message: statline may not change how a version is served or stored
      expression: >-
        variables.versions.all(v,
          {{ include "statline.sameBut" (list "v[0]" "v[1]" "schema" "additionalPrinterColumns" "selectableFields") }})
    - message: statline may change only the selectable fields of the status
      expression: >-
        variables.versions.all(v,
          v[0].?selectableFields.orValue([]).filter(field, !field.jsonPath.startsWith('.status.')) ==
          v[1].?selectableFields.orValue([]).filter(field, !field.jsonPath.startsWith('.status.')))
    # The server limits an expression's cost, and an overlay may describe thousands of fields. That sets the depth.
    - message: statline may not change the owner's schema
      expression: |-
        variables.versions.map(v, [v[0].schema.openAPIV3Schema, v[1].schema.openAPIV3Schema]).all(p,
        {{- include "statline.sameSchema" 7 | nindent 8 }})
    {{- end }}
