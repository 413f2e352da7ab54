//! Times how long a related kind, or a region, has been out of reach.

use std::time::{Duration, Instant};

use crate::related::{Delay, Presence};

/// Rows stop waiting for a list that has brought nothing for so long.
const STALLED: Duration = Duration::from_secs(5);
/// This leaves room, within the minute that a Ready may last, for noticing the outage and for the write.
const OVERDUE: Duration = Duration::from_secs(50);
/// A region that drops out again within so long of its return is unsteady.
const RELAPSE: Duration = Duration::from_secs(300);
/// An unsteady region counts as down until it has answered for so long, which takes its clusters to Degraded.
const PROBATION: Duration = Duration::from_secs(60);

/// One period in which a kind is not listed.
pub struct Outage {
    began: Instant,
    /// How many objects its lists had brought, and when that last rose.
    progress: (u64, Instant),
}

impl Outage {
    pub fn new(objects: u64, now: Instant) -> Self {
        Self { began: now, progress: (objects, now) }
    }

    /// A list that keeps bringing objects may take as long as it needs, unless lists have been failing.
    pub fn delay(&mut self, presence: &Presence, objects: u64, now: Instant) -> Delay {
        if objects != self.progress.0 {
            self.progress = (objects, now);
        }
        let since = if *presence == Presence::Loading { self.progress.1 } else { self.began };
        match now - since {
            waited if waited >= OVERDUE => Delay::Overdue,
            waited if waited >= STALLED => Delay::Stalled,
            _ => Delay::None,
        }
    }
}

/// Makes one outage of a region's many short ones.
#[derive(Clone, Copy, Default)]
pub enum Relapses {
    #[default]
    NeverUp,
    Up {
        /// When its last outage ended.
        returned: Option<Instant>,
    },
    Down {
        /// No answer before then ends the outage.
        distrusted_until: Option<Instant>,
    },
}

impl Relapses {
    pub fn is_down(&mut self, now: Instant) {
        let is_unsteady = match *self {
            Self::NeverUp => return,
            Self::Up { returned } => returned.is_some_and(|at| now - at < RELAPSE),
            Self::Down { distrusted_until } => distrusted_until.is_some(),
        };
        *self = Self::Down { distrusted_until: is_unsteady.then(|| now + PROBATION) };
    }

    pub fn trusts_an_answer(&mut self, now: Instant) -> bool {
        match *self {
            Self::Down { distrusted_until: Some(end) } if now < end => return false,
            Self::Down { .. } => *self = Self::Up { returned: Some(now) },
            Self::NeverUp => *self = Self::Up { returned: None },
            Self::Up { .. } => {}
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each character is ten seconds in which the region answers (`+`) or does not (`-`).
    fn trusted(answers: &str) -> String {
        let (mut relapses, start) = (Relapses::default(), Instant::now());
        let mut trusted = String::new();
        for (step, answer) in (0..).zip(answers.chars()) {
            let now = start + Duration::from_secs(10 * step);
            if answer == '-' {
                relapses.is_down(now);
            }
            trusted.push(if answer == '+' && relapses.trusts_an_answer(now) { '+' } else { '-' });
        }
        trusted
    }

    #[test]
    fn a_region_that_keeps_dropping_out_is_down_until_it_has_answered_for_a_minute() {
        assert_eq!(trusted("-++-++"), "-++-++");
        assert_eq!(trusted("+-+-+-+-+++++++"), "+-+----------++");
        let rare = format!("+-{}-+", "+".repeat(31));
        assert_eq!(trusted(&rare), rare);
    }

    #[test]
    fn a_slow_list_is_no_outage_and_a_silent_or_failing_one_is() {
        let failing = Presence::Unreachable("down".into());
        for (presence, objects_a_second, expected) in [
            (Presence::Loading, 1, [Delay::None; 3]),
            (Presence::Loading, 0, [Delay::None, Delay::Stalled, Delay::Overdue]),
            (failing, 1, [Delay::None, Delay::Stalled, Delay::Overdue]),
            (Presence::Forbidden, 0, [Delay::None, Delay::Stalled, Delay::Overdue]),
        ] {
            let start = Instant::now();
            let mut outage = Outage::new(0, start);
            let delays = [4, 49, 50]
                .map(|second| outage.delay(&presence, second * objects_a_second, start + Duration::from_secs(second)));
            assert_eq!(delays, expected, "{presence:?}");
        }
    }
}
