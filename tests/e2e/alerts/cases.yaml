# For `promtool test rules`, on the rules of the release `fleet` in the namespace `ops`. There is a sample a minute.
# Each check lists every alert that is firing, so one fault cannot raise two unnoticed.
rule_files: [rules.yaml]
tests:
  - name: Ordinary work raises nothing, nor does a short fault or another release's
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_leader{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_leader{job="fleet-statline", namespace="ops", instance="b"}'
        values: 0+0x200
      - series: 'statline_write_errors_total{job="fleet-statline", namespace="ops", instance="a", target="t"}'
        values: 0 0 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="a", status="Ready", reason="Ready"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="b", status="Provisioning", reason="Starting"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="c", status="Degraded", reason="NodesNotReady"}'
        values: 1+0x9 stale
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="multiclusterservices.k0rdent.mirantis.com", name="logging", status="Deploying", reason="Deploying"}'
        values: 1+0x200
      - series: 'statline_object_status{job="other", service="other", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="d", status="Failed", reason="SetupFailed"}'
        values: 1+0x200
    promql_expr_test:
      - expr: &firing sum without (alertstate) (ALERTS{alertstate="firing"})
        eval_time: 14m
      - {expr: *firing, eval_time: 20m}
      - {expr: *firing, eval_time: 3h}

  - name: An outage pages once, though two replicas report it
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="a", status="Degraded", reason="ClusterUnreachable"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="b", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="a", status="Degraded", reason="ClusterUnreachable"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="other", name="a", status="Failed", reason="ClusterMissing"}'
        values: 1+0x200
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {value: 1, labels: '{alertname="ClusterDeploymentDown", severity="critical", namespace="team", name="a", reason="ClusterUnreachable"}'}
          - {value: 1, labels: '{alertname="ClusterDeploymentDown", severity="critical", namespace="other", name="a", reason="ClusterMissing"}'}

  - name: A cluster's own fault is a warning, and a new Pod does not start the wait again
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="a", status="Degraded", reason="ServiceFailed"}'
        values: 1+0x10 stale
      - series: 'statline_object_status{job="fleet-statline", instance="b", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="a", status="Degraded", reason="ServiceFailed"}'
        values: _x9 1+0x60
    promql_expr_test:
      - {expr: *firing, eval_time: 14m}
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {value: 1, labels: '{alertname="ClusterDeploymentUnhealthy", severity="warning", namespace="team", name="a", reason="ServiceFailed"}'}

  - name: One bad MultiClusterService pages once, and its clusters not at all
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="multiclusterservices.k0rdent.mirantis.com", name="logging", status="Degraded", reason="ServiceFailed"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="b", target="multiclusterservices.k0rdent.mirantis.com", name="logging", status="Degraded", reason="ServiceFailed"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="a", status="Degraded", reason="ServiceFailed", caused_by="MultiClusterService/logging"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="b", status="Degraded", reason="ServiceStuck", caused_by="MultiClusterService/logging"}'
        values: 1+0x200
    promql_expr_test:
      - {expr: *firing, eval_time: 9m}
      - expr: *firing
        eval_time: 1h
        exp_samples:
          - {value: 1, labels: '{alertname="MultiClusterServiceUnhealthy", severity="critical", name="logging"}'}

  - name: It pages with no view of MultiClusterServices, and with no cluster
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="a", status="Degraded", reason="ServiceFailed", caused_by="MultiClusterService/logging"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="b", status="Degraded", reason="ServiceFailed", caused_by="MultiClusterService/logging"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="multiclusterservices.k0rdent.mirantis.com", name="dns", status="Failed", reason="ServiceRejected"}'
        values: 1+0x200
    promql_expr_test:
      - expr: *firing
        eval_time: 1h
        exp_samples:
          - {value: 1, labels: '{alertname="MultiClusterServiceUnhealthy", severity="critical", name="logging"}'}
          - {value: 1, labels: '{alertname="MultiClusterServiceUnhealthy", severity="critical", name="dns"}'}

  - name: The service provider being down is one alert
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="a", status="Degraded", reason="ServiceProviderDown"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="b", status="Degraded", reason="ServiceProviderDown"}'
        values: 1+0x200
    promql_expr_test:
      - {expr: *firing, eval_time: 9m}
      - expr: *firing
        eval_time: 1h
        exp_samples:
          - {value: 1, labels: '{alertname="ServiceProviderDown", severity="warning"}'}

  - name: A region that does not answer is one alert, and its clusters raise none
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="a", status="Unknown", reason="RegionUnreachable", caused_by="Region/west"}'
        values: 1+0x2 stale
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="a", status="Degraded", reason="RegionUnreachable", caused_by="Region/west"}'
        values: _x3 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="b", status="Degraded", reason="RegionUnreachable", caused_by="Region/west"}'
        values: _x3 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="b", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="b", status="Degraded", reason="RegionUnreachable", caused_by="Region/west"}'
        values: _x3 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="multiclusterservices.k0rdent.mirantis.com", name="logging", status="Degraded", reason="RegionUnreachable"}'
        values: _x3 1+0x200
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}
      - expr: *firing
        eval_time: 5m
        exp_samples: &region
          - {value: 1, labels: '{alertname="RegionUnreachable", severity="critical", region="west"}'}
      - {expr: *firing, eval_time: 3h, exp_samples: *region}
    alert_rule_test:
      - alertname: RegionUnreachable
        eval_time: 1h
        exp_alerts:
          - exp_labels: {severity: critical, region: west}
            exp_annotations:
              summary: The region west does not answer, so the state of 2 cluster(s) is not known.
              description: Run `kubectl statline why -A`.

  - name: A deletion may take two hours
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="a", status="Deleting", reason="Deleting"}'
        values: 1+0x200
    promql_expr_test:
      - {expr: *firing, eval_time: 119m}
      - expr: *firing
        eval_time: 2h
        exp_samples:
          - {value: 1, labels: '{alertname="ClusterDeploymentStuckDeleting", severity="warning", namespace="team", name="a"}'}

  - name: A policy's object fails
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="widgets.example.com", namespace="team", name="a", status="Failed"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="widgets.example.com", namespace="team", name="b", status="Pending"}'
        values: 1+0x200
    promql_expr_test:
      - {expr: *firing, eval_time: 14m}
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {value: 1, labels: '{alertname="CustomResourceFailed", severity="warning", target="widgets.example.com", namespace="team", name="a"}'}
    alert_rule_test:
      - alertname: CustomResourceFailed
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, target: widgets.example.com, namespace: team, name: a}
            exp_annotations:
              summary: widgets.example.com/a has failed.
              description: Run `kubectl statline why -n team widgets.example.com/a`.

  - name: One Pod goes, then all, while a release of the same name lives elsewhere
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x9 stale
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="b"}'
        values: 1+0x29 stale
      - series: 'statline_synced{job="fleet-statline", namespace="elsewhere", instance="c"}'
        values: 1+0x200
    promql_expr_test:
      - {expr: *firing, eval_time: 29m}
      - {expr: *firing, eval_time: 34m}
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {value: 1, labels: '{alertname="StatlineDown", severity="critical", job="fleet-statline", namespace="ops"}'}

  - name: statline never started
    interval: 1m
    input_series: []
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {value: 1, labels: '{alertname="StatlineDown", severity="critical", job="fleet-statline", namespace="ops"}'}

  - name: Nobody leads
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_leader{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1 0+0x200
      - series: 'statline_leader{job="fleet-statline", namespace="ops", instance="b"}'
        values: 0+0x200
    promql_expr_test:
      - {expr: *firing, eval_time: 5m}
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {value: 1, labels: '{alertname="StatlineNoLeader", severity="critical", job="fleet-statline", namespace="ops"}'}

  - name: One replica is out of step
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="b"}'
        values: 0+0x200
    promql_expr_test:
      - {expr: *firing, eval_time: 9m}
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {value: 1, labels: '{alertname="StatlineNotSynced", severity="warning", job="fleet-statline", namespace="ops"}'}

  - name: Writes keep failing
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_write_errors_total{job="fleet-statline", namespace="ops", instance="a", target="t"}'
        values: 0+1x200
    promql_expr_test:
      - {expr: *firing, eval_time: 15m}
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {value: 1, labels: '{alertname="StatlineWritesFailing", severity="warning", job="fleet-statline", namespace="ops", target="t"}'}

  - name: The first write fight counts, for an hour
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_write_fights_total{job="fleet-statline", namespace="ops", instance="a", target="t", remedy="check-webhook"}'
        values: 0+0x9 1+0x200
    promql_expr_test:
      - {expr: *firing, eval_time: 9m}
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {value: 1, labels: '{alertname="StatlineWriteFight", severity="warning", job="fleet-statline", namespace="ops", target="t", remedy="check-webhook"}'}
      - {expr: *firing, eval_time: 71m}

  - name: Standing back is one alert for a kind, and ends with it
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_standing_back{job="fleet-statline", namespace="ops", instance="a", target="t", reason="OwnerRestless"}'
        values: 1+0x29 0+0x100
      - series: 'statline_standing_back{job="fleet-statline", namespace="ops", instance="b", target="t", reason="OwnerRestless"}'
        values: 1+0x29 0+0x100
      - series: 'statline_standing_back{job="fleet-statline", namespace="ops", instance="a", target="t", reason="WriteDenied"}'
        values: 0+0x200
      - series: 'statline_standing_back{job="fleet-statline", namespace="ops", instance="a", target="u", reason="WriteDenied"}'
        values: 1+0x29 stale
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {value: 1, labels: '{alertname="StatlineStandingBack", severity="warning", job="fleet-statline", namespace="ops", target="t", reason="OwnerRestless"}'}
          - {value: 1, labels: '{alertname="StatlineStandingBack", severity="warning", job="fleet-statline", namespace="ops", target="u", reason="WriteDenied"}'}
      - {expr: *firing, eval_time: 30m}

  - name: Denied writes that make statline stand back are one alert
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_standing_back{job="fleet-statline", namespace="ops", instance="a", target="t", reason="WriteDenied"}'
        values: 1+0x200
      - series: 'statline_write_errors_total{job="fleet-statline", namespace="ops", instance="a", target="t"}'
        values: 0+3x200
    promql_expr_test:
      - expr: *firing
        eval_time: 1h
        exp_samples:
          - {value: 1, labels: '{alertname="StatlineStandingBack", severity="warning", job="fleet-statline", namespace="ops", target="t", reason="WriteDenied"}'}

  - name: A collector has renamed the job, and another release shares the namespace
    interval: 1m
    input_series:
      - series: 'statline_synced{job="otel/ops", service="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x29 stale
      - series: 'statline_synced{job="otel/ops", service="other", namespace="ops", instance="b"}'
        values: 1+0x200
      - series: 'statline_object_status{job="otel/ops", service="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="a", status="Degraded", reason="ClusterUnreachable"}'
        values: 1+0x29 stale
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {value: 1, labels: '{alertname="ClusterDeploymentDown", severity="critical", namespace="team", name="a", reason="ClusterUnreachable"}'}
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {value: 1, labels: '{alertname="StatlineDown", severity="critical", job="fleet-statline", namespace="ops"}'}

  - name: A kind that cannot be listed is one alert, however many rows depend on it
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 0+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="a", status="Unknown", reason="EvidenceUnavailable", caused_by="Kind/pools"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="clusterdeployments.k0rdent.mirantis.com", namespace="team", name="b", status="Unknown", reason="EvidenceUnavailable", caused_by="Kind/pools"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="widgets.example.com", namespace="team", name="a", status="Unknown", reason="EvidenceUnavailable", caused_by="Kind/pools"}'
        values: 1+0x200
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {value: 1, labels: '{alertname="StatlineEvidenceUnavailable", severity="warning", resource="pools"}'}

  - name: An override by priority is not critical
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_object_status{job="fleet-statline", instance="a", target="multiclusterservices.k0rdent.mirantis.com", namespace="", name="logging", status="Degraded", reason="ServiceConflict", caused_by=""}'
        values: 1+0x200
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}
      - expr: *firing
        eval_time: 2h
        exp_samples:
          - {value: 1, labels: '{alertname="MultiClusterServiceOverridden", severity="info", name="logging"}'}

  - name: A blocked webhook port names its cause
    interval: 1m
    input_series:
      - series: 'statline_synced{job="fleet-statline", namespace="ops", instance="a"}'
        values: 1+0x200
      - series: 'statline_webhook_unreachable{job="fleet-statline", namespace="ops", instance="a", cause="Timeout"}'
        values: 1+0x200
    promql_expr_test:
      - {expr: *firing, eval_time: 4m}
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {value: 1, labels: '{alertname="StatlineWebhookUnreachable", severity="warning", job="fleet-statline", namespace="ops", cause="Timeout"}'}
