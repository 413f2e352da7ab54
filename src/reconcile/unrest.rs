//! Tells an owner that our fields keep busy from one that is busy anyway.
//!
//! An object that keeps changing proves nothing: it may be a heartbeat, or a rollout. So one such object is probed.
//!
//! ```text
//! keeps changing -> fields withheld -> it rests -> fields given back -> it goes on -> withheld -> it rests: restless
//!                         |                               |                              |
//!                 it goes on: cleared          it rests: the work had ended      it goes on: cleared
//! ```

use std::{
    collections::{BTreeMap, BTreeSet},
    time::{Duration, Instant},
};

use crate::api::meta::Key;

/// An object is probed once it has changed so often, for so long, with no pause.
const LEAST_CHANGES: u32 = 6;
const LEAST_DURATION: Duration = Duration::from_secs(12);
const PAUSE: Duration = Duration::from_secs(5);
/// An owner that loops on many objects comes to each less often, but then the kind as a whole never pauses.
const PAUSE_IN_A_BUSY_KIND: Duration = Duration::from_secs(30);
const PAUSE_OF_A_KIND: Duration = Duration::from_secs(2);
/// An owner may take so long to finish what it had begun.
const SHORTEST_OBSERVATION: Duration = Duration::from_secs(3);
/// The fields must have gone or come back by then, or the probe is given up.
const LONGEST_SWITCH: Duration = Duration::from_secs(15);
/// A probe blanks a row, so each makes the next one wait twice as long, from these.
const AFTER_NO_ANSWER: Duration = Duration::from_secs(60);
const AFTER_A_HEARTBEAT: Duration = Duration::from_secs(3600);
const MOST_DOUBLINGS: u32 = 5;

#[derive(Default)]
pub struct Unrest {
    streaks: BTreeMap<Key, Streak>,
    pruned: Option<Instant>,
    /// Of all objects together.
    kind: Option<Streak>,
    probe: Option<Probe>,
    probes: u32,
    no_probe_before: Option<Instant>,
    /// The period of the last heartbeat. Until the time, only an object that changes twice as often is probed.
    heartbeat: Option<(Duration, Instant)>,
    cleared: BTreeSet<Key>,
}

/// Changes with no pause between them.
#[derive(Clone, Copy)]
struct Streak {
    first: Instant,
    last: Instant,
    changes: u32,
    longest_gap: Duration,
}

struct Probe {
    key: Key,
    streak: Streak,
    phase: Phase,
    began: Instant,
    /// Since when the object has been as the phase wants it, and its last change since.
    observed: Option<(Instant, Instant)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Withheld,
    GivenBack,
    WithheldAgain,
}

/// What the evidence calls for.
#[derive(Debug, PartialEq)]
pub enum Finding {
    Nothing,
    Withhold(Key),
    Restless(Key),
}

impl Streak {
    fn new(now: Instant) -> Self {
        Self { first: now, last: now, changes: 1, longest_gap: Duration::ZERO }
    }

    fn extend(&mut self, pause: Duration, now: Instant) {
        let gap = now - self.last;
        if gap > pause {
            *self = Self::new(now);
            return;
        }
        self.last = now;
        self.changes = self.changes.saturating_add(1);
        self.longest_gap = self.longest_gap.max(gap).min(PAUSE_IN_A_BUSY_KIND);
    }

    fn period(&self) -> Duration {
        (self.last - self.first) / self.changes
    }
}

impl Probe {
    fn enter(&mut self, phase: Phase, now: Instant) {
        self.phase = phase;
        self.began = now;
        self.observed = None;
    }

    fn goes_on(&self) -> bool {
        let enough = SHORTEST_OBSERVATION.max(self.streak.longest_gap * 2);
        self.observed.is_some_and(|(since, last_change)| last_change - since >= enough)
    }

    fn rests(&self, now: Instant) -> bool {
        let enough = SHORTEST_OBSERVATION.max(self.streak.longest_gap * 5 / 2);
        self.observed.is_some_and(|(_, last_change)| now - last_change >= enough)
    }
}

