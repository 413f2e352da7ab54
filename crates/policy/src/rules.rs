//! A policy's rules: the first that matches gives the word, its reason, its message and its time.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use statline_cel::{Program, Scope};
use statline_core::{
    api::{policy as api, policy::FieldType},
    overlay::FieldSchema,
    source::{
        ERRORS, Fields, GENERATION, Pass, Purpose, READY_GENERATION, REASON, SINCE, WORD,
        evidence::{self, Answer, Gap, Partial},
        explanation::{Cause, Explanation, Section},
        status::{self, Clock, Memory, Standing, Time, Verdict, Word, Work},
    },
    text,
};

use crate::{
    Invalid,
    conform::{conform, type_of},
    evaluator::{Evaluator, Obstacle},
    lifecycle::Lifecycle,
    stuck::{RanOut, Wait},
};

/// The fields that rules write.
pub const FIELDS: [&str; 6] = [WORD, REASON, SINCE, ERRORS, GENERATION, READY_GENERATION];

const WORD_DESCRIPTION: &str = "The state in one word: Ready, Pending, Failed, Paused, Deleting or Unknown. \
    shortStatusReason says why. Run `statline why KIND/NAME` for the cause.";
const GENERATION_DESCRIPTION: &str = "The generation that shortStatus is about. It stays behind metadata.generation \
    until the object's controller shows that it has acted on an edit.";
const READY_GENERATION_DESCRIPTION: &str =
    "The object's generation while shortStatus is Ready for it, and else absent.";

const DEFAULT_TIMEOUT: SignedDuration = SignedDuration::from_mins(30);

const STUCK: &str = "Stuck";
const NO_RULE_MATCHED: &str = "NoRuleMatched";
const EVALUATION_FAILED: &str = "EvaluationFailed";
const RELATED_UNAVAILABLE: &str = "RelatedUnavailable";
const DELETING: &str = "Deleting";
const DELETION_BLOCKED: &str = "DeletionBlocked";

/// No rule may give these reasons, so that each always means the same.
pub const RESERVED_REASONS: [&str; 4] = [STUCK, NO_RULE_MATCHED, EVALUATION_FAILED, RELATED_UNAVAILABLE];

/// The reasons that statline gives by itself.
const MEANINGS: [(&str, Word, &str); 7] = [
    (STUCK, Word::Failed, "It has been Pending for longer than its timeout."),
    (DELETING, Word::Deleting, "It is being deleted."),
    (DELETION_BLOCKED, Word::Deleting, "Its deletion has taken more than 30 minutes."),
    (NO_RULE_MATCHED, Word::Unknown, "No rule of the DisplayPolicy matches."),
    (EVALUATION_FAILED, Word::Unknown, "A rule of the DisplayPolicy fails on this object."),
    (RELATED_UNAVAILABLE, Word::Unknown, "A rule of the DisplayPolicy needs a related kind that cannot be read."),
    (evidence::REASON, Word::Unknown, evidence::MEANING),
];

pub struct Rules(Vec<Rule>);

struct Rule {
    /// Such as `3 (SyncFailed)`.
    label: String,
    when: Option<Program>,
    word: Word,
    reason: String,
    description: Option<String>,
    message: Option<Program>,
    since: Option<Program>,
    /// `None` for a rule that never times out.
    timeout: Option<SignedDuration>,
}

/// What the rules conclude for one object.
pub struct Decision<'a> {
    verdict: Verdict<String>,
    clock: Clock<String>,
    /// The rule that matched or failed.
    rule: Option<&'a Rule>,
    /// The generation that the word is about, and the object's.
    about: Option<i64>,
    latest: Option<i64>,
    /// The expressions that failed.
    pub failures: Vec<String>,
    /// The cells should keep their values, while a kind that a rule needs is out of reach.
    pub is_held: bool,
    pub caused_by: Option<String>,
}

/// What the rules need of a pass.
pub struct Circumstances<'a> {
    now: Time,
    /// The cells as they were, which are all that is remembered.
    pub previous: &'a Fields,
    purpose: Purpose,
    owner_has_written: bool,
}

impl<'a> Circumstances<'a> {
    pub fn of(pass: &Pass<'a>) -> Self {
        let &Pass { previous, purpose, owner_has_written, .. } = pass;
        Self { now: pass.now.into(), previous, purpose, owner_has_written }
    }
}

