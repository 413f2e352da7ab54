//! Whether a cluster's region answers.

use jiff::SignedDuration;
use statline_core::{
    api::meta::Key,
    related::Presence,
    source::{explanation::Cause, status::Word},
};

use crate::{
    cells::Cells,
    fleet::{Fleet, Host},
    kinds::Kind,
    objects::{ClusterDeployment, Condition},
    presences::Presences,
    reasons::{Clock, Reason, Verdict, Work},
};

/// For how long an outage reads Unknown before it is Degraded.
const GRACE: SignedDuration = SignedDuration::from_mins(1);
const NO_ANSWER: &str = " does not answer";
/// Flux's `StateError` with one of these is about the connection, and not about the release.
const NO_CONNECTION: [&str; 10] = [
    "unreachable",
    "dial tcp",
    "get \"http",
    "connection",
    "timeout",
    "deadline exceeded",
    "eof",
    "x509",
    "unauthorized",
    "provide credentials",
];

/// Why the cluster's region counts as down. statline's own link says so first, and then kcm's and Flux's do.
pub fn outage(cd: &ClusterDeployment, fleet: &Fleet) -> Option<Cause> {
    let region = cd.region.as_deref()?;
    let reported = match fleet.host_of(cd) {
        Some(host) => match link_failure(host, fleet) {
            Some(failure) => return Some(Cause::new(format!("Region {region}{NO_ANSWER}: {failure}"), None)),
            // kcm looks at a Region only now and then, so its Ready may be old.
            None => flux_failure(cd, fleet),
        },
        None => fleet.failing_regions.get(&Key::new("", region)).or_else(|| flux_failure(cd, fleet)),
    }?;
    Some(Cause { message: format!("Region {region}{NO_ANSWER}: {}", reported.message()), ..reported.cause() })
}

/// An outage's error can name the region's address and its Secret. A tenant reads the cells and the Events, so they
/// leave it out. `why` and the log have it.
pub fn without_details(message: &str) -> &str {
    match message.find(NO_ANSWER) {
        Some(at) if message.starts_with("Region ") => &message[..at + NO_ANSWER.len()],
        _ => message,
    }
}

/// Why statline cannot read a region that it has a kubeconfig for.
fn link_failure(host: &Host, fleet: &Fleet) -> Option<String> {
    let need = Kind::HOSTED.iter().map(|kind| host.need(*kind)).find(|need| fleet.is_out_of_reach(*need))?;
    match fleet.presence(need) {
        Presence::Unreachable(cause) | Presence::TooLarge(cause) => Some(cause.clone()),
        _ => Some(format!("its kubeconfig may not list {}", fleet.needs()[need].resource)),
    }
}

fn flux_failure<'a>(cd: &'a ClusterDeployment, fleet: &'a Fleet) -> Option<&'a Condition> {
    let own = fleet.releases.main(&cd.key).and_then(|(_, release)| release.ready.as_ref());
    let ready = own.or(cd.release.as_ref()).filter(|ready| ready.is_false())?;
    let message = ready.message().to_lowercase();
    let is_cut_off = match ready.reason() {
        "StateError" => NO_CONNECTION.iter().any(|sign| message.contains(sign)),
        _ => message.contains("cluster unreachable"),
    };
    if is_cut_off { Some(ready) } else { None }
}

/// What the rows of a host's clusters can be computed from.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// The host is the management cluster, or a region that has no kubeconfig. Every replica sees the same.
    None,
    Loading,
    Up,
    Down,
}

pub fn link(cd: &ClusterDeployment, fleet: &Fleet) -> Link {
    fleet.host_of(cd).map_or(Link::None, |host| link_to(host, fleet))
}

pub fn link_to(host: &Host, fleet: &Fleet) -> Link {
    if !host.is_a_region() {
        Link::None
    } else if link_failure(host, fleet).is_some() {
        Link::Down
    } else if fleet.is_loading_in(host) {
        Link::Loading
    } else {
        Link::Up
    }
}

impl Link {
    /// Replicas can disagree about a link, so only the one that writes may begin or end an outage by it.
    pub fn is_for_the_writer(self, stored: Cells) -> bool {
        match self {
            Self::None => false,
            Self::Up => stored.memory.is_some_and(|memory| memory.reason == Reason::RegionUnreachable),
            Self::Loading | Self::Down => true,
        }
    }
}

/// The cluster's region, if it has no kubeconfig.
pub fn unread(cd: &ClusterDeployment, fleet: &Fleet) -> Option<String> {
    if fleet.host_of(cd).is_some() { None } else { cd.region.as_deref().cloned() }
}

pub fn blame(cd: &ClusterDeployment) -> Option<String> {
    Some(format!("Region/{}", cd.region.as_deref()?))
}

pub fn verdict(outage: Cause, clock: &Clock) -> Verdict {
    let memory = clock.memory.filter(|memory| memory.reason == Reason::RegionUnreachable);
    let began = match memory {
        Some(memory) if memory.word == Word::Degraded => None,
        Some(memory) => Some(memory.since),
        None => Some(outage.since.map_or(clock.now, |since| clock.now.min(since.into()))),
    };
    let work = Work {
        under_way: (Word::Unknown, Reason::RegionUnreachable),
        given_up: (Word::Degraded, Reason::RegionUnreachable),
        last_progress: began,
        causes: vec![outage],
    };
    Verdict::of(work, &Clock { timeout: GRACE.min(clock.timeout), ..*clock })
}
