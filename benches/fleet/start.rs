//! A cold start against the floor, and what it takes in memory and CPU time.

use serde_json::json;

use crate::{
    probes::{await_count, cpu_seconds, for_each, mebibytes, percentile, seconds},
    report,
    rig::{Rig, stop},
};

const WRITES: &str = r#"target="clusterdeployments.k0rdent.mirantis.com",of="status""#;
const LISTS: [&str; 7] = [
    "helm.toolkit.fluxcd.io/v2/helmreleases",
    "k0rdent.mirantis.com/v1beta1/clusterdeployments",
    "k0rdent.mirantis.com/v1beta1/servicesets",
    "k0rdent.mirantis.com/v1beta1/multiclusterservices",
    "cluster.x-k8s.io/v1beta2/clusters",
    "cluster.x-k8s.io/v1beta2/machinepools",
    "cluster.x-k8s.io/v1beta2/machinedeployments",
];

pub fn cold_start(rig: &mut Rig, rounds: u32) {
    let (first_install, _, first_peak) = fill_the_table(rig);
    let (mut floors, mut starts, mut cpu, mut peaks) = (Vec::new(), Vec::new(), Vec::new(), vec![first_peak]);
    for _ in 0..rounds {
        floors.push(seconds(|| floor(rig)));
        let (took, cpu_time, peak) = fill_the_table(rig);
        starts.push(took);
        cpu.push(cpu_time * 1000.0 / rig.members.len() as f64);
        peaks.push(peak);
    }
    let [floor, start] = [&floors, &starts].map(|samples| percentile(samples, 50));
    report("floor", format!("{floor:.1} s, the median of {floors:.1?}"));
    report("cold start", format!("{start:.1} s, the median of {starts:.1?}: {:.2} of the floor", start / floor));
    report(
        "first install",
        format!("{first_install:.1} s with the overlay: {:.2} of the floor", first_install / floor),
    );
    report("CPU time", format!("{:.2} ms a cluster", percentile(&cpu, 50)));

    let pod = rig.start();
    rig.plane.kill_server();
    await_count("losing the watches", 1, || usize::from(pod.metric("statline_synced", "") == 0.0));
    rig.plane.start_server();
    rig.await_synced(&pod);
    let (cold, relisted) = (percentile(&peaks, 100), mebibytes(&pod, "VmHWM"));
    report("peak memory", format!("{cold:.1} MiB in a cold start, {relisted:.1} MiB with a relist"));
    stop(pod);
}

/// The seconds from starting the process until every row is right, its CPU seconds, and its peak memory.
fn fill_the_table(rig: &Rig) -> (f64, f64, f64) {
    let (clusters, started) = (rig.members.len(), std::time::Instant::now());
    let pod = rig.release.pod(&rig.plane);
    await_count("cold start", clusters, || pod.metric("statline_writes_total", WRITES) as usize);
    let figures = (started.elapsed().as_secs_f64(), cpu_seconds(&pod), mebibytes(&pod, "VmHWM"));
    stop(pod);
    assert_eq!(rig.right_rows(), clusters, "rows are wrong after one write each");
    figures
}

/// The same lists, side by side, and one status write for each cluster. It leaves every row wrong for the next round.
fn floor(rig: &Rig) {
    list_all(rig);
    let patch = json!({ "status": {
        "shortStatus": "Pending", "servicesRatio": "0/1", "readyServices": 0, "totalServices": 1,
        "nodesRatio": "0/1", "readyNodes": 0, "totalNodes": 1, "errorSummary": null,
        "shortStatusReason": "NotReported", "shortStatusSince": "2026-01-01T00:00:00Z", "readyGeneration": null,
    }});
    for_each("the floor", rig.members.len(), |index| {
        let path = format!("{}/status?fieldManager=statline", rig.path(index));
        rig.bare.text("PATCH", &path, "application/merge-patch+json", patch.to_string()).expect("the write succeeds");
    });
}

fn list_all(rig: &Rig) {
    std::thread::scope(|scope| {
        for list in LISTS {
            scope.spawn(move || rig.list(&format!("/apis/{list}"), |_| {}));
        }
    });
}

/// `statline why -A` against the bare lists of what it reads.
pub fn triage(rig: &Rig, rounds: u32) {
    let ready = rig.members.iter().filter(|member| member.row(rig.extra).starts_with("Ready")).count();
    let (mut lists, mut triages) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        lists.push(seconds(|| list_all(rig)));
        triages.push(seconds(|| {
            let printed = rig.plane.statline("why -A").expect("the triage succeeds");
            assert!(
                printed.starts_with(&format!("ClusterDeployment: {ready}/{} Ready", rig.members.len())),
                "{printed}"
            );
        }));
    }
    let [list, triage] = [&lists, &triages].map(|samples| percentile(samples, 50));
    report("why -A", format!("{triage:.2} s: {:.2} of the {list:.2} s that the lists take", triage / list));
}