/// The fields that a policy's rules write. A write to the object itself raises its generation, so none is Ready there.
pub fn field_names(spec: &api::DisplayPolicySpec) -> Vec<&'static str> {
    let mut names = Vec::from(FIELDS);
    if spec.rules.is_empty() {
        names.clear();
    }
    if spec.write_to == Some(api::WriteTo::Object) {
        names.retain(|name| ![GENERATION, READY_GENERATION].contains(name));
    }
    names
}

/// How errors name the rule at `index`.
pub fn label(index: usize, rule: &api::Rule) -> String {
    format!("{} ({})", index + 1, text::one_line(&rule.reason, 63))
}

impl Rules {
    pub fn compile(rules: &[api::Rule], scope: &Scope) -> Result<Self, Invalid> {
        let mut compiled = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            compiled.push(Rule::compile(label(index, rule), rule, scope)?);
        }
        Ok(Self(compiled))
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.0.iter().flat_map(|rule| [&rule.when, &rule.message, &rule.since]).flatten()
    }

    pub fn programs_mut(&mut self) -> impl Iterator<Item = &mut Program> {
        self.0.iter_mut().flat_map(|rule| [&mut rule.when, &mut rule.message, &mut rule.since]).flatten()
    }

    pub fn decide(&self, object: &Lifecycle, evaluator: &mut Evaluator, circumstances: &Circumstances) -> Decision<'_> {
        let &Circumstances { now, previous, purpose, owner_has_written } = circumstances;
        let mut decision = Decision {
            verdict: Verdict::new(Word::Unknown, NO_RULE_MATCHED.to_owned()),
            clock: Clock { now, timeout: DEFAULT_TIMEOUT, memory: Memory::of(previous) },
            rule: None,
            about: object.generation,
            latest: object.generation,
            failures: Vec::new(),
            is_held: false,
            caused_by: None,
        };
        if let Some(deleted) = object.deleted {
            decision.verdict = deletion(deleted, &object.finalizers, &decision.clock);
            return decision;
        }

        let before = decision.clock.memory.clone();
        let gap = self.find_the_rule(object, evaluator, previous, &mut decision);
        let word = if gap.is_none() || decision.is_evident() { Some(decision.verdict.word) } else { None };
        let partial = Partial { word, is_evident: decision.is_evident() };
        match evidence::weigh(gap.as_ref(), partial, before.as_ref(), purpose) {
            Answer::Show => {}
            Answer::Hold => decision.is_held = true,
            Answer::Unknown => decision.caused_by = gap.as_ref().map(Gap::blame),
        }
        // A wait is always for the latest spec.
        if decision.verdict.word != Word::Pending && decision.verdict.reason != STUCK {
            let is_failure = decision.verdict.word == Word::Failed;
            decision.about = object.acted_on(is_failure, status::generation_of(previous), owner_has_written);
        }
        decision
    }

    /// Returns the related kind that kept an earlier rule from being tried, if it is only out of reach.
    fn find_the_rule<'a>(
        &'a self,
        object: &Lifecycle,
        evaluator: &mut Evaluator,
        previous: &Fields,
        decision: &mut Decision<'a>,
    ) -> Option<Gap> {
        let mut is_blocked = false;
        let mut gap = None;
        for rule in &self.0 {
            match rule.matches(evaluator) {
                Ok(false) => continue,
                // Past a rule that could not be tried, only a failure that the object itself shows still counts.
                Ok(true) if is_blocked && (rule.word != Word::Failed || rule.when.is_none()) => break,
                Err(Obstacle::Failed(_)) if is_blocked => break,
                Err(_) if is_blocked => continue,
                Ok(true) => {
                    let wait = self.wait_before(rule, object, previous, &decision.clock);
                    decision.verdict = rule.verdict(evaluator, wait, decision).not_before(object.created);
                    decision.rule = Some(rule);
                    break;
                }
                Err(obstacle) => {
                    decision.give_up(rule, &obstacle);
                    match obstacle {
                        Obstacle::Failed(_) => break,
                        Obstacle::OutOfReach(found) => gap = Some(found),
                        Obstacle::Absent(_) => {}
                    }
                    is_blocked = true;
                }
            }
        }
        gap
    }

    /// What the cells remember of the wait that `rule` is to time.
    fn wait_before(&self, rule: &Rule, object: &Lifecycle, cells: &Fields, clock: &Clock<String>) -> Wait {
        let Some(memory) = &clock.memory else { return Wait::None };
        // Days that were rightly spent under `timeout: never` must not count against the rule that follows.
        let was_endless = memory.reason != rule.reason
            && self.0.iter().any(|before| before.is_endless() && before.reason == memory.reason);
        let ran_out = || RanOut::in_message(cells.get(ERRORS)?.as_str()?);
        if status::generation_of(cells).zip(object.generation).is_some_and(|(was, is)| was < is) {
            Wait::Restarted(clock.now)
        } else if memory.reason == STUCK {
            Wait::RanOut(
                memory.since,
                ran_out().unwrap_or(RanOut { reason: rule.reason.clone(), timeout: rule.timeout.unwrap_or_default() }),
            )
        } else if memory.word != Word::Pending || was_endless {
            Wait::None
        } else if object.generation > Some(1) {
            Wait::Restarted(memory.since)
        } else {
            Wait::Since(memory.since)
        }
    }

    pub fn schema(&self, name: &str) -> FieldSchema {
        let (r#type, description) = match name {
            WORD => (FieldType::String, WORD_DESCRIPTION.to_owned()),
            REASON => (FieldType::String, self.describe_reasons()),
            SINCE => (FieldType::Date, "When shortStatus became what it is.".to_owned()),
            ERRORS => (FieldType::String, "When Failed: the cause. When Deleting: what it waits for.".to_owned()),
            GENERATION => (FieldType::Integer, GENERATION_DESCRIPTION.to_owned()),
            _ => (FieldType::Integer, READY_GENERATION_DESCRIPTION.to_owned()),
        };
        FieldSchema { name: name.to_owned(), r#type, description, selectable: name == WORD || name == REASON }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn describe_reasons(&self) -> String {
        let mut lines = vec!["Why shortStatus is what it is, for alerts to route on.\n".to_owned()];
        for rule in &self.0 {
            let timeout = match rule.timeout {
                Some(timeout) => format!(", for up to {timeout:#}"),
                None if rule.is_endless() => ", with no timeout".to_owned(),
                None => String::new(),
            };
            let mut line = format!("{} ({}{timeout})", rule.reason, rule.word);
            if let Some(description) = &rule.description {
                line += &format!(": {description}");
            }
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        for (reason, word, meaning) in MEANINGS {
            lines.push(format!("{reason} ({word}): {meaning}"));
        }
        lines.join("\n")
    }
}

fn deletion(deleted: Time, finalizers: &[String], clock: &Clock<String>) -> Verdict<String> {
    let mut causes = Vec::new();
    if !finalizers.is_empty() {
        causes.push(Cause::new(format!("Waiting for finalizers: {}", finalizers.join(", ")), None));
    }
    let work = Work {
        under_way: (Word::Deleting, DELETING.to_owned()),
        given_up: (Word::Deleting, DELETION_BLOCKED.to_owned()),
        last_progress: Some(deleted),
        causes,
    };
    Verdict::of(work, clock).since(Some(deleted))
}

impl Rule {
    fn compile(label: String, rule: &api::Rule, scope: &Scope) -> Result<Self, Invalid> {
        let compile = |key: &str, source: &Option<String>| {
            let program = source.as_deref().map(|source| scope.compile(source)).transpose();
            program.map_err(|error| Invalid::Expression("rule", format!("{label}: {key}"), error))
        };
        let description = text::one_line(rule.description.as_deref().unwrap_or_default(), 1024);
        Ok(Self {
            when: compile("when", &rule.when)?,
            word: match rule.word {
                api::Word::Ready => Word::Ready,
                api::Word::Pending => Word::Pending,
                api::Word::Failed => Word::Failed,
                api::Word::Paused => Word::Paused,
                api::Word::Deleting => Word::Deleting,
                api::Word::Unknown => Word::Unknown,
            },
            reason: rule.reason.clone(),
            description: if description.is_empty() { None } else { Some(description) },
            message: compile("message", &rule.message)?,
            since: compile("since", &rule.since)?,
            timeout: timeout(rule).map_err(|problem| Invalid::Entry("rule", label.clone(), problem))?,
            label,
        })
    }

    fn is_endless(&self) -> bool {
        self.word == Word::Pending && self.timeout.is_none()
    }

    fn matches(&self, evaluator: &mut Evaluator) -> Result<bool, Obstacle> {
        let Some(when) = &self.when else { return Ok(true) };
        match evaluator.evaluate(when)? {
            Value::Bool(matches) => Ok(matches),
            Value::Null => Err(Obstacle::Failed("the expression gives no value; add .orValue(false) to it".to_owned())),
            other => Err(Obstacle::Failed(format!("the expression gives {}, and not true or false", type_of(&other)))),
        }
    }

    /// A message or a time that fails is reported and left out. The word stands, so that no fault is hidden.
    fn verdict(&self, evaluator: &mut Evaluator, wait: Wait, decision: &mut Decision) -> Verdict<String> {
        let mut text_of = |key: &str, program: &Option<Program>, r#type| {
            let value = evaluator.evaluate(program.as_ref()?).and_then(|value| match value {
                // A cell would cut it.
                Value::String(_) if r#type == FieldType::String => Ok(value),
                _ => conform(value, r#type).map_err(Obstacle::Failed),
            });
            match value {
                Ok(Value::String(text)) if !text::one_line(&text, 8).is_empty() => return Some(text),
                Ok(_) | Err(Obstacle::Absent(_) | Obstacle::OutOfReach(_)) => {}
                Err(Obstacle::Failed(error)) => decision.failures.push(format!("rule {}: {key}: {error}", self.label)),
            }
            None
        };
        let mut message = text_of("message", &self.message, FieldType::String);
        let since = Time::of(text_of("since", &self.since, FieldType::Date).and_then(|text| text.parse().ok()));

        if let Some(timeout) = self.timeout {
            decision.clock.timeout = timeout;
            return self.timed_verdict(message, since, wait, &mut decision.clock);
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

impl<'a> Decision<'a> {
    /// Whether `rule` matches is not known.
    fn give_up(&mut self, rule: &'a Rule, obstacle: &Obstacle) {
        self.rule = Some(rule);
        self.verdict = match obstacle {
            Obstacle::Failed(error) => {
                self.failures.push(format!("rule {}: when: {error}", rule.label));
                Verdict::new(Word::Unknown, EVALUATION_FAILED.to_owned())
            }
            Obstacle::Absent(name) => {
                let cause = Cause::new(format!("The related objects named {name} cannot be read"), None);
                Verdict::new(Word::Unknown, RELATED_UNAVAILABLE.to_owned()).with(vec![cause])
            }
            Obstacle::OutOfReach(gap) => {
                Verdict::new(Word::Unknown, evidence::REASON.to_owned()).with(vec![gap.cause()])
            }
        };
    }

    /// See [`statline_core::source::Computed::is_evident`].
    pub fn is_evident(&self) -> bool {
        self.verdict.word == Word::Deleting || (self.verdict.word == Word::Failed && self.verdict.reason != STUCK)
    }

    pub fn fields(&self) -> Fields {
        let standing = Standing::new(&self.verdict, &self.clock, self.about, self.latest);
        let Value::Object(mut fields) = json!(standing) else { return Fields::new() };
        fields.insert(WORD.to_owned(), json!(self.verdict.word));
        fields.insert(ERRORS.to_owned(), json!(self.verdict.error_summary()));
        fields.retain(|_, value| !value.is_null());
        fields
    }

    /// When the fields change although no object does.
    pub fn expires(&self) -> Option<Timestamp> {
        self.verdict.expires.map(Time::timestamp)
    }

    pub fn explain(self, explanation: &mut Explanation) {
        let because = match self.rule {
            Some(rule) if rule.reason == self.verdict.reason => rule.description.as_deref(),
            _ => MEANINGS.iter().find(|(reason, ..)| *reason == self.verdict.reason).map(|(.., meaning)| *meaning),
        };
        if let Some(rule) = self.rule {
            let mut section = Section::new("Rule", &rule.label, &[]);
            if rule.is_endless() && self.verdict.word == Word::Pending {
                section.note = Some("It never times out.".to_owned());
            }
            explanation.sections.push(section);
        }
        self.verdict.explain(because, explanation);
    }
}
