//! A condition, and how much of a message is kept.

use internment::ArcIntern;
use statline_core::{
    api::meta,
    source::{
        explanation::Cause,
        status::{MESSAGE_LIMIT, Time},
    },
    text,
};

use crate::gist;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    /// As much as a cell can show.
    Cell,
    /// All of it, for a command.
    Full,
}

impl Detail {
    pub fn keep(self, message: &str) -> String {
        match self {
            _ if message.is_empty() => String::new(),
            Self::Cell => text::one_line(&gist::of(message), MESSAGE_LIMIT),
            Self::Full => message.trim().to_owned(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Condition {
    wording: ArcIntern<Wording>,
    /// `None` is Unknown.
    pub status: Option<bool>,
    pub since: Option<Time>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Wording {
    r#type: String,
    reason: String,
    message: String,
}

impl Condition {
    pub fn new(condition: &meta::Condition, detail: Detail) -> Self {
        let status = match condition.status.as_str() {
            "True" => Some(true),
            "False" => Some(false),
            _ => None,
        };
        // A message is kept only where it can become a cause.
        let is_work = ["Deleting", "RollingOut", "ScalingUp", "ScalingDown"].contains(&condition.r#type.as_str());
        let message = if is_work == condition.is_true() { detail.keep(&condition.message) } else { String::new() };
        let wording = Wording { r#type: condition.r#type.clone(), reason: condition.reason.clone(), message };
        Self { wording: ArcIntern::new(wording), status, since: Time::of(condition.last_transition_time) }
    }

    /// The first of its type.
    pub fn find(conditions: &[meta::Condition], r#type: &str, detail: Detail) -> Option<Self> {
        conditions.iter().find(|condition| condition.r#type == r#type).map(|condition| Self::new(condition, detail))
    }

    pub fn r#type(&self) -> &str {
        &self.wording.r#type
    }

    pub fn reason(&self) -> &str {
        &self.wording.reason
    }

    pub fn is_true(&self) -> bool {
        self.status == Some(true)
    }

    pub fn is_false(&self) -> bool {
        self.status == Some(false)
    }

    /// What to tell a person about this condition.
    pub fn message(&self) -> String {
        let Wording { r#type, reason, message } = &*self.wording;
        match (message.as_str(), reason.as_str()) {
            ("", "") if self.is_true() => format!("{type} is True"),
            ("", "") => format!("{type} is not True"),
            ("", reason) => format!("{type}: {reason}"),
            (message, _) => message.to_owned(),
        }
    }

    pub fn cause(&self) -> Cause {
        Cause::new(self.message(), self.since.map(Time::timestamp))
    }
}
