//! An owner that replaces the status of the ClusterDeployment `a` five times a second, as kcm does.

use std::{
    sync::{
        Arc, Mutex,
        mpsc::{RecvTimeoutError, channel},
    },
    time::Duration,
};

use harness::{Api, fixtures, owner::replace_status, path, until};
use serde_json::{Value, json};

#[derive(Debug, Default)]
pub struct Tally {
    pub writes: usize,
    /// The times of the writes that were stored with no cells.
    pub blank: Vec<String>,
    /// A conflict is none: the owner reads again.
    pub failures: Vec<String>,
}

/// It stops when it is dropped.
pub struct Owner(Arc<Mutex<Tally>>);

impl Owner {
    pub fn start(api: &Api) -> Self {
        let tally = Arc::new(Mutex::new(Tally::default()));
        let (api, shared) = (api.clone(), Arc::downgrade(&tally));
        std::thread::spawn(move || {
            for turn in 0.. {
                let Some(tally) = shared.upgrade() else { return };
                let mut status =
                    fixtures::status(&[fixtures::condition("Ready", "True", "Succeeded", &turn.to_string())]);
                let read = api.call("GET", &path(&fixtures::deployment("a", "")), &Value::Null);
                let reply = read.and_then(|read| {
                    status["observedGeneration"] = read["metadata"]["generation"].clone();
                    replace_status(&api, &read, &status)
                });
                let mut counted = tally.lock().unwrap();
                match reply {
                    Ok(stored) => {
                        counted.writes += 1;
                        if ["shortStatus", "nodesRatio"].iter().any(|cell| stored["status"][cell].is_null()) {
                            counted.blank.push(jiff::Timestamp::now().to_string());
                        }
                    }
                    Err((409, _)) => {}
                    Err((code, message)) => counted.failures.push(format!("{code} {message}")),
                }
                drop(counted);
                std::thread::sleep(Duration::from_millis(200));
            }
        });
        Self(tally)
    }

    /// Runs `step` while a user edits the spec every two seconds. The previous release blanks a row on purpose, to test
    /// its owner, after 12 s of writes with no edit.
    pub fn amid_edits(api: &Api, step: impl FnOnce()) {
        let (running, stopped) = channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                for turn in 0.. {
                    api.patch(
                        &path(&fixtures::deployment("a", "")),
                        &json!({"spec": {"credential": format!("aws-{turn}")}}),
                    );
                    if stopped.recv_timeout(Duration::from_secs(2)) == Err(RecvTimeoutError::Disconnected) {
                        return;
                    }
                }
            });
            let _running = running;
            step();
        });
    }

    /// Lets it write ten times more. Returns what it has seen since the last call, in which no write may have failed.
    #[track_caller]
    pub fn after(&self, step: &str) -> Tally {
        let writes = || self.0.lock().unwrap().writes;
        let enough = writes() + 10;
        until("the owner writes", || writes() >= enough);
        let tally = std::mem::take(&mut *self.0.lock().unwrap());
        println!("  {step}: {} writes, {} blank, {} failed", tally.writes, tally.blank.len(), tally.failures.len());
        assert_eq!(tally.failures, [""; 0], "{step}");
        tally
    }

    #[track_caller]
    pub fn saw_no_blank_row_in(&self, step: &str) {
        assert_eq!(self.after(step).blank, [""; 0], "{step}");
    }
}
