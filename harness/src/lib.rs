//! A real etcd and kube-apiserver on loopback, with the real kubectl and helm.
//!
//! There is no kubelet and there are no other controllers: [`Pod`] and [`owner`] stand in for them. Everything
//! panics on failure, as a test would, and nothing outlives the process that started it.

mod api;
pub mod chaos;
pub mod crowd;
mod label_relay;
mod link;
pub mod owner;
mod plane;
mod pod;
mod process;
mod proxy;
mod relay;
mod release;
mod table;

use std::{
    fmt::Debug,
    time::{Duration, Instant},
};

pub use fixtures::{self, repository, upstream};

pub use self::{
    api::{Api, Reply, Watch, collection, path},
    label_relay::LabelRelay,
    link::Link,
    plane::Plane,
    pod::{Pod, sum_series},
    process::{Process, output, tool},
    proxy::Throttle,
    release::Release,
    table::Table,
};

pub const DEPLOYMENTS: &str = "clusterdeployments.k0rdent.mirantis.com";

/// Waits until `probe` gives `expected`, and returns how long that took.
#[track_caller]
pub fn until_eq<T: PartialEq<E> + Debug, E: Debug>(expected: E, mut probe: impl FnMut() -> T) -> Duration {
    let started = Instant::now();
    loop {
        let found = probe();
        if found == expected {
            return started.elapsed();
        }
        assert!(started.elapsed().as_secs() < 90, "waited for {expected:#?}\nand have {found:#?}");
        std::thread::sleep((started.elapsed() / 10).clamp(Duration::from_millis(10), Duration::from_millis(200)));
    }
}

#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) -> Duration {
    until_eq(what, || if holds() { what } else { "not yet" })
}
