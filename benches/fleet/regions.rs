//! The memory that a fleet takes when its clusters are spread over ten regions.

use harness::LabelRelay;
use serde_json::json;

use crate::{
    load,
    model::{Member, REGION_LABEL, VARIANTS},
    probes::{await_count, mebibytes},
    report,
    rig::{Rig, plane_with_crds, stop},
    start::start_and_await_writes,
};

pub fn memory(clusters: usize) {
    let local = peak(&Rig::local(clusters));

    let members: Vec<Member> = (0..clusters).map(|index| Member { is_regional: true, ..Member::new(index) }).collect();
    let (management, shared) = (plane_with_crds(), plane_with_crds());
    load::fleet(&management, &members, Member::managed_objects);
    load::fleet(&shared, &members, Member::hosted_objects);

    // The regions share one server, and each has a relay that shows only its own objects.
    let names: Vec<String> = members[..VARIANTS].iter().map(|member| member.region.clone()).collect();
    let values = Vec::from_iter(names.iter().map(|name| json!({ "name": name, "kubeconfigSecret": { "name": name } })));
    let rig = Rig::install(management, members, &values);
    for name in &names {
        let relay = LabelRelay::start(&shared, REGION_LABEL, name);
        let secret = json!({ "metadata": { "name": name }, "stringData": { "kubeconfig": relay.kubeconfig } });
        rig.plane.api.must("POST", &format!("/api/v1/namespaces/{}/secrets", rig.release.name), &secret);
    }
    let regional = peak(&rig);
    let figures =
        format!("{regional:.1} MiB: {:.2} of the {local:.1} MiB of {clusters} local clusters", regional / local);
    report(&format!("memory with {VARIANTS} regions"), figures);
}

/// The shared server reads every region's objects for each region's list, so a list can time out and make its region
/// unreachable for a while. The peak is taken once every row is right, however many writes that took.
fn peak(rig: &Rig) -> f64 {
    let pod = start_and_await_writes(rig);
    await_count("right rows", rig.members.len(), || rig.right_rows());
    let peak = mebibytes(&pod, "VmHWM");
    stop(pod);
    peak
}
