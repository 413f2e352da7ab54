//! How long a change takes to show, and what admission adds to the owner's write.

use std::{collections::HashMap, time::Instant};

use harness::{fixtures, until};
use serde_json::{Value, json};

use crate::{
    model::{self, State},
    probes::{await_count, bar, paced, percentile, seconds},
    report,
    rig::{Rig, stop},
};

const WEBHOOKS: &str = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/statline";
const CHANGES: usize = 1000;

/// Each clock starts before the request that makes the change is sent, and stops when a watcher sees the new cell.
pub fn change_to_cell(rig: &mut Rig) {
    let (pod, watch, clusters) = (rig.start(), rig.plane.api.watch(fixtures::DEPLOYMENTS), rig.members.len());
    let watcher = std::thread::spawn(move || {
        let events = watch.0.iter().map(|object| (Instant::now(), object));
        let mut seen: HashMap<(String, String), Vec<Instant>> = HashMap::new();
        for (at, object) in events.take_while(|(_, object)| object["metadata"]["name"] != "marker") {
            let name = object["metadata"]["name"].as_str().unwrap_or_default().to_owned();
            seen.entry((name, model::shown(&object))).or_default().push(at);
        }
        seen
    });

    let (mut changes, mut bare) = (Vec::new(), Vec::new());
    // The two kinds of write take turns, so that both meet the same noise.
    for turn in bar("changes and bare writes", 2 * CHANGES).wrap_iter(paced(40, 2 * CHANGES)) {
        if turn % 2 == 0 {
            let member = &mut rig.members[turn / 2 % clusters];
            member.states[0] =
                if member.states[0] == State::Provisioned { State::Provisioning } else { State::Provisioned };
            let summary = member.summary(0);
            changes.push(((member.name.clone(), member.row(rig.extra)), Instant::now()));
            rig.plane.api.set_status(&summary);
        } else {
            let path = format!("{}/status", rig.path((turn / 2 + clusters / 2) % clusters));
            // The server lets this account write only cells, and statline keeps the time that it finds in this one.
            let patch = json!({ "status": { "shortStatusSince": format!("{:.0}", jiff::Timestamp::now()) } });
            bare.push(seconds(|| drop(rig.bare.patch(&path, &patch))));
        }
    }
    rig.patches_after(|| await_count("the last changes", clusters, || rig.right_rows()));
    let seen = watcher.join().expect("the watcher ends");
    let lag = |(row, since): &(_, Instant)| *seen[row].iter().find(|at| *at > since).expect("it was seen") - *since;
    let lags: Vec<f64> = changes.iter().map(|change| lag(change).as_secs_f64()).collect();
    for percent in [50, 99] {
        let [lag, bare] = [&lags, &bare].map(|samples| percentile(samples, percent) * 1000.0);
        report(
            &format!("change to cell, p{percent}"),
            format!("{lag:.1} ms: {:.2} of a bare write's {bare:.1} ms", lag / bare),
        );
    }
    stop(pod);
}

/// Without admission there is no webhook and no statline at all.
pub fn admission(rig: &mut Rig) {
    let mut webhooks = rig.plane.api.get(WEBHOOKS);
    webhooks["metadata"]["resourceVersion"] = Value::Null;
    let count = rig.members.len().min(200);
    let writes = |note: &str| Vec::from_iter((0..count).map(|index| rig.write_as_owner(index, note)));
    let (mut with, mut without) = (Vec::new(), Vec::new());
    for round in 0..3 {
        rig.plane.api.delete(WEBHOOKS);
        // The first of these writes takes our fields off, which is more work than the usual write.
        writes(&format!("blank {round}"));
        without.extend(writes(&format!("without {round}")));

        rig.plane.api.create(&webhooks);
        let pod = rig.start();
        await_count("repairs", count, || pod.metric("statline_writes_total", r#"of="status""#) as usize);
        let admitted = || pod.metric("statline_admissions_total", "patched") as usize;
        until("the webhook is called", || writes(&format!("warm {round}")).len() <= admitted());
        let before = admitted();
        with.extend(writes(&format!("with {round}")));
        assert_eq!(admitted() - before, count, "some writes went past the webhook");
        stop(pod);
    }
    let [with, without] = [&with, &without].map(|samples| percentile(samples, 50) * 1000.0);
    report("owner's write, p50", format!("{with:.1} ms with admission: {:.2} of {without:.1} ms", with / without));
}
