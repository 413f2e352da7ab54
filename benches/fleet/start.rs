//! A cold start against the floor, and what it takes in memory and CPU time.

use harness::Pod;
use serde_json::json;

use crate::{
    probes::{await_count, cpu_seconds, for_each, mebibytes, percentile, seconds},
    report,
    rig::{Rig, stop},
};

const WRITES: &str = r#"target="clusterdeployments.k0rdent.mirantis.com",of="status""#;
const LISTS: [&str; 13] = [
    "config.projectsveltos.io/v1beta1/clustersummaries",
    "config.projectsveltos.io/v1beta1/clusterconfigurations",
    "config.projectsveltos.io/v1beta1/profiles",
    "config.projectsveltos.io/v1beta1/clusterprofiles",
    "lib.projectsveltos.io/v1beta1/sveltosclusters",
    "k0rdent.mirantis.com/v1beta1/regions",
    "helm.toolkit.fluxcd.io/v2/helmreleases",
    "k0rdent.mirantis.com/v1beta1/clusterdeployments",
    "k0rdent.mirantis.com/v1beta1/servicesets",
    "k0rdent.mirantis.com/v1beta1/multiclusterservices",
    "cluster.x-k8s.io/v1beta2/clusters",
    "cluster.x-k8s.io/v1beta2/machinepools",
    "cluster.x-k8s.io/v1beta2/machinedeployments",
];

/// A start in which every row is wrong.
pub struct Start {
    /// From starting the process until every row is right.
    pub seconds: f64,
    cpu_seconds: f64,
    peak_mebibytes: f64,
}

/// Starts the process, and waits until it has made as many writes as there are clusters.
pub fn start_and_await_writes(rig: &Rig) -> Pod {
    let pod = rig.release.pod(&rig.plane);
    await_count("cold start", rig.members.len(), || pod.metric("statline_writes_total", WRITES) as usize);
    pod
}

/// Gives the process too, which is still running.
pub fn fill_the_table(rig: &Rig) -> (Start, Pod) {
    let (clusters, started) = (rig.members.len(), std::time::Instant::now());
    let pod = start_and_await_writes(rig);
    let start = Start {
        seconds: started.elapsed().as_secs_f64(),
        cpu_seconds: cpu_seconds(&pod),
        peak_mebibytes: mebibytes(&pod, "VmHWM"),
    };
    assert_eq!(rig.right_rows(), clusters, "rows are wrong after one write each");
    (start, pod)
}

/// `pod` has made the `first` start, and now has to list everything again.
pub fn memory(rig: &mut Rig, first: &Start, pod: &Pod) {
    report("peak memory", format!("{:.1} MiB in the first install", first.peak_mebibytes));
    rig.plane.kill_server();
    await_count("losing the watches", 1, || usize::from(pod.metric("statline_synced", "") == 0.0));
    rig.plane.start_server();
    rig.await_synced(pod);
    report("peak memory", format!("{:.1} MiB with a relist", mebibytes(pod, "VmHWM")));
    // The server counts from its own start.
    rig.patches_after(|| {});
    report("relist", format!("{} writes", rig.patches() - 1));
}

pub fn cold_start(rig: &Rig, first: &Start, rounds: u32) {
    let (mut floors, mut starts, mut cpu, mut peaks) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for _ in 0..rounds {
        floors.push(seconds(|| floor(rig)));
        let (start, pod) = fill_the_table(rig);
        stop(pod);
        starts.push(start.seconds);
        cpu.push(start.cpu_seconds * 1000.0 / rig.members.len() as f64);
        peaks.push(start.peak_mebibytes);
    }
    let [floor, start] = [&floors, &starts].map(|samples| percentile(samples, 50));
    report("floor", format!("{floor:.1} s, the median of {floors:.1?}"));
    report("cold start", format!("{start:.1} s, the median of {starts:.1?}: {:.2} of the floor", start / floor));
    report(
        "first install",
        format!("{:.1} s with the overlay: {:.2} of the floor", first.seconds, first.seconds / floor),
    );
    report("CPU time", format!("{:.2} ms a cluster", percentile(&cpu, 50)));
    report("peak memory", format!("{:.1} MiB in a cold start", percentile(&peaks, 100)));
}

/// The same lists, and one status write for each cluster. It leaves every row wrong for the next round.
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

/// The kinds that statline reads, side by side.
pub fn list_all(rig: &Rig) {
    std::thread::scope(|scope| {
        for list in LISTS {
            scope.spawn(move || rig.list(&format!("/apis/{list}"), |_| {}));
        }
    });
}
