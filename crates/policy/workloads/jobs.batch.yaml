apiVersion: statline.dev/v1alpha1
kind: DisplayPolicy
metadata:
  name: jobs.batch
spec:
  variables:
    - name: failure
      expression: self.status.?conditions.orValue([]).filter(c, c.type in ['Failed', 'FailureTarget'] && c.status == 'True')[?0]
  rules:
    - when: variables.failure.hasValue()
      word: Failed
      reason: JobFailed
      message: variables.failure.?message.or(variables.failure.?reason)
      since: variables.failure.?lastTransitionTime
    - when: condition(self, 'Complete').?status.orValue('') == 'True'
      word: Ready
      reason: Complete
      since: self.status.?completionTime
    - when: self.?spec.?suspend.orValue(false)
      word: Paused
      reason: Suspended
    - word: Pending
      reason: Running
      description: It has not finished. It fails when its activeDeadlineSeconds have passed.
      message: "'%d Pods are active, and %d have failed'.format([self.status.?active.orValue(0), self.status.?failed.orValue(0)])"
      since: self.status.?startTime
      timeout: never
  fields:
    - {name: readyRatio, type: string, expression: "ratio(self.status.?succeeded.orValue(0), self.?spec.?completions.orValue(1))"}
  columns:
    - {name: Ready, field: readyRatio}
    - {name: Status, field: shortStatus}
    - {name: Message, field: errorSummary, wide: true}
