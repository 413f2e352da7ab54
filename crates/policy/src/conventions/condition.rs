//! What one condition says.

use std::{borrow::Cow, sync::LazyLock};

use jiff::Timestamp;
use regex::{Captures, Regex};
use serde_json::Value;

use super::vocabulary::{
    Name,
    Tone::{self, *},
};

/// As in a progress report: `Failed: 0`, or `0 errors`.
static NONE_OF: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[A-Za-z]+[:=]? ?0([,;)]|$)|(^|[ (])0 [A-Za-z]+").expect("the pattern is valid"));

/// The name of an object, which may hold any word: with its namespace, or with a dash in it.
static OBJECT_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"\b[a-z0-9.-]{2,}/[a-z0-9.-]{2,}\b|\b[a-z0-9]+(-[a-z0-9]+)+\b";
    Regex::new(pattern).expect("the pattern is valid")
});
/// The English words with a dash that say something of health.
const COMPOUNDS: [&str; 6] = ["back-off", "in-progress", "not-found", "not-ready", "out-of-sync", "timed-out"];

fn without_names(message: &str) -> Cow<'_, str> {
    OBJECT_NAME
        .replace_all(message, |found: &Captures| COMPOUNDS.into_iter().find(|word| *word == &found[0]).unwrap_or("x"))
}

pub struct Condition<'a> {
    pub r#type: Name,
    /// What its being True would mean.
    pub polarity: Option<Tone>,
    /// `None` is Unknown.
    pub status: Option<bool>,
    pub reason: Name,
    pub source: &'a Value,
}

impl<'a> Condition<'a> {
    pub fn new(source: &'a Value) -> Self {
        let status = source["status"].as_bool().or_else(|| source["status"].as_str()?.to_lowercase().parse().ok());
        let r#type = Name::of(&source["type"]);
        // As a word in a longer name it is no sign, as in `TerminalReady`.
        let polarity = if r#type.ends_with(&["terminal"]) { Some(Bad) } else { r#type.tone() };
        Self { polarity, r#type, status, reason: Name::of(&source["reason"]), source }
    }

    pub fn observed_generation(&self) -> Option<i64> {
        super::observed_generation(self.source)
    }

    pub fn changed_at(&self) -> Option<Timestamp> {
        self.source["lastTransitionTime"].as_str()?.parse().ok()
    }

    /// Whether it is of a type that sums others up, and so tends to give a symptom and not its cause.
    pub fn sums_up(&self) -> bool {
        ["ready", "available", "healthy", "succeeded"].iter().any(|name| self.r#type.is(name))
    }

    /// It should be True, and is not.
    pub fn is_unmet(&self) -> bool {
        matches!(self.polarity, Some(Good | Step)) && self.status != Some(true)
    }

    /// It is False, and of a type that no healthy object leaves so.
    pub fn denies_health(&self) -> bool {
        self.polarity == Some(Good)
            && self.status == Some(false)
            && self.r#type.ends_with(&["accepted", "available", "healthy", "programmed", "ready", "synced"])
    }

    /// Beside a summary that is True, a condition needs more than a hint to speak against it.
    pub fn tone(&self, summary_holds: bool) -> Option<Tone> {
        let reason = self.reason.tone();
        match (self.polarity, self.status) {
            (Some(Good), Some(true)) if self.r#type.is("running") && self.reason.is("running") && !summary_holds => {
                Some(Busy)
            }
            (Some(Good | Step) | None, Some(true)) if reason == Some(Bad) => Some(Bad),
            (Some(Good), Some(true)) if self.reason.has(&["partial", "partially"]) => Some(Doubtful),
            // A Deployment and its imitators leave Progressing True when they are done, and say so in the reason.
            (Some(Busy), _) if reason == Some(Good) => None,
            // `NotReady=True` is `Ready=False`.
            (Some(Unmet), Some(true)) => self.complaint().or(Some(Busy)),
            // Owners put notices here, such as of a deprecated field.
            (Some(Doubtful), Some(true)) if summary_holds && self.r#type.is("warning") => None,
            (polarity, Some(true)) => polarity,
            (Some(Bad | Missing | Doubtful | Unmet | Paused), _) => None,
            (Some(Busy), _) if matches!(reason, Some(Bad | Paused)) => reason,
            (Some(Busy), None) => Some(Busy),
            (Some(Busy), Some(false)) => None,
            // To be idle, or to have an option off, is no fault.
            (Some(Good), _) if summary_holds && self.r#type.ends_with(&["active", "enabled"]) => {
                reason.filter(|tone| *tone == Bad)
            }
            (Some(Good | Step), _) => self.complaint(),
            // With no known polarity, False may be the good state.
            (None, _) if summary_holds => reason.filter(|tone| *tone == Bad),
            (None, _) => self.complaint().filter(|tone| matches!(tone, Bad | Missing) || reason == Some(Busy)),
        }
    }

    /// Why something good is not so.
    fn complaint(&self) -> Option<Tone> {
        let severity = match self.source["severity"].as_str() {
            Some("Error") => Some(Bad),
            Some("Info") => Some(Busy),
            _ => None,
        };
        let reason = self.reason.tone().filter(|tone| matches!(tone, Bad | Missing | Busy | Paused | Unmet));
        // The status and the reason outrank the words of a message, which may be a mere report of progress.
        let is_outranked = self.reason.tone().is_some_and(|tone| matches!(tone, Good | Step))
            || (self.status.is_none() && self.r#type.is("succeeded"));
        let message = || {
            let text = self.source["message"].as_str().filter(|_| !is_outranked)?;
            let start = &text[..text.floor_char_boundary(240)];
            Name::new(&NONE_OF.replace_all(&without_names(start), " "))
                .tone()
                .filter(|tone| matches!(tone, Bad | Missing | Busy | Unmet))
        };
        match severity.or(reason).or_else(message)? {
            // `NotReady` says no more than the type did, so the message may.
            Unmet => message().filter(|tone| *tone == Bad).or(Some(Busy)),
            tone => Some(tone),
        }
    }
}
