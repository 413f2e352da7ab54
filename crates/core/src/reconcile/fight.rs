//! Backs off from whoever keeps undoing our writes.

use std::time::{Duration, Instant};

use super::Written;

/// A write that lasted this long was not undone in answer to it.
const WINDOW: Duration = Duration::from_secs(10);
/// Drift correction undoes a write to a CRD minutes later. That calls for no waiting, but somebody should know.
const CRD_MEMORY: Duration = Duration::from_secs(3600);
const LONGEST_DELAY: Duration = Duration::from_secs(120);

/// An ignore rule is what people reach for first.
const GITOPS: &str = " With Argo CD, also turn on server-side diff with mutation webhooks. Do not have a Flux \
    Kustomization or Argo CD ignore spec.versions, which would stop the owner's upgrades.";

#[derive(Debug)]
pub struct Fight {
    over: Written,
    last_write: Option<Instant>,
    undone: bool,
    /// How many writes in a row were undone at once.
    strikes: u32,
    /// How many writes in a row were undone soon enough to be worth a report.
    repeats: u32,
}

impl Fight {
    pub fn over(over: Written) -> Self {
        Self { over, last_write: None, undone: false, strikes: 0, repeats: 0 }
    }

    /// How many repairs are made at once, and the wait before the next. A change to a CRD ends every watch on its
    /// kind, so there is less patience for that.
    fn patience(&self) -> (u32, Duration) {
        if self.over == Written::Crd { (1, Duration::from_secs(4)) } else { (3, Duration::from_secs(1)) }
    }

    pub fn wrote(&mut self, now: Instant) {
        if !self.undone {
            self.strikes = 0;
            self.repeats = 0;
        }
        self.last_write = Some(now);
        self.undone = false;
    }

    /// Notes that the last write did not hold. True at the moment that this becomes worth reporting.
    pub fn undone(&mut self, now: Instant) -> bool {
        let Some(written) = self.last_write else { return false };
        if self.undone {
            return false;
        }
        self.undone = true;
        let lasted = now - written;
        let memory = if self.over == Written::Crd { CRD_MEMORY } else { WINDOW };
        self.strikes = if lasted < WINDOW { self.strikes + 1 } else { 0 };
        self.repeats = if lasted < memory { self.repeats + 1 } else { 0 };
        let (free, _) = self.patience();
        self.repeats == free + 2
    }

    pub fn is_on(&self) -> bool {
        self.undone && self.strikes > 0
    }

    /// Until when to hold the next write back.
    pub fn holds_until(&self, now: Instant) -> Option<Instant> {
        let (free, first) = self.patience();
        if !self.undone || self.strikes <= free {
            return None;
        }
        let doublings = (self.strikes - free - 1).min(20);
        let end = self.last_write? + (first * (1 << doublings)).min(LONGEST_DELAY);
        if end > now { Some(end) } else { None }
    }
}

/// What ends a fight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remedy {
    SetKeepOverlays,
    EnableAdmission,
    CheckWebhook,
}

impl Remedy {
    pub fn of(over: Written, has_admission: bool) -> Self {
        match (over, has_admission) {
            (Written::Policy, _) => Self::SetKeepOverlays,
            (_, false) => Self::EnableAdmission,
            (_, true) => Self::CheckWebhook,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::SetKeepOverlays => "set-keep-overlays",
            Self::EnableAdmission => "enable-admission",
            Self::CheckWebhook => "check-webhook",
        }
    }

    pub fn advice(self, over: Written) -> String {
        let advice = match self {
            Self::SetKeepOverlays => "Let one instance alone keep overlays (keepOverlays).",
            Self::EnableAdmission => "Turn admission on (admission.enabled).",
            Self::CheckWebhook => {
                "Check that the API server can reach statline's admission webhook, and look for a WriteDenied Event."
            }
        };
        let (what, more) = match over {
            Written::Status => ("the display fields", ""),
            Written::Crd => ("the overlay", GITOPS),
            Written::Policy => ("the policy's status", ""),
        };
        format!("Another writer keeps undoing {what}. {advice}{more}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds at which we write in the first `length`, if each write is undone after `lasts`.
    fn writes(over: Written, lasts: Duration, length: u64) -> (Vec<u64>, usize) {
        let (start, mut fight) = (Instant::now(), Fight::over(over));
        let (mut now, mut times, mut reports) = (start, Vec::new(), 0);
        while (now - start).as_secs() < length {
            fight.wrote(now);
            times.push((now - start).as_secs());
            now += lasts;
            reports += usize::from(fight.undone(now)) + usize::from(fight.undone(now));
            now = fight.holds_until(now).unwrap_or(now);
        }
        (times, reports)
    }

    #[test]
    fn an_instant_undo_is_met_with_doubling_waits_and_one_report() {
        assert_eq!(
            writes(Written::Status, Duration::ZERO, 400),
            (vec![0, 0, 0, 0, 1, 3, 7, 15, 31, 63, 127, 247, 367], 1)
        );
        assert_eq!(writes(Written::Crd, Duration::ZERO, 30), (vec![0, 0, 4, 12, 28], 1));
    }

    #[test]
    fn a_crd_that_is_reverted_every_few_minutes_is_repaired_at_once_and_reported_once() {
        assert_eq!(writes(Written::Crd, Duration::from_secs(300), 1500), (vec![0, 300, 600, 900, 1200], 1));
        assert_eq!(writes(Written::Crd, CRD_MEMORY, 5 * 3600).1, 0);
    }

    #[test]
    fn an_owner_that_writes_now_and_then_is_no_fight() {
        assert_eq!(writes(Written::Status, WINDOW, 80), (vec![0, 10, 20, 30, 40, 50, 60, 70], 0));
    }
}
