//! A time in whole seconds, as Kubernetes keeps them. With its `Option` it takes a third of a `Timestamp`'s room.

use std::{num::NonZeroI64, ops::Add};

use jiff::{SignedDuration, Timestamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(NonZeroI64);

impl Time {
    /// `None` up to 1970, which is how a controller writes "never".
    pub fn of(time: Option<Timestamp>) -> Option<Self> {
        NonZeroI64::new(time?.as_second().max(0)).map(Self)
    }

    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_second(self.0.get()).unwrap_or(Timestamp::MAX)
    }

    fn from_second(second: i64) -> Self {
        Self(NonZeroI64::new(second.max(1)).unwrap_or(NonZeroI64::MAX))
    }
}

impl From<Timestamp> for Time {
    fn from(time: Timestamp) -> Self {
        Self::from_second(time.as_second())
    }
}

impl Add<SignedDuration> for Time {
    type Output = Self;

    /// Rounds up, so that no timeout is over at once.
    fn add(self, duration: SignedDuration) -> Self {
        let seconds = duration.as_secs() + i64::from(duration.subsec_nanos() > 0);
        Self::from_second(self.0.get().saturating_add(seconds))
    }
}
