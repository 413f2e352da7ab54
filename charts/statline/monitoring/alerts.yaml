# A Prometheus rule file. The chart puts the release's own name and namespace in place of `statline` below.
# A collector may rename the job, so a release is told by its Service. A series with no such label matches too.
# Every replica reports every object, so each rule takes the `max` over the replicas.
groups:
  - name: statline.fleet
    rules:
      - alert: ClusterDeploymentDown
        expr: |
          max by (namespace, name, reason) (statline_object_status{
            service=~"statline|", target="clusterdeployments.k0rdent.mirantis.com",
            reason=~"ClusterUnreachable|ClusterUnavailable|ClusterMissing"
          })
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The cluster {{ $labels.namespace }}/{{ $labels.name }} is down ({{ $labels.reason }}).
          description: Run `kubectl statline why -n {{ $labels.namespace }} {{ $labels.name }}`.

      # A fault with a cause that many clusters share is left to the rules after this one.
      - alert: ClusterDeploymentUnhealthy
        expr: |
          max by (namespace, name, reason) (statline_object_status{
            service=~"statline|", target="clusterdeployments.k0rdent.mirantis.com", status=~"Failed|Degraded", caused_by="",
            reason!~"ClusterUnreachable|ClusterUnavailable|ClusterMissing|ServiceProviderDown|RegionUnreachable"
          })
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The cluster {{ $labels.namespace }}/{{ $labels.name }} has a fault ({{ $labels.reason }}).
          description: Run `kubectl statline why -n {{ $labels.namespace }} {{ $labels.name }}`.

      # The second half is for a release that has no view of MultiClusterServices.
      - alert: MultiClusterServiceUnhealthy
        expr: |
          max by (name) (
            statline_object_status{
              service=~"statline|", target="multiclusterservices.k0rdent.mirantis.com", status=~"Failed|Degraded",
              reason!~"RegionUnreachable|ServiceConflict"
            }
            or label_replace(
              max by (caused_by) (statline_object_status{service=~"statline|", caused_by=~"MultiClusterService/.+"}),
              "name", "$1", "caused_by", "MultiClusterService/(.+)"
            )
          )
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The MultiClusterService {{ $labels.name }} is failing.
          description: Run `kubectl statline why mcs/{{ $labels.name }}`.

      # k0rdent's way to override a MultiClusterService on one cluster is a service with a higher priority.
      - alert: MultiClusterServiceOverridden
        expr: |
          max by (name) (statline_object_status{
            service=~"statline|", target="multiclusterservices.k0rdent.mirantis.com", reason="ServiceConflict"
          })
        for: 1h
        labels: {severity: info}
        annotations:
          summary: Another source holds a release of the MultiClusterService {{ $labels.name }} on some cluster.
          description: Run `kubectl statline why mcs/{{ $labels.name }}`.

      - alert: ServiceProviderDown
        expr: |
          count(max by (namespace, name) (statline_object_status{
            service=~"statline|", target="clusterdeployments.k0rdent.mirantis.com", reason="ServiceProviderDown"
          }))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The provider that deploys services is down for {{ $value }} of the clusters.
          description: Run `kubectl statline why -A`.

      - alert: RegionUnreachable
        expr: |
          count by (region) (label_replace(
            max by (namespace, name, caused_by) (statline_object_status{
              service=~"statline|", target="clusterdeployments.k0rdent.mirantis.com", reason="RegionUnreachable"
            }),
            "region", "$1", "caused_by", "Region/(.+)"
          ))
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The region {{ $labels.region }} does not answer, so the state of {{ $value }} cluster(s) is not known.
          description: Run `kubectl statline why -A`.

      - alert: ClusterDeploymentStuckDeleting
        expr: |
          max by (namespace, name) (statline_object_status{
            service=~"statline|", target="clusterdeployments.k0rdent.mirantis.com", status="Deleting"
          })
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: The cluster {{ $labels.namespace }}/{{ $labels.name }} has been deleting for two hours.
          description: Run `kubectl statline why -n {{ $labels.namespace }} {{ $labels.name }}`.

      - alert: CustomResourceFailed
        expr: |
          max by (target, namespace, name) (statline_object_status{
            service=~"statline|", target!~"(clusterdeployments|multiclusterservices).k0rdent.mirantis.com", status="Failed"
          })
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.target }}/{{ $labels.name }} has failed."
          description: >-
            Run `kubectl statline why {{ with $labels.namespace }}-n {{ . }} {{ end }}{{ $labels.target }}/{{ $labels.name }}`.

  - name: statline.controller
    rules:
      # With no Pod there is no target, and so not even an `up` of 0, or a job to take the label from.
      - alert: StatlineDown
        expr: absent(statline_synced{service=~"statline|", namespace="statline"})
        for: 5m
        labels: {severity: critical, job: "statline"}
        annotations:
          summary: No statline Pod answers, so its cells go stale and no alert on a cluster can fire.
          description: Run `kubectl get pods -n {{ $labels.namespace }}`.

      - alert: StatlineNoLeader
        expr: sum by (job, namespace) (statline_leader{service=~"statline|", namespace="statline"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No statline Pod holds the Lease, so none writes.
          description: Run `kubectl logs -n {{ $labels.namespace }} -l app.kubernetes.io/name=statline`.

      - alert: StatlineEvidenceUnavailable
        expr: |
          count by (resource) (label_replace(
            max by (target, namespace, name, caused_by) (statline_object_status{service=~"statline|", caused_by=~"Kind/.+"}),
            "resource", "$1", "caused_by", "Kind/(.+)"
          ))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: statline cannot list {{ $labels.resource }}, so the state of {{ $value }} object(s) is not known.
          description: Run `kubectl get -A {{ $labels.resource }}`.

      - alert: StatlineNotSynced
        expr: |
          min by (job, namespace) (statline_synced{service=~"statline|", namespace="statline"}) == 0
          unless on () statline_object_status{service=~"statline|", caused_by=~"Kind/.+"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A statline Pod cannot watch a kind, so some cells and alerts may be stale.
          description: Run `kubectl logs -n {{ $labels.namespace }} -l app.kubernetes.io/name=statline`.

      - alert: StatlineWritesFailing
        expr: |
          sum by (job, namespace, target) (increase(statline_write_errors_total{service=~"statline|", namespace="statline"}[10m])) > 0
          unless on (job, namespace, target) statline_standing_back{service=~"statline|", namespace="statline"} == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: statline's writes to {{ $labels.target }} keep failing.
          description: Run `kubectl logs -n {{ $labels.namespace }} -l app.kubernetes.io/name=statline`.

      - alert: StatlineWriteFight
        expr: |
          sum by (job, namespace, target, remedy) (increase(statline_write_fights_total{service=~"statline|", namespace="statline"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: Something undoes statline's writes to {{ $labels.target }} (remedy {{ $labels.remedy }}).
          description: Run `kubectl get events -A --field-selector reason=WriteFight`.

      - alert: StatlineStandingBack
        expr: max by (job, namespace, target, reason) (statline_standing_back{service=~"statline|", namespace="statline"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Some {{ $labels.target }} go without statline's cells, so as not to harm their owner ({{ $labels.reason }}).
          description: Run `kubectl get events -A --field-selector reason={{ $labels.reason }}`.

      - alert: StatlineWebhookUnreachable
        expr: max by (job, namespace, cause) (statline_webhook_unreachable{service=~"statline|", namespace="statline"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: >-
            The API server cannot call statline's webhook ({{ $labels.cause }}), so owners' writes blank the cells.
            A Timeout is a blocked port, and delays each of those writes.
          description: Run `kubectl get events -n {{ $labels.namespace }} --field-selector reason=WebhookUnreachable`.
