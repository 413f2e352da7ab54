//! The writes and the work that statline must not cause.

use serde_json::json;

use crate::{
    model::{self, GROUPS},
    probes::{await_count, bar, cpu_seconds, paced},
    report,
    rig::{Rig, stop},
};

pub fn restart_and_idle(rig: &mut Rig, minutes: usize) {
    let mut pod = None;
    report("restart", format!("{} writes", rig.patches_after(|| pod = Some(rig.start()))));
    let pod = pod.expect("it has started");
    if minutes > 0 {
        let cpu = cpu_seconds(&pod);
        let writes =
            rig.patches_after(|| bar("idle", minutes * 60).wrap_iter(paced(1, minutes * 60 + 1)).for_each(drop));
        report(&format!("{minutes} idle minutes"), format!("{writes} writes, {:.2} s of CPU", cpu_seconds(&pod) - cpu));
    }
    stop(pod);
}

pub fn multi_cluster_services(rig: &mut Rig) {
    let (pod, clusters) = (rig.start(), rig.members.len());
    let few = cpu_seconds(&pod);
    rig.extra += 1;
    let mut spec = model::multi_cluster_service(1, rig.extra)["spec"].take();
    let writes = rig.patches_after(|| {
        rig.edit_multi_cluster_service(&spec);
        await_count("one more service", clusters, || pod.metric("statline_writes_total", r#"of="status""#) as usize);
    });
    report("a service more for all", format!("{writes} writes"));

    // A new selector makes statline look at every cluster again.
    spec["clusterSelector"]["matchExpressions"] = json!([{ "key": "group", "operator": "Exists" }]);
    report("an edit to no cell", format!("{} writes", rig.patches_after(|| rig.edit_multi_cluster_service(&spec))));

    // Each wants services that are wanted anyway. One in ten matches every cluster, and the others one group.
    let mut many = Vec::new();
    for n in 0..GROUPS {
        let mut object = model::multi_cluster_service(1, 0);
        object["metadata"]["name"] = json!(format!("many-{n}"));
        if n % 10 != 0 {
            object["spec"]["clusterSelector"]["matchLabels"]["group"] = json!(model::group(n));
        }
        many.push(object);
    }
    for (half, name) in many.chunks(GROUPS / 2).zip(["first", "second"]) {
        let cpu = cpu_seconds(&pod);
        let writes = rig.patches_after(|| half.iter().for_each(|object| rig.plane.api.create(object)));
        let figures = format!("{writes} writes, {:.2} s of CPU", cpu_seconds(&pod) - cpu);
        report(&format!("{name} {} more MCS", half.len()), figures);
    }
    stop(pod);
    let pod = rig.start();
    report("restart's CPU time", format!("{few:.2} s with 2 MCS, {:.2} s with {}", cpu_seconds(&pod), GROUPS + 2));
    many.iter().for_each(|object| rig.plane.api.delete(&harness::path(object)));
    assert_eq!(rig.right_rows(), clusters);
    stop(pod);
}
