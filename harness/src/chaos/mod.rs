//! The proof that statline fails no write: owners write in every style, while policies are edited, CRDs are upgraded,
//! and replicas are stopped and cut off.
//!
//! The seed fixes what each actor does and in which order. How the actors interleave is up to the machine.

mod kind;
mod owners;
mod replicas;

use std::{
    thread::{self, sleep},
    time::Duration,
};

use fastrand::Rng;
use serde_json::{Value, json};

pub use self::{
    kind::{Kind, install},
    owners::{Habits, Owners, Style, Tally},
    replicas::{Replica, Replicas},
};
use crate::{Plane, Release, until, until_eq};

const OBJECTS_OF_A_KIND: usize = 24;
/// Each differs from each other in a type, a name, or both.
const LAYOUTS: [&[(&str, &str)]; 4] = [
    &[("ratio", "string"), ("alpha", "string")],
    &[("ratio", "integer"), ("beta", "string")],
    &[("ratio", "integer"), ("alpha", "integer")],
    &[("ratio", "string")],
];

#[derive(Debug, Default)]
pub struct Outcome {
    pub writes: Tally,
    pub edits: usize,
    pub upgrades: usize,
    pub stops: usize,
    pub cuts: usize,
    /// From the owners' last write until every cell was right.
    pub settled_in: Duration,
}

struct Target {
    kind: Kind,
    layout: usize,
    /// False if its owner's rules leave no room for display fields.
    takes_fields: bool,
}

/// Goes on until the server has taken `writes`, and each kind of upset has happened. Panics if a write failed other
/// than by a conflict, or if a cell ends wrong.
pub fn run(plane: &Plane, seed: u64, writes: usize) -> Outcome {
    let mut targets = targets();
    let release = plane.install(&install(plane, &Vec::from_iter(targets.iter().map(|target| &target.kind))));
    let objects = populate(plane, &targets);
    let mut replicas = Replicas::start(plane, &release);
    await_policies(plane, &targets);

    let mut random = Rng::with_seed(seed);
    let owners = Owners::start(&plane.api, &objects, Habits { seed: random.u64(..), ..Habits::default() });
    let mut outcome = Outcome::default();
    let mut failed_upgrades = Vec::new();
    thread::scope(|scope| {
        let (mut its_random, replicas, release, owners) = (random.fork(), &mut replicas, &release, &owners);
        let upsets = scope.spawn(move || {
            let mut rounds = 0;
            while rounds == 0 || owners.taken() < writes {
                upset_replicas(plane, release, replicas, &mut its_random);
                rounds += 1;
            }
            rounds
        });
        while !upsets.is_finished() {
            // A round takes about as long as a field's retirement, so some of those end and some are overtaken.
            let mut turns: Vec<usize> = (0..2 * targets.len()).collect();
            random.shuffle(&mut turns);
            for turn in turns {
                let target = &mut targets[turn / 2];
                if turn % 2 == 0 {
                    target.edit_policy(plane, &mut random);
                    outcome.edits += 1;
                } else {
                    outcome.upgrades += 1;
                    failed_upgrades.extend(target.upgrade(plane, outcome.upgrades));
                }
                if !upsets.is_finished() {
                    sleep(Duration::from_millis(random.u64(..3500)));
                }
            }
        }
        outcome.stops = upsets.join().expect("the replicas come back");
        outcome.cuts = outcome.stops;
    });
    await_schemas(plane, &targets);
    owners.write_more(100);
    outcome.writes = owners.stop();
    outcome.writes.failures.extend(failed_upgrades);

    let failures = &outcome.writes.failures;
    assert!(failures.is_empty(), "seed {seed}: {} writes failed: {:#?}", failures.len(), first(failures));
    outcome.settled_in = until_eq([""; 0], || first(&wrong_cells(plane, &targets)));
    await_policies(plane, &targets);
    outcome
}

fn targets() -> Vec<Target> {
    let target = |kind, takes_fields| Target { kind, layout: 0, takes_fields };
    vec![
        target(Kind::typed("Widget"), true),
        target(Kind::schemaless("Gadget"), true),
        target(Kind::typed("Gizmo").with_rule("!has(oldSelf.phase) || self.phase == oldSelf.phase"), true),
        target(Kind::frozen_when_done("Task"), false),
    ]
}

fn populate(plane: &Plane, targets: &[Target]) -> Vec<Value> {
    let mut objects = Vec::new();
    for n in 0..OBJECTS_OF_A_KIND {
        for target in targets {
            let mut object = target.kind.object(&format!("n{n}"));
            if n % 4 == 0 {
                object["status"]["phase"] = json!("Done");
            }
            plane.api.create(&object);
            objects.push(object);
        }
    }
    for target in targets {
        target.kind.show(&plane.api, LAYOUTS[target.layout]);
    }
    objects
}

impl Target {
    fn edit_policy(&mut self, plane: &Plane, random: &mut Rng) {
        self.layout = (self.layout + random.usize(1..LAYOUTS.len())) % LAYOUTS.len();
        self.kind.show(&plane.api, LAYOUTS[self.layout]);
    }

    /// Returns the error, if the upgrade fails.
    fn upgrade(&mut self, plane: &Plane, release: usize) -> Option<String> {
        self.kind = self.kind.clone().with_property(&format!("since{release}"), "string");
        match self.kind.apply(&plane.api) {
            Ok(_) | Err((409, _)) => None,
            Err((code, message)) => Some(format!("the upgrade of {}: {code} {message}", self.kind.target())),
        }
    }

    fn fields(&self) -> &[(&str, &str)] {
        if self.takes_fields { LAYOUTS[self.layout] } else { &[] }
    }
}

/// Cuts one replica off, while the server goes on calling it, and then replaces one.
fn upset_replicas(plane: &Plane, release: &Release, replicas: &mut Replicas, random: &mut Rng) {
    let replica = &replicas.all[random.usize(..2)];
    replica.link.cut();
    sleep(Duration::from_millis(random.u64(3000..18_000)));
    replica.link.mend();
    until("the replica is back", || replica.pod.metric("statline_synced", "") == 1.0);
    replicas.replace(plane, release, random.usize(..2));
    sleep(Duration::from_millis(random.u64(..3000)));
}

/// Waits until no field is retiring.
fn await_schemas(plane: &Plane, targets: &[Target]) {
    for target in targets {
        let mut names: Vec<&str> = target.fields().iter().map(|(name, _)| *name).collect();
        names.sort_unstable();
        until_eq(names, || target.kind.display_fields(plane));
        until("the types are settled", || !["", "ChangingType"].contains(&target.kind.reason(&plane.api).as_str()));
    }
}

fn await_policies(plane: &Plane, targets: &[Target]) {
    for target in targets {
        until_eq(if target.takes_fields { "Ready" } else { "StatusGuarded" }, || target.kind.reason(&plane.api));
    }
}

fn wrong_cells(plane: &Plane, targets: &[Target]) -> Vec<String> {
    targets.iter().flat_map(|target| target.kind.wrong_cells(&plane.api, target.fields())).collect()
}

fn first(lines: &[String]) -> Vec<String> {
    lines.iter().take(10).cloned().collect()
}
