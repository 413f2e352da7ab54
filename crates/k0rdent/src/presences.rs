//! Which of the kinds that the views read are listed, loading or out of reach.

use statline_core::{
    related::Presence,
    source::{Purpose, evidence::Gap},
};

use crate::{
    fleet::{Fleet, Host},
    kinds::Kind,
};

pub trait Presences {
    /// Whether the kind is listed in the management cluster.
    fn has(&self, kind: Kind) -> bool;
    fn has_in(&self, host: &Host, kind: Kind) -> bool;
    /// Computing from a kind that is half listed would write `0/5` across the fleet.
    fn is_loading(&self, kinds: &[Kind]) -> bool;
    fn is_loading_in(&self, host: &Host) -> bool;
    /// Whether the views cannot do without what this need has now.
    fn is_out_of_reach(&self, need: usize) -> bool;
    /// Whether the need's lists fail or hang.
    fn is_failing(&self, need: usize) -> bool;
    /// The one of `kinds` in the management cluster that has been out of reach the longest. A command leaves out what
    /// its user may not list, and says so.
    fn gap(&self, kinds: &[Kind], purpose: Purpose) -> Option<Gap>;
}

impl Presences for Fleet {
    fn has(&self, kind: Kind) -> bool {
        *self.presence(kind as usize) == Presence::Listed
    }

    fn has_in(&self, host: &Host, kind: Kind) -> bool {
        *self.presence(host.need(kind)) == Presence::Listed
    }

    fn is_loading(&self, kinds: &[Kind]) -> bool {
        kinds.iter().any(|kind| self.is_awaited(*kind as usize))
    }

    fn is_loading_in(&self, host: &Host) -> bool {
        Kind::HOSTED.iter().any(|kind| *self.presence(host.need(*kind)) == Presence::Loading)
    }

    fn is_out_of_reach(&self, need: usize) -> bool {
        !self.is_awaited(need) && !self.needs()[need].is_met_by(self.presence(need))
    }

    fn is_failing(&self, need: usize) -> bool {
        matches!(self.presence(need), Presence::Loading | Presence::Unreachable(_))
    }

    fn gap(&self, kinds: &[Kind], purpose: Purpose) -> Option<Gap> {
        let is_left_out = |need: usize| purpose == Purpose::Show && *self.presence(need) == Presence::Forbidden;
        let needs = kinds.iter().rev().map(|kind| *kind as usize);
        let lacking = needs.filter(|need| self.is_out_of_reach(*need) && !is_left_out(*need));
        Some(Gap::new(self, lacking.max_by_key(|need| self.delay(*need))?, purpose))
    }
}
