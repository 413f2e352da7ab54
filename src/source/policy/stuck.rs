//! The message of a wait that has run out. It is also the row's only record of which wait that was.

use std::fmt;

use jiff::SignedDuration;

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
