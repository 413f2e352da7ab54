//! The time, and what a row's own cells remember where the objects keep no record.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Deserializer, de::Error};

use super::{
    objects::Time,
    reasons::{Reason, Word},
};
use crate::source::Fields;

/// The cells as they were. Those of release 0.1 have no reason and no time, and so count as none.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Memory {
    #[serde(rename = "shortStatus")]
    pub word: Word,
    #[serde(rename = "shortStatusReason")]
    pub reason: Reason,
    #[serde(rename = "shortStatusSince", deserialize_with = "time")]
    pub since: Time,
    #[serde(rename = "totalNodes")]
    pub total_nodes: Option<i64>,
}

fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Time, D::Error> {
    Time::of(Some(Timestamp::deserialize(deserializer)?)).ok_or(D::Error::custom("not a time"))
}

impl Memory {
    pub fn of(fields: &Fields) -> Option<Self> {
        Self::deserialize(fields).ok()
    }

    /// Whether the cluster had been up by then, if the cells say.
    pub fn had_been_up(&self) -> Option<bool> {
        match (self.word, self.reason) {
            (_, Reason::Paused | Reason::NoEvidence | Reason::Unreadable) | (Word::Deleting, _) => None,
            (Word::Pending | Word::Provisioning | Word::Failed, _) | (_, Reason::DryRun) => Some(false),
            _ => Some(true),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub now: Time,
    pub timeout: SignedDuration,
    pub memory: Option<Memory>,
}

impl Clock {
    /// Whether `time` is less than `span` ago.
    pub fn is_within(&self, span: SignedDuration, time: Option<Time>) -> bool {
        time.is_some_and(|time| self.now < time + span)
    }

    /// When work began that the objects give no time for. `word` is what such work reads as, and `given_up` are the
    /// reasons that it ends in. After those there is no start, or the timeout would undo itself.
    ///
    /// `guess` is for a row that remembers nothing.
    pub fn start_of(&self, word: Word, given_up: &[Reason], guess: Option<Time>) -> Option<Time> {
        match self.memory {
            None => guess,
            Some(memory) if memory.word == word => Some(memory.since),
            Some(memory) if given_up.contains(&memory.reason) => None,
            Some(_) => Some(self.now),
        }
    }

    /// When `word` began. `evident` is when the objects say that it did.
    pub fn since(&self, word: Word, evident: Option<Time>) -> Time {
        let evident = evident.filter(|time| *time <= self.now);
        match self.memory {
            None => evident.unwrap_or(self.now),
            Some(memory) if memory.word == word => memory.since,
            // Work may have to be timed from this, so an unrelated time in the objects will not do.
            Some(_) if word.is_work() => self.now,
            Some(memory) => evident.filter(|time| *time > memory.since).unwrap_or(self.now),
        }
    }
}
