//! When a Pending rule's time began, from all that a row's cells remember.

use std::fmt;

use jiff::SignedDuration;
use statline_core::source::status::Time;

/// The wait that the cells show.
pub enum Wait {
    None,
    Since(Time),
    /// It may have begun with an edit, and the object's own times may be from the spec before.
    Restarted(Time),
    /// With its deadline.
    RanOut(Time, RanOut),
}

impl Wait {
    /// When the word began, and when the timeout did. `since` is the rule's own time.
    pub fn times(&self, since: Option<Time>, now: Time) -> (Time, Time) {
        match *self {
            Self::None => (since.unwrap_or(now), since.unwrap_or(now)),
            Self::Since(began) => (began, since.unwrap_or(began)),
            Self::Restarted(began) => (began, since.map_or(began, |since| since.max(began))),
            Self::RanOut(deadline, RanOut { timeout, .. }) => {
                let began = deadline + -timeout;
                let began = since.map_or(began, |since| since.max(began));
                (began, began)
            }
        }
    }
}

/// The message of a Stuck object, which is also the only record of which wait ran out.
#[derive(Debug, PartialEq)]
pub struct RanOut {
    /// The Pending rule's.
    pub reason: String,
    pub timeout: SignedDuration,
}

impl RanOut {
    pub fn in_message(message: &str) -> Option<Self> {
        let (reason, rest) = message.strip_prefix("Still ")?.split_once(" after ")?;
        let timeout = rest.split([':', ';']).next()?.parse().ok()?;
        Some(Self { reason: reason.to_owned(), timeout })
    }
}

impl fmt::Display for RanOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Still {} after {:#}", self.reason, self.timeout)
    }
}
