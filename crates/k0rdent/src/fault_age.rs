//! Which spec a fault is about. One from before the current spec ends no wait, since that spec may be the repair.

use jiff::SignedDuration;
use statline_core::source::{Computed, status::Time};

use crate::{
    objects::ServiceSet,
    reasons::{Clock, Verdict},
};

/// For how long a failure that is older than the word may be a leftover of the spec before.
const DOUBT: SignedDuration = SignedDuration::from_mins(2);

/// Of several faults, the one that is last in this order counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum FaultAge {
    #[default]
    Earlier,
    /// It was reported at this time, by one that does not say for which spec.
    ReportedAt(Time),
    Current,
}

impl FaultAge {
    pub fn earlier_if(is_earlier: bool) -> Self {
        if is_earlier { Self::Earlier } else { Self::Current }
    }

    /// Neither Sveltos nor kcm says which spec a service's failure is about, and both keep it for a while after a fix.
    pub fn of_report(set: &ServiceSet, at: Option<Time>) -> Self {
        match at {
            Some(at) if set.has_changed => Self::ReportedAt(at),
            _ => Self::Current,
        }
    }

    /// A change reads Deploying while it travels. So a failure that is older than its word came before the change.
    pub fn mark(self, verdict: &Verdict, clock: &Clock, computed: &mut Computed) {
        if !verdict.word.is_fault() {
            return;
        }
        let since = clock.since(verdict.word, verdict.began);
        match self {
            Self::Earlier => computed.predates_spec = true,
            Self::ReportedAt(at) if at < since && clock.now < since + DOUBT => {
                computed.predates_spec = true;
                computed.expire(Some((since + DOUBT).timestamp()));
            }
            Self::ReportedAt(_) | Self::Current => {}
        }
    }
}

/// The generation that a verdict is about, once [`FaultAge::mark`] has run. `before` is that of the cells.
pub fn generation(verdict: &Verdict, computed: &Computed, before: Option<i64>, latest: Option<i64>) -> Option<i64> {
    // A new spec restarts a timeout, so one that has run out is about the latest.
    if !computed.predates_spec || verdict.reason.is_timeout() {
        return latest;
    }
    let latest = latest?;
    Some(before.filter(|before| *before < latest).unwrap_or(latest.saturating_sub(1)).max(1))
}
