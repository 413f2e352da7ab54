//! How the times in the objects are compared. Any of them may be absent.

use jiff::SignedDuration;
use statline_core::source::status::Time;

/// How long one controller takes to answer another.
pub const MOMENT: SignedDuration = SignedDuration::from_secs(10);
/// How long the summary may lag the Cluster.
pub const SUMMARY_LAG: SignedDuration = SignedDuration::from_mins(1);
/// Times that are closer than this belong to one event.
pub const ONE_EVENT: SignedDuration = SignedDuration::from_mins(2);

/// The latest of the times that are known.
pub fn latest(times: impl IntoIterator<Item = Option<Time>>) -> Option<Time> {
    times.into_iter().flatten().max()
}

/// The earliest of the times that are known.
pub fn earliest(times: impl IntoIterator<Item = Option<Time>>) -> Option<Time> {
    times.into_iter().flatten().min()
}
