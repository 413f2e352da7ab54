//! Whether a watch that has failed goes on from its resource version, or gives way to a list.

use std::time::{Duration, Instant};

use super::retry::Retry;
use crate::api::error::{Class, Error};

/// The cache counts as current while its watch is being resumed, so that may take no longer than this.
pub const PATIENCE: Duration = Duration::from_secs(5);

/// The failures since the watch last worked.
#[derive(Default)]
pub struct Resume {
    retry: Retry,
    failing_since: Option<Instant>,
}

impl Resume {
    /// How long to wait before the next try. `None` if it takes a list.
    pub fn after(&mut self, error: &Error, now: Instant) -> Option<Duration> {
        if !matches!(error.class, Class::Unavailable | Class::Throttled) {
            return None;
        }
        let failing_for = now - *self.failing_since.get_or_insert(now);
        let delay = error.retry_after.unwrap_or(self.retry.failed());
        if failing_for + delay <= PATIENCE { Some(delay) } else { None }
    }

    pub fn is_failing(&self) -> bool {
        self.failing_since.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For how long a watch is tried that always fails with `error`.
    fn tried_for(error: &Error) -> Option<Duration> {
        let (mut resume, start) = (Resume::default(), Instant::now());
        let mut waited = resume.after(error, start)?;
        while let Some(delay) = resume.after(error, start + waited) {
            waited += delay;
        }
        Some(waited)
    }

    #[test]
    fn a_broken_connection_is_resumed_for_some_seconds() {
        let waited = tried_for(&Error::unavailable("connection reset")).unwrap();
        assert!(waited > Duration::from_secs(1) && waited <= PATIENCE, "{waited:?}");
    }

    #[test]
    fn the_server_s_own_delay_is_kept_unless_it_is_too_long() {
        let busy = |seconds| Error::answered(429, "busy", Some(Duration::from_secs(seconds)));
        assert_eq!(tried_for(&busy(2)), Some(Duration::from_secs(4)));
        assert_eq!(tried_for(&busy(30)), None);
    }

    #[test]
    fn an_expired_version_or_a_refusal_takes_a_list() {
        for code in [410, 403, 404] {
            assert_eq!(tried_for(&Error::answered(code, "no", None)), None, "{code}");
        }
    }
}
