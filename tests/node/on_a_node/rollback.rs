//! The changelog's steps, from the previous release to this one and back.

use harness::{repository, until, until_eq};
use serde_json::json;

use crate::{
    cluster::{Cluster, WIDGETS, setting},
    owner::Owner,
};

#[test]
#[ignore = "needs a node: make test-node"]
fn the_previous_release_with_its_own_values_and_policies_is_upgraded_and_rolled_back() {
    let cluster = Cluster::prepare("restricted");
    let spec = json!({
        "rules": [{"word": "Paused", "reason": "Parked"}],
        "columns": [{"name": "Status", "field": "shortStatus"}],
    });
    // The first has no CRD, so it is never Ready, and Helm 4's plain --wait would not end.
    let policies = json!(["leaderworkerset", {"name": WIDGETS, "spec": spec}]);
    let values = "--set image.repository=localhost/statline,image.tag=previous \
        --set k0rdent.provisioningTimeout=45m,k0rdent.aggregateRoles=true,metrics.objects=true,log.format=json";
    let chart = setting("STATLINE_PREVIOUS_CHART");
    cluster.helm(&format!("install statline {chart} --wait=legacy {values} --set-json policies={policies}")).unwrap();
    cluster.await_admission();
    until_eq(["a Paused"], || cluster.rows("widgets", "NAME STATUS"));
    let since = || cluster.kubectl("get widget a -o jsonpath={.status.shortStatusSince}");
    let first_since = since();

    let owner = Owner::start(&cluster.api);
    Owner::amid_edits(&cluster.api, || {
        let old = cluster.pods();
        cluster.kubectl(&format!("apply --server-side --force-conflicts -f {}", repository("charts/statline/crds")));
        cluster.install("--reset-then-reuse-values --wait=legacy");
        cluster.await_pods(2, &old);
        owner.saw_no_blank_row_in("the upgrade");

        let has_the_group = || cluster.kubectl("get crd clusters.cluster.x-k8s.io -o yaml").contains("shortStatus");
        let with_a_group = json!([policies[0], policies[1], {"group": "cluster.x-k8s.io"}]);
        cluster.install(&format!("--reuse-values --wait=legacy --set-json policies={with_a_group}"));
        until("the group has its columns", has_the_group);
        cluster.install(&format!("--reuse-values --wait=legacy --set-json policies={policies}"));
        until("its columns have gone", || !has_the_group());

        let new = cluster.pods();
        cluster.helm("rollback statline 1 --wait=legacy").unwrap();
        cluster.await_pods(2, &new);
        owner.after("the rollback");
    });
    assert!(cluster.pods().iter().all(|pod| pod["spec"]["containers"][0]["image"] == "localhost/statline:previous"));
    until_eq(["a Ready 3/3"], || cluster.rows("clusterdeployments", "NAME STATUS NODES"));
    until_eq(["a Paused"], || cluster.rows("widgets", "NAME STATUS"));
    until_eq("True", || {
        cluster.kubectl(&format!("get displaypolicy {WIDGETS} -o jsonpath={{.status.conditions[0].status}}"))
    });
    assert_eq!(since(), first_since);

    cluster.helm("uninstall statline").unwrap();
    owner.after("the uninstall");
    until("the CRD is as its owner left it", || cluster.has_as_its_owner_left_it(WIDGETS));
}
