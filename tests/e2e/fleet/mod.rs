//! Running a fleet from the table: rollouts, triage and gates.

mod files;
mod gates;
mod generations;
mod liveness;
mod rollouts;
mod tenants;
mod waits;

use super::*;

const ROLLOUTS: &str = "/apis/k0rdent.mirantis.com/v1beta1/multiclusterservices";

fn prod() -> Value {
    json!({"matchLabels": {"env": "prod"}})
}

fn json_of(plane: &Plane, args: &str) -> Value {
    plane.statline(&format!("{args} -o json")).unwrap().parse().unwrap()
}

/// What a command that succeeds prints, and what it warns of.
fn both_outputs(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    let [printed, warned] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{warned}");
    (printed, warned)
}

/// `statline wait` in the background.
fn start_waiting(plane: &Plane, args: &str) -> Process {
    let log = plane.file(&format!("wait-{}.log", fastrand::u32(..)));
    Process::start(plane.command(BINARY).arg("wait").args(args.split(' ')), &log)
}

/// The delay of one hop, in which none of `waits` may end.
#[track_caller]
pub fn hold(seconds: u64, waits: &[&Process]) {
    std::thread::sleep(std::time::Duration::from_secs(seconds));
    for wait in waits {
        let state = read(&format!("/proc/{}/stat", wait.id()));
        assert!(!state.contains(") Z "), "it has ended early:\n{}", wait.log());
    }
}
