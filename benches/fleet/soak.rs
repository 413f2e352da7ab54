//! Random changes, owner writes and kills, after which every row must equal the model's.

use fastrand::Rng;

use crate::{
    model::{self, State},
    probes::{await_count, bar, mebibytes, paced},
    report,
    rig::{Rig, stop},
};

const RATE: usize = 20;
const MINUTE: usize = 60 * RATE;

/// The leader is killed twice a minute in the first third. After that it lives, so that a leak would show.
pub fn soak(rig: &mut Rig, minutes: usize) {
    let (mut random, turns) = (Rng::with_seed(1), minutes * MINUTE);
    let mut pods = vec![rig.start(), rig.release.pod_at(&rig.plane, &rig.plane.address(1))];
    let (mut kills, mut memory) = (0, Vec::new());
    for turn in bar("soak", turns).wrap_iter(paced(RATE as u32, turns)) {
        change_something(rig, &mut random, turn);
        if (turn + 1) % (MINUTE / 2) != 0 {
            continue;
        }
        let Some(leader) = pods.iter().position(|pod| pod.metric("statline_leader", "") == 1.0) else { continue };
        if turn < turns / 3 {
            let address = pods.remove(leader).ip.clone();
            pods.push(rig.release.pod_at(&rig.plane, &address));
            kills += 1;
        } else if (turn + 1) % MINUTE == 0 {
            memory.push(mebibytes(&pods[leader], "VmRSS"));
        }
    }
    await_count("settling", rig.members.len(), || rig.right_rows());
    report("soak", format!("{turns} changes, {kills} kills, {} rows right at the end", rig.right_rows()));
    report("leader's MiB by minute", format!("{memory:.1?}"));
    pods.into_iter().for_each(stop);
}

fn change_something(rig: &mut Rig, random: &mut Rng, turn: usize) {
    let index = random.usize(..rig.members.len());
    let member = &mut rig.members[index];
    match random.usize(..2000) {
        0 => {
            rig.extra = (rig.extra + 1) % 3;
            rig.edit_multi_cluster_service(&model::multi_cluster_service(1, rig.extra)["spec"]);
        }
        1..1000 => {
            let source = random.usize(..3);
            member.states[source] = match random.usize(..20) {
                0 => State::Failed,
                1 | 2 => State::Provisioning,
                _ => State::Provisioned,
            };
            for object in [member.summary(source), member.service_set(source)] {
                if random.usize(..10) == 0 {
                    rig.plane.api.delete(&harness::path(&object));
                    rig.plane.api.create(&object);
                } else {
                    rig.plane.api.set_status(&object);
                }
            }
        }
        1000..1300 => {
            member.ready_nodes = random.u32(3..12).min(5);
            rig.plane.api.set_status(&member.cluster());
        }
        _ => {
            member.paused = random.usize(..8) == 0;
            rig.write_as_owner(index, &turn.to_string());
        }
    }
}
