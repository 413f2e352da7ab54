//! One rule: whether it matches, and the verdict that it gives, before and after its timeout.

use jiff::SignedDuration;
use serde_json::Value;
use statline_cel::{Program, Scope};
use statline_core::{
    api::policy::{self as api, FieldType},
    source::{
        explanation::Cause,
        status::{Clock, Memory, Time, Verdict, Word, Work},
    },
    text,
};

use crate::{
    Invalid,
    conform::{conform, type_of},
    conventions::{self, Guess},
    evaluator::{Evaluator, Obstacle},
    rules::{DEFAULT_TIMEOUT, STUCK},
    stuck::{RanOut, Wait},
};

pub struct Rule {
    /// Such as `3 (SyncFailed)`.
    pub label: String,
    pub when: Option<Program>,
    pub word: Word,
    pub reason: String,
    pub description: Option<String>,
    pub message: Option<Program>,
    pub since: Option<Program>,
    /// `None` for a rule that never times out.
    pub timeout: Option<SignedDuration>,
}

impl Rule {
    pub fn compile(label: String, rule: &api::Rule, scope: &Scope) -> Result<Self, Invalid> {
        let compile = |key: &str, source: &Option<String>| {
            let program = source.as_deref().map(|source| scope.compile(source)).transpose();
            program.map_err(|error| Invalid::Expression("rule", format!("{label}: {key}"), error))
        };
        let description = text::one_line(rule.description.as_deref().unwrap_or_default(), 1024);
        Ok(Self {
            when: compile("when", &rule.when)?,
            word: word(rule.word),
            reason: rule.reason.clone(),
            description: if description.is_empty() { None } else { Some(description) },
            message: compile("message", &rule.message)?,
            since: compile("since", &rule.since)?,
            timeout: timeout(rule).map_err(|problem| Invalid::Entry("rule", label.clone(), problem))?,
            label,
        })
    }

    pub fn guessed(guess: &Guess) -> Self {
        let times_out = guess.word == api::Word::Pending && !conventions::never_times_out(&guess.reason);
        Self {
            label: String::new(),
            when: None,
            word: word(guess.word),
            reason: guess.reason.to_string(),
            description: None,
            message: None,
            since: None,
            timeout: times_out.then_some(DEFAULT_TIMEOUT),
        }
    }

    pub fn is_endless(&self) -> bool {
        self.word == Word::Pending && self.timeout.is_none()
    }

    pub fn matches(&self, evaluator: &mut Evaluator) -> Result<bool, Obstacle> {
        let Some(when) = &self.when else { return Ok(true) };
        match evaluator.evaluate(when)? {
            Value::Bool(matches) => Ok(matches),
            Value::Null => Err(Obstacle::Failed("the expression gives no value; add .orValue(false) to it".to_owned())),
            other => Err(Obstacle::Failed(format!("the expression gives {}, and not true or false", type_of(&other)))),
        }
    }

    /// A message or a time that fails is reported and left out. The word stands, so that no fault is hidden.
    pub fn verdict(
        &self,
        evaluator: &mut Evaluator,
        wait: Wait,
        clock: &mut Clock<String>,
        failures: &mut Vec<String>,
    ) -> Verdict<String> {
        let mut text_of = |key: &str, program: &Option<Program>, r#type| {
            let value = evaluator.evaluate(program.as_ref()?).and_then(|value| match value {
                // A cell would cut it.
                Value::String(_) if r#type == FieldType::String => Ok(value),
                _ => conform(value, r#type).map_err(Obstacle::Failed),
            });
            match value {
                Ok(Value::String(text)) if !text::one_line(&text, 8).is_empty() => return Some(text),
                Ok(_) | Err(Obstacle::Absent(_) | Obstacle::OutOfReach(_)) => {}
                Err(Obstacle::Failed(error)) => failures.push(format!("rule {}: {key}: {error}", self.label)),
            }
            None
        };
        let message = text_of("message", &self.message, FieldType::String);
        let since = Time::of(text_of("since", &self.since, FieldType::Date).and_then(|text| text.parse().ok()));
        self.conclude(message, since, wait, clock)
    }

    pub fn conclude(
        &self,
        mut message: Option<String>,
        since: Option<Time>,
        wait: Wait,
        clock: &mut Clock<String>,
    ) -> Verdict<String> {
        if let Some(timeout) = self.timeout {
            clock.timeout = timeout;
            return self.timed_verdict(message, since, wait, clock);
        }
        if self.word == Word::Failed && message.is_none() {
            message = Some(self.reason.clone());
        }
        let causes = message.map(|message| Cause::new(message, None));
        Verdict::new(self.word, self.reason.clone()).with(Vec::from_iter(causes)).since(since)
    }

    fn timed_verdict(
        &self,
        message: Option<String>,
        since: Option<Time>,
        wait: Wait,
        clock: &mut Clock<String>,
    ) -> Verdict<String> {
        let (began, last_progress) = wait.times(since, clock.now);
        let work = Work {
            under_way: (self.word, self.reason.clone()),
            given_up: (Word::Failed, STUCK.to_owned()),
            last_progress: Some(last_progress),
            causes: Vec::from_iter(message.iter().map(|message| Cause::new(message, None))),
        };
        let mut verdict = Verdict::of(work, clock);
        if verdict.reason != STUCK {
            clock.memory = Some(Memory { word: self.word, reason: self.reason.clone(), since: began.min(clock.now) });
            return verdict;
        }

        let ran_out = match wait {
            Wait::RanOut(_, ran_out) => ran_out,
            _ => RanOut { reason: self.reason.clone(), timeout: clock.timeout },
        };
        let mut waited = ran_out.to_string();
        if ran_out.reason != self.reason {
            waited += &format!("; now {}", self.reason);
        }
        if let Some(detail) = message.as_ref().or(self.description.as_ref()) {
            waited += &format!(": {detail}");
        }
        verdict.causes = vec![Cause::new(waited, since.map(Time::timestamp))];
        verdict
    }
}

fn word(word: api::Word) -> Word {
    match word {
        api::Word::Ready => Word::Ready,
        api::Word::Pending => Word::Pending,
        api::Word::Failed => Word::Failed,
        api::Word::Paused => Word::Paused,
        api::Word::Deleting => Word::Deleting,
        api::Word::Unknown => Word::Unknown,
    }
}

/// `None` for a rule that never times out.
fn timeout(rule: &api::Rule) -> Result<Option<SignedDuration>, &'static str> {
    match (rule.word, rule.timeout.as_deref()) {
        (api::Word::Pending, None) => Ok(Some(DEFAULT_TIMEOUT)),
        (api::Word::Pending, Some("never")) | (_, None) => Ok(None),
        (api::Word::Pending, Some(text)) => match text.parse::<SignedDuration>() {
            Ok(timeout) if timeout.is_positive() => Ok(Some(timeout)),
            _ => Err("a timeout is never, or a time above zero such as 90s, 10m or 1h30m"),
        },
        (_, Some(_)) => Err("only a Pending rule has a timeout"),
    }
}
