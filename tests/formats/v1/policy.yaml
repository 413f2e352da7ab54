# A DisplayPolicy of version v1alpha1 that uses every key. Users have stored such files: never edit this one.
apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: widgets.example.com
spec: &spec
  fields:
    - {name: ratio, type: string, description: Ready of all., expression: "ratio(self.?status.?ready.orValue(0), self.spec.size)", selectable: true}
    - {name: born, type: date, expression: self.metadata.creationTimestamp}
  columns:
    - {name: Ready, field: ratio}
    - {name: Size}
    - {name: Part, jsonPath: ".spec.parts[0].name", type: string, wide: true}
  descriptions:
    spec.parts.name: The part's name.
    spec.free.note.author: Who wrote the note.
status:
  observedGeneration: 1
  failingObjects: 0
  applied: *spec
  conditions:
    - {type: Ready, status: "True", reason: Ready, message: the policy is in effect, lastTransitionTime: "2026-01-01T00:00:00Z", observedGeneration: 1}
