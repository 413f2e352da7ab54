//! How long `statline why` takes, for the fleet, for one cluster, and for every kind there is.

use harness::{Api, Plane, crowd};
use serde_json::{Value, json};

use crate::{
    model::{self, VARIANTS},
    probes::{percentile, seconds},
    report,
    rig::{BINARY, PAGE, Rig},
    start::list_all,
};

/// As many as `why --all` reads at once.
const KINDS_AT_ONCE: usize = 4;

/// What a command prints as JSON, and the seconds that it takes.
fn run(plane: &Plane, args: &str) -> (Value, f64) {
    let mut printed = String::new();
    let took = seconds(|| printed = plane.statline(&format!("{args} -o json")).expect("the command succeeds"));
    (printed.parse().expect("it prints JSON"), took)
}

/// `why -A` against the bare lists of what it reads, and `why NAME` against `why -A`.
pub fn why(rig: &Rig, rounds: u32) {
    let ready = rig.members.iter().filter(|member| member.row(rig.extra).starts_with("Ready")).count();
    // It is not Ready, so `why -A` names it. And it is far down every list.
    let member = &rig.members[rig.members.len() / VARIANTS * VARIANTS - 1];
    let (mut lists, mut fleets, mut singles) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..rounds {
        lists.push(seconds(|| list_all(rig)));
        let (triage, took) = run(&rig.plane, "why -A");
        fleets.push(took);
        assert_eq!(
            [&triage["kinds"][0]["ready"], &triage["kinds"][0]["total"]],
            [&json!(ready), &json!(rig.members.len())]
        );

        let key = json!(format!("default/{}", member.name));
        let has_it = |group: &&Value| group["objects"].as_array().is_some_and(|objects| objects.contains(&key));
        let group = triage["groups"].as_array().into_iter().flatten().find(has_it).expect("why -A names the cluster");
        for _ in 0..3 {
            let (one, took) = run(&rig.plane, &format!("why {}", member.name));
            singles.push(took);
            assert_eq!(model::shown(&json!({ "status": one["fields"] })), member.row(rig.extra));
            assert_eq!(
                [&one["status"], &one["reason"], &one["causes"][0]["message"]],
                [&group["status"], &group["reason"], &group["cause"]]
            );
        }
    }
    let [list, fleet, single] = [&lists, &fleets, &singles].map(|samples| percentile(samples, 50));
    report("why -A", format!("{fleet:.2} s: {:.2} of the {list:.2} s that the lists take", fleet / list));
    report("why NAME", format!("{single:.2} s: 1/{:.0} of why -A, with the same row", fleet / single));
}

/// `why -A --all` among 300 CRDs, against a bare client that is told the kinds and lists each.
pub fn survey(rounds: u32) {
    let plane = Plane::start_with(BINARY, &[]);
    crowd::install(&plane);
    let kubeconfig = crowd::kubeconfig(&plane);
    let bare = Api::new(&plane.url(), &plane.token("default", "surveyor"));
    let mut collections = Vec::new();
    for (kind, group) in crowd::kinds() {
        let crd = plane.crd(&format!("{}s.{group}", kind.to_lowercase()));
        let served = crd["status"]["storedVersions"].as_array().and_then(|versions| versions.last()?.as_str());
        collections.push(format!("/apis/{group}/{}/{}s", served.expect("a version"), kind.to_lowercase()));
    }

    let (mut lists, mut surveys) = (Vec::new(), Vec::new());
    // The server sets a kind's storage up at its first list, so the first round does not count.
    for _ in 0..=rounds {
        lists.push(seconds(|| assert_eq!(count_failing_lists(&bare, &collections), crowd::UNREADABLE.len())));
        let (triage, took) = run(&plane, &format!("why -A --all --kubeconfig {}", kubeconfig.display()));
        surveys.push(took);
        let count = |list: &str| triage[list].as_array().map_or(0, Vec::len);
        assert_eq!([count("groups"), count("skipped")], [crowd::BROKEN.len(), crowd::UNREADABLE.len()], "{triage}");
    }
    let [list, survey] = [&lists[1..], &surveys[1..]].map(|samples| percentile(samples, 50));
    report("why -A --all", format!("{survey:.2} s: {:.2} of the {list:.2} s that 300 lists take", survey / list));
}

fn count_failing_lists(client: &Api, collections: &[String]) -> usize {
    let fails = |path: &&String| client.text("GET", &format!("{path}?limit={PAGE}"), "", String::new()).is_err();
    std::thread::scope(|scope| {
        let shares = collections.chunks(collections.len().div_ceil(KINDS_AT_ONCE));
        let threads: Vec<_> = shares.map(|share| scope.spawn(move || share.iter().filter(fails).count())).collect();
        threads.into_iter().map(|thread| thread.join().expect("no list panics")).sum()
    })
}
