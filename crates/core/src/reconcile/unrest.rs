//! Tells an owner that our fields keep busy from one that has a heartbeat.
//!
//! Only writes that differ in nothing but times, again and again, call for a probe of one object.
//!
//! ```text
//! fields withheld -> it rests -> fields given back -> it goes on -> withheld again -> it rests: restless
//!       |                              |                                 |
//! it goes on: a heartbeat     it rests: it had ended anyway     it goes on: a heartbeat
//! ```

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use crate::{api::meta::Key, source::activity::Step};

/// An object is probed once its times have changed so often, for so long, with no longer pause.
const LEAST_CHANGES: u32 = 5;
const LEAST_DURATION: Duration = Duration::from_secs(12);
const PAUSE: Duration = Duration::from_secs(20);
/// An owner may take so long to finish what it had begun.
const SHORTEST_OBSERVATION: Duration = Duration::from_secs(3);
/// The fields must have gone or come back by then, or the probe is given up.
const LONGEST_SWITCH: Duration = Duration::from_secs(15);
/// An owner may remark on our fields as they come and go. More changes than that are work, which ends the probe.
const MOST_REMARKS: u32 = 2;
/// After a probe that has shown nothing. It doubles each time.
const FIRST_REST: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Unrest {
    streaks: BTreeMap<Key, Streak>,
    probe: Option<Probe>,
    /// The period of the kind's heartbeat. Only a much faster run of writes can then be a loop.
    pub heartbeat: Option<Duration>,
    /// How many probes have shown nothing, and when the last of them ended.
    inconclusive: Option<(u32, Instant)>,
}

#[derive(Clone, Copy)]
struct Streak {
    first: Instant,
    last: Instant,
    changes: u32,
    longest_gap: Duration,
}

struct Probe {
    key: Key,
    /// The longest time between two writes, before the probe.
    gap: Duration,
    phase: Phase,
    began: Instant,
    /// Since when the object has been as the phase wants it, and the owner's last write since.
    observed: Option<(Instant, Instant)>,
    remarks: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Withheld,
    GivenBack,
    WithheldAgain,
}

/// What the evidence calls for, with the object that it was seen on and the time between its writes.
#[derive(Debug, PartialEq)]
pub enum Finding {
    Nothing,
    GiveBack,
    Withhold(Key, Duration),
    Heartbeat(Key, Duration),
    Restless(Key, Duration),
}

impl Unrest {
    /// The object has a new version. `has_fields` is whether that stores any of ours.
    pub fn changed(&mut self, key: &Key, step: Step, has_fields: bool, now: Instant) {
        if let Some(probe) = &mut self.probe {
            if probe.key == *key {
                probe.changed(step, has_fields, now);
            }
            return;
        }
        match step {
            Step::Nothing => {}
            Step::Progress => _ = self.streaks.remove(key),
            Step::Times => {
                let streak = self.extend_streak(key, now);
                if has_fields && self.is_worth_a_probe(&streak, now) {
                    self.streaks.clear();
                    self.probe = Some(Probe::new(key.clone(), streak.longest_gap, Phase::Withheld, now));
                }
            }
        }
    }

    fn extend_streak(&mut self, key: &Key, now: Instant) -> Streak {
        let new = Streak { first: now, last: now, changes: 0, longest_gap: Duration::ZERO };
        let streak = self.streaks.entry(key.clone()).or_insert(new);
        if now - streak.last > PAUSE {
            *streak = new;
        }
        streak.longest_gap = streak.longest_gap.max(now - streak.last);
        streak.changes = streak.changes.saturating_add(1);
        streak.last = now;
        *streak
    }

    fn is_worth_a_probe(&self, streak: &Streak, now: Instant) -> bool {
        streak.changes >= LEAST_CHANGES
            && now - streak.first >= LEAST_DURATION
            && self.heartbeat.is_none_or(|heartbeat| streak.longest_gap * 4 < heartbeat.min(PAUSE))
            && self.inconclusive.is_none_or(|(count, at)| now - at >= FIRST_REST * (1 << count.min(10)))
    }

    /// Goes on with a probe that another leader has left unfinished, so that its object is not blanked twice.
    pub fn adopt(&mut self, key: Key, gap: Duration, now: Instant) {
        self.probe =
            Some(Probe { observed: Some((now, now)), ..Probe::new(key, gap.min(PAUSE), Phase::Withheld, now) });
    }

    pub fn forget(&mut self, key: &Key) {
        self.streaks.remove(key);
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
        let Some(probe) = self.probe.take() else { return Finding::Nothing };
        let (key, gap) = (probe.key.clone(), probe.gap);
        let watched = SHORTEST_OBSERVATION.max(gap * 5 / 2);
        let goes_on = probe.observed.is_some_and(|(since, last)| last - since >= SHORTEST_OBSERVATION.max(gap * 2));
        let rests = probe.observed.is_some_and(|(_, last)| now - last >= watched);
        let has_not_switched = probe.observed.is_none() && now - probe.began > LONGEST_SWITCH + gap;
        let probe = match probe.phase {
            _ if probe.remarks > MOST_REMARKS || has_not_switched => return self.give_up(now),
            Phase::Withheld | Phase::WithheldAgain if goes_on => return Finding::Heartbeat(key, gap),
            Phase::Withheld if rests => Probe::new(probe.key, gap, Phase::GivenBack, now),
            Phase::GivenBack if goes_on => Probe::new(probe.key, gap, Phase::WithheldAgain, now),
            Phase::GivenBack if rests => return self.give_up(now),
            Phase::WithheldAgain if rests => return Finding::Restless(key, gap),
            _ => probe,
        };
        if self.probe.insert(probe).phase == Phase::GivenBack { Finding::GiveBack } else { Finding::Withhold(key, gap) }
    }

    fn give_up(&mut self, now: Instant) -> Finding {
        self.inconclusive = Some((self.inconclusive.map_or(0, |(count, _)| count + 1), now));
        Finding::Nothing
    }
}

impl Probe {
    fn new(key: Key, gap: Duration, phase: Phase, now: Instant) -> Self {
        Self { key, gap, phase, began: now, observed: None, remarks: 0 }
    }

    fn changed(&mut self, step: Step, has_fields: bool, now: Instant) {
        self.remarks += u32::from(step == Step::Progress);
        let is_as_wanted = has_fields == (self.phase == Phase::GivenBack);
        match &mut self.observed {
            // A replica that has yet to hear of the probe has put them back.
            _ if !is_as_wanted && has_fields => self.observed = None,
            Some((_, last)) if step != Step::Nothing => *last = now,
            None if is_as_wanted => self.observed = Some((now, now)),
            _ => {}
        }
    }
}
