//! Backs off from an object whose cells change in answer to each write of ours.
//!
//! Under `writeTo: Object` a write raises the generation. An owner may start work on that, which changes a cell, which
//! calls for the next write. Work that goes on while we wait is the owner's own, and ends the wait.

use std::time::{Duration, Instant};

/// A later change is no answer to a write.
const LONGEST_ANSWER: Duration = Duration::from_secs(15);
/// The changes within so long of the first are one answer.
const ONE_ANSWER: Duration = Duration::from_secs(3);
/// So many answers in a row may be ordinary progress. As many again must each follow a silence.
const FREE_ANSWERS: u32 = 3;
const SHORTEST_SILENCE: Duration = Duration::from_secs(5);
/// The wait once the loop is certain. It doubles each time.
const FIRST_TERM: Duration = Duration::from_secs(600);
const LONGEST_TERM: Duration = Duration::from_secs(3600);

#[derive(Debug, Default)]
pub struct Echo {
    written: Option<Instant>,
    answered: Option<Instant>,
    answers: u32,
    slowest_answer: Duration,
}

impl Echo {
    pub fn wrote(&mut self, now: Instant) {
        (self.written, self.answered) = (Some(now), None);
    }

    /// The cells should have other values than before. Returns whether the loop has just become certain.
    pub fn changed(&mut self, now: Instant) -> bool {
        let Some(written) = self.written else { return false };
        let patience =
            if self.answers < FREE_ANSWERS { LONGEST_ANSWER } else { self.slowest_answer * 2 + Duration::from_secs(1) };
        match self.answered {
            Some(first) if now - first <= ONE_ANSWER => {}
            None if now - written <= patience.min(LONGEST_ANSWER) => {
                self.answered = Some(now);
                self.answers += 1;
                self.slowest_answer = self.slowest_answer.max(now - written);
                return self.answers == 2 * FREE_ANSWERS;
            }
            _ => *self = Self::default(),
        }
        false
    }

    pub fn is_a_loop(&self) -> bool {
        self.answered.is_some() && self.answers >= 2 * FREE_ANSWERS
    }

    /// Until when to hold the next write back.
    pub fn holds_until(&self) -> Option<Instant> {
        let wait = match self.answers.checked_sub(2 * FREE_ANSWERS) {
            Some(repeats) => (FIRST_TERM * (1 << repeats.min(8))).min(LONGEST_TERM),
            None if self.answers >= FREE_ANSWERS => SHORTEST_SILENCE.max(self.slowest_answer * 2),
            None => return None,
        };
        Some(self.answered? + wait)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten minutes in tenths of a second, with a grace of 2 s. `changes` is given the time and that of the last write.
    /// Returns the time of the last write, and the longest that a cell was wrong.
    fn run(mut changes: impl FnMut(u64, u64) -> bool) -> (u64, u64) {
        let (mut echo, start) = (Echo::default(), Instant::now());
        let (mut written, mut wrong_since, mut longest) = (0, Some(0), 0);
        for tenth in 0..6000 {
            let now = start + Duration::from_millis(tenth * 100);
            if changes(tenth, written) {
                echo.changed(now);
                wrong_since.get_or_insert(tenth);
            }
            let Some(since) = wrong_since else { continue };
            longest = longest.max(tenth - since);
            if tenth >= since + 20 && echo.holds_until().is_none_or(|end| end <= now) {
                echo.wrote(now);
                (written, wrong_since) = (tenth, None);
            }
        }
        (written / 10, longest / 10)
    }

    #[test]
    fn a_loop_comes_to_rest_within_a_minute_or_at_ten_seconds_a_pass_within_three() {
        for (pass, within) in [(2, 60), (9, 60), (60, 180), (100, 180)] {
            let (last_write, _) = run(|now, written| written > 0 && now == written + pass);
            assert!(last_write + pass / 10 < within, "{pass}: {last_write}");
        }
    }

    #[test]
    fn progress_is_written_soon_however_it_is_timed() {
        for period in [3, 10, 25, 40, 70, 100, 140, 300] {
            let (_, late) = run(|now, _| now % period == 0);
            assert!(late <= 20, "{period}: {late}");
        }
        for seed in 0..50 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (mean, end) = (rng.u64(5..100), rng.u64(100..3000));
            let (_, late) = run(|now, _| now < end && rng.u64(..mean) == 0);
            assert!(late <= 45, "{seed}: {late}");
        }
    }
}
