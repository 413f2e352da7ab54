//! The one policy for trying again: waits that double, with jitter, so that replicas do not come back together.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};

const FIRST_DELAY: Duration = Duration::from_millis(100);
/// Jitter makes each wait up to twice as long.
const LONGEST_DELAY: Duration = Duration::from_secs(5);
/// The waits between so many failures take over a second. A right that was granted a moment ago is in force by then.
const PASSING_FAILURES: u32 = 4;

/// One run of failures. After a success, start a new one.
#[derive(Debug)]
pub struct Retry {
    delays: ExponentialBackoff,
    failures: u32,
}

impl Default for Retry {
    fn default() -> Self {
        let delays = ExponentialBuilder::new().with_min_delay(FIRST_DELAY).with_max_delay(LONGEST_DELAY);
        Self { delays: delays.with_jitter().without_max_times().build(), failures: 0 }
    }
}

impl Retry {
    /// Counts a failure, and returns how long to wait before the next try.
    pub fn failed(&mut self) -> Duration {
        self.failures = self.failures.saturating_add(1);
        self.delays.next().unwrap_or(LONGEST_DELAY)
    }

    pub fn failures(&self) -> u32 {
        self.failures
    }

    /// Whether the failure has lasted long enough to be reported.
    pub fn is_lasting(&self) -> bool {
        self.failures > PASSING_FAILURES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_double_up_to_a_limit_and_differ_between_two_runs() {
        let run = || {
            let mut retry = Retry::default();
            Vec::from_iter((0..100).map(|_| retry.failed()))
        };
        let waits = run();
        for (failure, wait) in waits.iter().enumerate() {
            let least = (0.1 * 2f64.powi(failure as i32)).min(5.0);
            assert!((least * 0.99..least * 2.01).contains(&wait.as_secs_f64()), "{failure}: {wait:?}");
        }
        assert_ne!(waits, run());
    }
}
