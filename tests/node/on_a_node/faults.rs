//! An image that cannot be pulled, and a port that cannot be reached.

use harness::{until, until_eq};

use crate::cluster::{Cluster, name};

#[test]
#[ignore = "needs a node: make test-node"]
fn an_uninstall_with_no_image_says_so_and_changes_nothing_and_the_documented_steps_finish_it() {
    let cluster = Cluster::prepare("restricted");
    cluster.install("--wait");
    cluster.await_admission();
    // The old Pods go on running.
    cluster.install("--set image.tag=missing");

    // Only the hook's own deadline can give this error, well before Helm's five minutes.
    let error = cluster.helm("uninstall statline").unwrap_err();
    assert!(error.contains("statline-pull-image") && !error.contains("context deadline"), "{error}");
    println!("  {}", error.trim());
    until_eq("", || cluster.kubectl("get jobs -n statline -o name"));
    cluster.await_admission();

    // Argo CD's deletion starts in the same way.
    cluster.kubectl("delete deployment statline -n statline --cascade=foreground");
    cluster.helm("uninstall statline --no-hooks").unwrap();
    cluster.assert_nothing_is_left();
}

/// Drops what the API server sends to the webhook, for as long as it lives.
struct Firewall<'a>(&'a Cluster);

impl Firewall<'_> {
    fn change(&self, how: &str) -> Result<String, String> {
        let rule = format!("{how} OUTPUT -p tcp --dport 9443 -j DROP");
        self.0.on_the_node(&format!("iptables -w {rule}")).and(self.0.on_the_node(&format!("ip6tables -w {rule}")))
    }
}

impl Drop for Firewall<'_> {
    fn drop(&mut self) {
        self.change("-D").ok();
    }
}

#[test]
#[ignore = "needs a node: make test-node"]
fn a_blocked_webhook_port_raises_an_event_and_a_metric_that_name_the_cause() {
    let cluster = Cluster::prepare("restricted");
    let firewall = Firewall(&cluster);
    firewall.change("-I").unwrap();
    cluster.install("--wait");
    let leader = cluster.leader();

    until("there is an Event", || !cluster.events("WebhookUnreachable").is_empty());
    let event = &cluster.events("WebhookUnreachable")[0];
    assert!(event["message"].as_str().unwrap().contains("allow port 9443 from the control plane"), "{event}");
    assert_eq!(event["involvedObject"]["kind"], "Deployment");
    assert_eq!(cluster.metric(&leader, "statline_webhook_unreachable", "Timeout"), 1.0, "{}", name(&leader));

    drop(firewall);
    until_eq(0.0, || cluster.metric(&leader, "statline_webhook_unreachable", ""));
    cluster.await_admission();
}
