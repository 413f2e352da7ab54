//! `statline wait` exits 0 only on what it has seen to be Ready.

use std::process::Stdio;

use harness::chaos::Kind;

use super::*;

fn lists(plane: &Plane) -> f64 {
    let page = plane.api.get("/metrics");
    let lines =
        page.as_str().unwrap().lines().filter(|line| line.contains("k0rdent") || line.contains("cluster.x-k8s"));
    let lists = lines.filter(|line| line.contains(r#"verb="LIST""#) || line.contains(r#"verb="GET""#));
    sum_series(&Vec::from_iter(lists).join("\n"), "apiserver_request_total", "")
}

fn starting(plane: &Plane, name: &str, team: &str) -> Value {
    let mut cd = deployment(name, "");
    cd["metadata"]["labels"]["team"] = json!(team);
    cd["status"] = status(&[condition("CAPIClusterSummary", "False", "IssuesReported", "no machine yet")]);
    create(plane, &[cd.clone(), cluster(name, 0, 3)]);
    cd
}

fn come_up(plane: &Plane, name: &str) {
    plane.api.set_status(&cluster(name, 3, 3));
    plane.api.set_status(&deployment(name, ""));
}

#[test]
fn a_wait_reads_once_and_passes_on_nothing_that_it_has_not_seen() {
    let plane = standalone();
    a_wait_watches_and_makes_no_list_after_its_first(&plane);
    std::thread::scope(|scope| {
        scope.spawn(|| a_closed_output_is_no_success(&plane));
        scope.spawn(|| an_object_that_leaves_unready_is_a_failure(&plane));
        scope.spawn(|| forbidden_evidence_confirms_nothing_and_a_role_with_no_watch_will_do(&plane));
        scope.spawn(|| with_no_status_subresource_the_owner_must_have_caught_up(&plane));
        scope.spawn(|| a_failure_from_before_the_spec_does_not_end_it(&plane));
        scope.spawn(|| a_link_that_is_cut_is_not_a_word_that_has_lasted(&plane));
    });
    assert_eq!(plane.statline("why mcs"), plane.statline("why mcs/"));
}

fn a_wait_watches_and_makes_no_list_after_its_first(plane: &Plane) {
    starting(plane, "watched", "a");
    let mut wait = start_waiting(plane, "watched --stable 3s");
    until("it has looked", || wait.log().contains("watched: Provisioning"));
    // The server counts a request a moment after it has answered.
    hold(1, &[&wait]);
    let before = lists(plane);
    come_up(plane, "watched");
    assert!(wait.wait().success(), "{}", wait.log());
    assert!(before > 0.0 && lists(plane) == before, "{before} and then {}", lists(plane));
}

fn a_closed_output_is_no_success(plane: &Plane) {
    starting(plane, "piped", "b");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut wait = plane.command(BINARY);
    let output = wait.args(["wait", "piped", "--timeout=3s"]).stdout(Stdio::from(writer)).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("timed out"), "{output:?}");
}

fn an_object_that_leaves_unready_is_a_failure(plane: &Plane) {
    for (team, deletes) in [("deleted", true), ("relabelled", false)] {
        starting(plane, &format!("{team}-fine"), team);
        come_up(plane, &format!("{team}-fine"));
        let slow = path(&starting(plane, team, team));
        let mut wait = start_waiting(plane, &format!("-l team={team} --stable 0"));
        until("it has looked", || wait.log().contains(&format!("{team}: Provisioning")));
        if deletes {
            plane.api.delete(&slow);
        } else {
            plane.api.patch(&slow, &json!({"metadata": {"labels": {"team": "other"}}}));
        }
        assert!(!wait.wait().success() && wait.log().contains("before it was Ready"), "{}", wait.log());
    }
}

fn forbidden_evidence_confirms_nothing_and_a_role_with_no_watch_will_do(plane: &Plane) {
    starting(plane, "hidden", "c");
    plane.api.set_status(&deployment("hidden", ""));
    let as_one_who_lists = |account: &str, resources: &str| {
        plane.kubectl(&format!("create serviceaccount {account}"));
        plane.kubectl(&format!("create clusterrole {account} --verb=get,list --resource={resources}"));
        plane.kubectl(&format!(
            "create clusterrolebinding {account} --clusterrole={account} --serviceaccount=default:{account}"
        ));
        let flag =
            format!("--kubeconfig {}", plane.kubeconfig_for(account, &plane.token("default", account)).display());
        until("the role is in force", || plane.statline(&format!("why hidden {flag}")).is_ok());
        flag
    };
    let tenant = as_one_who_lists("tenant", "clusterdeployments,servicesets");
    let error = plane.statline(&format!("wait hidden --stable 0 {tenant}")).unwrap_err();
    assert!(error.contains("cannot tell whether ClusterDeployment default/hidden is Ready"), "{error}");

    let mut wait = start_waiting(plane, &format!("hidden --stable 2s {}", as_one_who_lists("lister", "*.*")));
    until("it has looked", || wait.log().contains("nodes 0/3"));
    come_up(plane, "hidden");
    assert!(wait.wait().success(), "{}", wait.log());
}

fn with_no_status_subresource_the_owner_must_have_caught_up(plane: &Plane) {
    let kind = Kind::typed("Job").with_property("observedGeneration", "integer");
    let mut crd = kind.crd();
    crd["spec"]["versions"][0]["subresources"] = json!({});
    plane.apply(&crd.to_string());
    plane.await_crds();
    let mut job = kind.object("a");
    job["status"] = Value::Null;
    plane.api.must("POST", &collection(&job), &job);
    let report = |generation: i64| {
        let status = json!({"status": {"observedGeneration": generation}});
        plane.api.patch(&format!("{}?fieldManager=owner", path(&job)), &status);
    };
    let spec = yaml("{writeTo: Object, rules: [{word: Ready, reason: Ready}]}");
    let policy = json!({"apiVersion": "statline.dev/v1alpha1", "kind": "DisplayPolicy", "metadata": {"name": kind.target()}, "spec": spec});
    let args = format!("jobs.example.com/a --stable 0 --policy {}", plane.write("job.json", &policy.to_string()));

    report(1);
    plane.statline(&format!("wait {args} --timeout 20s")).unwrap();
    plane.api.patch(&path(&job), &json!({"spec": {"replicas": 4}}));
    let mut wait = start_waiting(plane, &args);
    until("it has looked", || wait.log().contains("a: Ready"));
    hold(2, &[&wait]);
    report(3);
    assert!(wait.wait().success(), "{}", wait.log());
}

fn a_failure_from_before_the_spec_does_not_end_it(plane: &Plane) {
    let mut cd = starting(plane, "mended", "d");
    cd["status"] = status(&[condition("CredentialReady", "False", "Failed", "no such credential")]);
    plane.api.set_status(&cd);
    assert!(plane.statline("wait mended").unwrap_err().contains("no such credential"));

    plane.api.patch(&path(&cd), &json!({"spec": {"credential": "right"}}));
    let mut wait = start_waiting(plane, "mended --stable 1s");
    until("it has looked", || wait.log().contains("mended: "));
    hold(4, &[&wait]);
    plane.api.set_status(&cluster("mended", 3, 3));
    cd["status"] = status(&[]);
    cd["status"]["observedGeneration"] = json!(2);
    plane.api.set_status(&cd);
    assert!(wait.wait().success(), "{}", wait.log());
}

fn a_link_that_is_cut_is_not_a_word_that_has_lasted(plane: &Plane) {
    starting(plane, "unseen", "e");
    come_up(plane, "unseen");
    let link = Link::to(plane);
    let mut wait = start_waiting(plane, &format!("unseen --stable 5s --kubeconfig {}", link.file()));
    until("it has looked", || wait.log().contains("unseen: Ready"));
    link.relay.cut();
    until("it has noticed", || wait.log().contains("trying again"));
    link.relay.mend();
    assert!(wait.wait().success(), "{}", wait.log());
}
