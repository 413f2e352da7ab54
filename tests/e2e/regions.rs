//! Clusters whose Cluster API objects are in a region, through the chart, with each region on a server of its own.

use std::{
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    time::{Duration, Instant},
};

use super::*;

const SECRETS: &str = "/api/v1/namespaces/statline/secrets";

fn in_region(name: &str, region: &str) -> Value {
    let mut cd = deployment(name, "");
    cd["status"]["region"] = json!(region);
    cd
}

/// A token of the shipped ServiceAccount, which ends all earlier ones.
fn new_token(region: &Plane) -> String {
    region.kubectl("delete serviceaccount reader -n statline-region --ignore-not-found");
    region.kubectl(&format!("apply -f {}", repository("config/region.yaml")));
    region.token("statline-region", "reader")
}

fn give_kubeconfig(plane: &Plane, pod: &Pod, region: &str, kubeconfig: &str) {
    let name = format!("statline-{region}");
    plane.api.call("DELETE", &format!("{SECRETS}/{name}"), &Value::Null).ok();
    plane.api.must("POST", SECRETS, &json!({"metadata": {"name": name}, "stringData": {"kubeconfig": kubeconfig}}));
    pod.remount(plane);
}

/// Stops the owner also when an assertion fails.
struct Stop<'a>(&'a AtomicBool);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

#[test]
fn a_regional_cluster_reads_as_a_local_one_and_a_region_in_trouble_harms_nothing_else() {
    let (plane, west, east) = (standalone(), standalone(), Plane::start(BINARY));
    // Each place has a Cluster of each name, and only the one where the cluster lives may count.
    create(&plane, &[deployment("local", ""), in_region("w", "west"), in_region("e", "east")]);
    create(&plane, &[cluster("local", 3, 3), cluster("w", 1, 9)]);
    create(&west, &[cluster("w", 5, 5), cluster("local", 1, 9), cluster("e", 1, 9)]);
    let (to_west, to_east) = (Link::to(&west), Link::to(&east));
    let regions =
        ["west", "east"].map(|name| json!({"name": name, "kubeconfigSecret": {"name": format!("statline-{name}")}}));
    // The timeout also shortens the grace that an outage gets.
    let k0rdent = json!({"regions": regions, "provisioningTimeout": "3s"});
    let release = plane.install(&json!({"k0rdent": k0rdent, "metrics": {"objects": true}}));
    let kubeconfig = to_west.kubeconfig(&new_token(&west));
    plane.api.must(
        "POST",
        SECRETS,
        &json!({"metadata": {"name": "statline-west"}, "stringData": {"kubeconfig": kubeconfig}}),
    );

    // West is down at the start, and east has no kubeconfig yet.
    to_west.relay.cut();
    let pod = release.pod(&plane).synced();
    let row = |name: &str| plane.get(&format!("cld {name} -o wide")).select("REASON NODES").concat();
    let await_unreachable = |name: &str, cause: &str| {
        until_eq("RegionUnreachable", || row(name).split(' ').next().unwrap_or_default().to_owned());
        until(cause, || pod.log().contains(cause));
    };
    until_eq("Ready 3/3", || row("local"));
    admission::await_webhook(&plane, &pod, &path(&deployment("local", "")));
    let local_versions = plane.api.watch(DEPLOYMENTS);

    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let _stop = Stop(&is_over);
        scope.spawn(|| {
            while !is_over.load(SeqCst) {
                for cd in [deployment("local", ""), in_region("w", "west")] {
                    let (read, started) = (plane.api.get(&path(&cd)), Instant::now());
                    let reply = owner::replace_status(&plane.api, &read, &cd["status"]);
                    assert!(matches!(reply, Ok(_) | Err((409, _))), "{reply:?}");
                    assert!(started.elapsed() < Duration::from_secs(2), "a write waited for a region");
                }
                std::thread::sleep(Duration::from_millis(500));
            }
        });

        await_unreachable("w", "no answer from the API server");
        await_unreachable("e", "its kubeconfig");
        until_eq(["Degraded"], || plane.get("cld w").select("STATUS"));
        assert_eq!(pod.metric("statline_object_status", r#"caused_by="Region/west""#), 1.0);
        let runs_a_program =
            to_east.kubeconfig("x").replace(r#""token":"x""#, r#""exec":{"apiVersion":"v1","command":"true"}"#);
        give_kubeconfig(&plane, &pod, "east", &runs_a_program);
        await_unreachable("e", "may not run a program");

        // East lacks Cluster API's kinds, so k0rdent's own summary is all there is.
        give_kubeconfig(&plane, &pod, "east", &to_east.kubeconfig(&new_token(&east)));
        to_west.relay.mend();
        until_eq(["Ready <unknown>", "Ready 5/5"], || [row("e"), row("w")]);

        to_west.relay.cut();
        await_unreachable("w", "no answer");
        west.api.set_status(&cluster("w", 6, 6));
        to_west.relay.mend();
        until_eq("Ready 6/6", || row("w"));

        let replacement = new_token(&west);
        await_unreachable("w", "Unauthorized");
        give_kubeconfig(&plane, &pod, "west", &to_west.kubeconfig(&replacement));
        until_eq("Ready 6/6", || row("w"));
    });
    for version in local_versions.0.try_iter() {
        let (name, status) = (&version["metadata"]["name"], &version["status"]);
        assert!(name != "local" || (status["shortStatus"] == "Ready" && status["nodesRatio"] == "3/3"), "{version}");
        assert!(status["shortStatusReason"] != "ClusterMissing" && status["nodesRatio"] != "1/9", "{version}");
    }
    assert!(pod.answers("/readyz") && pod.metric("statline_synced", "") == 1.0);

    the_commands_agree_with_the_table(&plane, &west);
}

fn the_commands_agree_with_the_table(plane: &Plane, west: &Plane) {
    let flag = format!("--region west={}", west.kubeconfig.display());
    let run = |args: &str| {
        let output = plane.command(BINARY).args(args.split(' ')).output().unwrap();
        let [printed, noted] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (output.status.success(), printed, noted.contains("the stored cells are used"))
    };
    for (ready, word) in [(6, "Ready"), (4, "Degraded")] {
        west.api.set_status(&cluster("w", ready, 6));
        until_eq([format!("{word} {ready}/6")], || plane.get("cld w").select("STATUS NODES"));
        for (more, uses_stored) in [(format!(" {flag}"), false), (String::new(), true)] {
            let (_, why, said_so) = run(&format!("why w -o json{more}"));
            let why: Value = why.parse().unwrap();
            assert_eq!(
                (&why["status"], &why["fields"]["readyNodes"], said_so),
                (&json!(word), &json!(ready), uses_stored)
            );
            let (passed, printed, said_so) = run(&format!("wait w --stable 0 --fail-on Degraded --timeout 30s{more}"));
            assert!(printed.contains(&format!("w: {word}")), "{printed}");
            assert_eq!((passed, said_so), (word == "Ready", uses_stored));
        }
    }
}