impl Unrest {
    /// The object has a new version, or its cells would be different. `has_fields` is whether it stores any of ours.
    pub fn changed(&mut self, key: &Key, has_fields: bool, now: Instant) {
        if let Some(probe) = &mut self.probe {
            if probe.key == *key {
                let is_as_wanted = has_fields == (probe.phase == Phase::GivenBack);
                match &mut probe.observed {
                    // A replica that has yet to hear of the probe has put them back.
                    _ if !is_as_wanted && has_fields => probe.observed = None,
                    Some((_, last_change)) => *last_change = now,
                    None if is_as_wanted => probe.observed = Some((now, now)),
                    None => {}
                }
            }
            return;
        }
        let streak = self.extend_streak(key, now);
        if has_fields && self.is_worth_a_probe(key, &streak, now) {
            self.streaks.clear();
            self.probe = Some(Probe { key: key.clone(), streak, phase: Phase::Withheld, began: now, observed: None });
        }
    }

    fn extend_streak(&mut self, key: &Key, now: Instant) -> Streak {
        if self.pruned.is_none_or(|at| now - at > PAUSE_IN_A_BUSY_KIND) {
            self.streaks.retain(|_, streak| now - streak.last <= PAUSE_IN_A_BUSY_KIND);
            self.pruned = Some(now);
        }
        let kind = self.kind.get_or_insert(Streak::new(now));
        kind.extend(PAUSE_OF_A_KIND, now);
        let Some(streak) = self.streaks.get_mut(key) else {
            self.streaks.insert(key.clone(), Streak::new(now));
            return Streak::new(now);
        };
        let pause = if kind.first <= streak.last { PAUSE_IN_A_BUSY_KIND } else { PAUSE };
        streak.extend(pause, now);
        *streak
    }

    fn is_worth_a_probe(&self, key: &Key, streak: &Streak, now: Instant) -> bool {
        if streak.changes < LEAST_CHANGES || now - streak.first < LEAST_DURATION {
            return false;
        }
        if self.no_probe_before.is_some_and(|end| now < end) {
            return false;
        }
        match self.heartbeat {
            None => true,
            Some((period, _)) if streak.period() * 2 < period && !self.cleared.contains(key) => true,
            Some((_, end)) => now >= end && !self.cleared.contains(key),
        }
    }

    /// The object's last change was work that our fields cannot have caused.
    pub fn progressed(&mut self, key: &Key) {
        self.streaks.remove(key);
    }

    pub fn forget(&mut self, key: &Key) {
        self.streaks.remove(key);
        self.cleared.remove(key);
        self.probe.take_if(|probe| probe.key == *key);
    }

    /// Changes were not seen, or the probe cannot be carried out. Silence is then no evidence.
    pub fn interrupt(&mut self) {
        self.streaks.clear();
        self.probe = None;
    }

    pub fn is_probing(&self) -> bool {
        self.probe.is_some()
    }

    /// Call it every so often while [`Unrest::is_probing`].
    pub fn conclude(&mut self, now: Instant) -> Finding {
        let Some(mut probe) = self.probe.take() else { return Finding::Nothing };
        let doubling = 1 << self.probes.min(MOST_DOUBLINGS);
        let has_not_switched = probe.observed.is_none() && now - probe.began > LONGEST_SWITCH;
        match probe.phase {
            Phase::Withheld | Phase::WithheldAgain if probe.goes_on() => {
                self.probes += 1;
                self.heartbeat = Some((probe.streak.period(), now + AFTER_A_HEARTBEAT * doubling));
                self.cleared.insert(probe.key);
                return Finding::Nothing;
            }
            Phase::Withheld if probe.rests(now) => probe.enter(Phase::GivenBack, now),
            Phase::GivenBack if probe.goes_on() => probe.enter(Phase::WithheldAgain, now),
            Phase::WithheldAgain if probe.rests(now) => return Finding::Restless(probe.key),
            _ if has_not_switched || probe.rests(now) => {
                self.probes += 1;
                self.no_probe_before = Some(now + AFTER_NO_ANSWER * doubling);
                return Finding::Nothing;
            }
            _ => {}
        }
        let finding =
            if probe.phase == Phase::GivenBack { Finding::Nothing } else { Finding::Withhold(probe.key.clone()) };
        self.probe = Some(probe);
        finding
    }
}
