//! Owners that write without pause, in every style that clients have.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{Api, Reply, path};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// A PUT of a whole new status, as from a typed client.
    Replace,
    /// A PUT of the status that was read, with changes.
    ReadModifyWrite,
    MergePatch,
    JsonPatch,
    Apply,
    /// A server-side apply of the status that was read, with changes.
    ApplyWhatWasRead,
    ApplySpec,
    /// A PUT of the object that was read, with another spec.
    UpdateSpec,
}

impl Style {
    pub const ALL: [Self; 8] = [
        Self::Replace,
        Self::ReadModifyWrite,
        Self::MergePatch,
        Self::JsonPatch,
        Self::Apply,
        Self::ApplyWhatWasRead,
        Self::ApplySpec,
        Self::UpdateSpec,
    ];

    /// Writes the spec or the status that `object` has. A style that reads first `thinks` before it writes.
    pub fn write(self, api: &Api, object: &Value, is_strict: bool, thinks: Duration) -> Reply {
        let validation = if is_strict { "Strict" } else { "Warn" };
        let whole = format!("{}?fieldManager=user&fieldValidation={validation}", path(object));
        let status = format!("{}/status?fieldManager=owner&fieldValidation={validation}", path(object));
        let read = || api.call("GET", &path(object), &Value::Null).inspect(|_| thread::sleep(thinks));
        let only = |part: &str, value: &Value| json!({ "apiVersion": object["apiVersion"], "kind": object["kind"], "metadata": object["metadata"], part: value });
        let modified = |mut read: Value| {
            for (name, value) in object["status"].as_object().into_iter().flatten() {
                read["status"][name] = value.clone();
            }
            read
        };
        let replaced = |mut read: Value, part: &str| {
            read[part] = object[part].clone();
            read
        };
        match self {
            Self::Replace => api.call("PUT", &status, &replaced(read()?, "status")),
            Self::ReadModifyWrite => api.call("PUT", &status, &modified(read()?)),
            Self::MergePatch => api.call("PATCH", &status, &json!({ "status": object["status"] })),
            Self::JsonPatch => {
                api.call("PATCH", &status, &json!([{ "op": "add", "path": "/status", "value": object["status"] }]))
            }
            Self::Apply => api.apply(&format!("{status}&force=true"), &only("status", &object["status"])),
            Self::ApplyWhatWasRead => {
                api.apply(&format!("{status}&force=true"), &only("status", &modified(read()?)["status"]))
            }
            Self::ApplySpec => api.apply(&format!("{whole}&force=true"), &only("spec", &object["spec"])),
            Self::UpdateSpec => api.call("PUT", &whole, &replaced(read()?, "spec")),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Habits {
    pub styles: &'static [Style],
    /// Otherwise half of the writes are.
    pub always_strict: bool,
    /// The time between a read and its write.
    pub thinks: Duration,
    pub seed: u64,
}

impl Default for Habits {
    fn default() -> Self {
        Self { styles: &Style::ALL, always_strict: false, thinks: Duration::from_millis(10), seed: 1 }
    }
}

#[derive(Debug, Default)]
pub struct Tally {
    pub taken: usize,
    pub conflicts: usize,
    /// How many of those taken left the object without a `status.ratio`.
    pub blanks: usize,
    pub failures: Vec<String>,
}

/// Four owners, each with its share of the objects.
pub struct Owners {
    threads: Vec<JoinHandle<Tally>>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    taken: AtomicUsize,
    stops: AtomicBool,
}

impl Owners {
    pub fn start(api: &Api, objects: &[Value], habits: Habits) -> Self {
        let shared = Arc::new(Shared::default());
        let mut seeds = Rng::with_seed(habits.seed);
        let mut threads = Vec::new();
        for share in objects.chunks(objects.len().div_ceil(4)) {
            let (api, share, shared, random) = (api.clone(), share.to_vec(), shared.clone(), seeds.fork());
            threads.push(thread::spawn(move || own(&api, share, habits, random, &shared)));
        }
        Self { threads, shared }
    }

    pub fn taken(&self) -> usize {
        self.shared.taken.load(Relaxed)
    }

    /// Waits until so many more writes have been taken.
    pub fn write_more(&self, count: usize) {
        let enough = self.taken() + count;
        crate::until("the owners have written", || self.taken() >= enough);
    }

    pub fn stop(mut self) -> Tally {
        self.shared.stops.store(true, Relaxed);
        let mut all = Tally::default();
        for thread in self.threads.drain(..) {
            let tally = thread.join().expect("an owner does not panic");
            all.taken += tally.taken;
            all.conflicts += tally.conflicts;
            all.blanks += tally.blanks;
            all.failures.extend(tally.failures);
        }
        all
    }
}

impl Drop for Owners {
    fn drop(&mut self) {
        self.shared.stops.store(true, Relaxed);
    }
}

fn own(api: &Api, mut objects: Vec<Value>, habits: Habits, mut random: Rng, shared: &Shared) -> Tally {
    let mut tally = Tally::default();
    while !shared.stops.load(Relaxed) {
        let index = random.usize(..objects.len());
        let object = &mut objects[index];
        object["spec"]["replicas"] = json!(random.u32(5..10));
        if object["status"]["phase"] != "Done" {
            object["status"]["ready"] = json!(random.u32(..5));
        }
        let style = habits.styles[random.usize(..habits.styles.len())];
        let is_strict = habits.always_strict || random.bool();
        match style.write(api, object, is_strict, habits.thinks) {
            Ok(stored) => {
                tally.taken += 1;
                tally.blanks += usize::from(stored["status"].get("ratio").is_none());
                shared.taken.fetch_add(1, Relaxed);
            }
            Err((409, _)) => tally.conflicts += 1,
            Err((code, message)) => {
                let now = jiff::Timestamp::now();
                tally.failures.push(format!("{now:.3} {style:?} of {}: {code} {message:.400}", path(object)));
            }
        }
    }
    tally
}
