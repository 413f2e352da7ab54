//! A policy's rules: the first that matches gives the word, its reason, its message and its time.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use statline_cel::{Program, Scope};
use statline_core::{
    api::{policy as api, policy::FieldType},
    overlay::FieldSchema,
    source::{
        ERRORS, Fields, GENERATION, LOOKS_READY, NO_EVIDENCE, Pass, Purpose, READY_GENERATION, REASON, SINCE, WORD,
        evidence::{self, Answer, Gap, Partial},
        explanation::{Cause, Explanation, Section},
        status::{self, Clock, Memory, Standing, Time, Verdict, Word, Work},
    },
    text,
};

use crate::{
    Invalid, conventions,
    evaluator::{Evaluator, Obstacle},
    lifecycle::Lifecycle,
    rule::Rule,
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

pub const DEFAULT_TIMEOUT: SignedDuration = SignedDuration::from_mins(30);

pub const STUCK: &str = "Stuck";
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

const GUESSES: [(&str, Word, &str); 3] = [
    (LOOKS_READY, Word::Ready, "It looks ready, but has no Ready, Available or Succeeded condition that says so."),
    (conventions::RUNNING, Word::Pending, "It is a run, which may rightly last."),
    (NO_EVIDENCE, Word::Unknown, "Its status says nothing that the conventions know."),
];

pub struct Rules {
    all: Vec<Rule>,
    /// Where no rule matches, the conventions decide.
    pub has_conventions: bool,
}

/// What the rules conclude for one object.
pub struct Decision<'a> {
    verdict: Verdict<String>,
    clock: Clock<String>,
    /// The rule that matched or failed.
    rule: Option<&'a Rule>,
    /// The conventions gave the word.
    is_guess: bool,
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
    if !spec.has_rules() {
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
    pub fn compile(spec: &api::DisplayPolicySpec, scope: &Scope) -> Result<Self, Invalid> {
        let mut compiled = Vec::new();
        for (index, rule) in spec.rules.iter().enumerate() {
            compiled.push(Rule::compile(label(index, rule), rule, scope)?);
        }
        Ok(Self { all: compiled, has_conventions: spec.conventions })
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.all.iter().flat_map(|rule| [&rule.when, &rule.message, &rule.since]).flatten()
    }

    pub fn programs_mut(&mut self) -> impl Iterator<Item = &mut Program> {
        self.all.iter_mut().flat_map(|rule| [&mut rule.when, &mut rule.message, &mut rule.since]).flatten()
    }

    pub fn decide(&self, object: &Lifecycle, evaluator: &mut Evaluator, circumstances: &Circumstances) -> Decision<'_> {
        let &Circumstances { now, previous, purpose, owner_has_written } = circumstances;
        let mut decision = Decision {
            verdict: Verdict::new(Word::Unknown, NO_RULE_MATCHED.to_owned()),
            clock: Clock { now, timeout: DEFAULT_TIMEOUT, memory: Memory::of(previous) },
            rule: None,
            is_guess: false,
            about: object.generation,
            latest: object.generation,
            failures: Vec::new(),
            is_held: false,
            caused_by: None,
        };
        if let Some(deleted) = object.deleted {
            decision.verdict = deletion(deleted, object, &decision.clock);
            return decision;
        }

        let before = decision.clock.memory.clone();
        let gap = self.find_the_rule(object, evaluator, previous, &mut decision);
        let word = if gap.is_none() || decision.is_evident() { Some(decision.verdict.word) } else { None };
        let follows_an_edit = status::generation_of(previous).zip(object.generation).is_some_and(|(was, is)| was < is);
        let partial = Partial { word, is_evident: decision.is_evident(), follows_an_edit };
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
        for rule in &self.all {
            match rule.matches(evaluator) {
                Ok(false) => continue,
                // Past a rule that could not be tried, only a failure that the object itself shows still counts.
                Ok(true) if is_blocked && (rule.word != Word::Failed || rule.when.is_none()) => break,
                Err(Obstacle::Failed(_)) if is_blocked => break,
                Err(_) if is_blocked => continue,
                Ok(true) => {
                    let wait = self.wait_before(rule, object, previous, &decision.clock);
                    decision.verdict = rule
                        .verdict(evaluator, wait, &mut decision.clock, &mut decision.failures)
                        .not_before(object.created);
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
        if let Some(guess) = object.guess.filter(|_| self.has_conventions && decision.rule.is_none()) {
            let rule = Rule::guessed(guess);
            let wait = self.wait_before(&rule, object, previous, &decision.clock);
            decision.verdict = rule
                .conclude(guess.message.as_deref().map(str::to_owned), Time::of(guess.since), wait, &mut decision.clock)
                .not_before(object.created);
            decision.is_guess = true;
        }
        gap
    }

    /// What the cells remember of the wait that `rule` is to time.
    fn wait_before(&self, rule: &Rule, object: &Lifecycle, cells: &Fields, clock: &Clock<String>) -> Wait {
        let Some(memory) = &clock.memory else { return Wait::None };
        // Days that were rightly spent under `timeout: never` must not count against the rule that follows.
        let was_running = self.has_conventions && conventions::never_times_out(&memory.reason);
        let was_endless = memory.reason != rule.reason
            && (was_running || self.all.iter().any(|before| before.is_endless() && before.reason == memory.reason));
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
        self.all.is_empty() && !self.has_conventions
    }

    fn describe_reasons(&self) -> String {
        let mut lines = vec!["Why shortStatus is what it is, for alerts to route on.\n".to_owned()];
        for rule in &self.all {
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
        if self.has_conventions {
            lines.push(
                "A reason that is not listed is the controller's own, from which statline has guessed the word."
                    .to_owned(),
            );
        }
        for (reason, word, meaning) in MEANINGS.iter().chain(GUESSES.iter().filter(|_| self.has_conventions)) {
            lines.push(format!("{reason} ({word}): {meaning}"));
        }
        lines.join("\n")
    }
}

fn deletion(deleted: Time, object: &Lifecycle, clock: &Clock<String>) -> Verdict<String> {
    let Lifecycle { guess, finalizers, .. } = object;
    let mut causes =
        Vec::from_iter(guess.and_then(|guess| guess.message.as_deref()).map(|message| Cause::new(message, None)));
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
        fields.insert(ERRORS.to_owned(), json!(self.error_summary()));
        if self.is_guess && self.verdict.reason == LOOKS_READY {
            fields.remove(READY_GENERATION);
        }
        fields.retain(|_, value| !value.is_null());
        fields
    }

    /// No author has chosen the words of a guess or of a deletion, so they may be an owner's whole chain of errors.
    fn error_summary(&self) -> Option<String> {
        let summary = self.verdict.error_summary()?;
        let Some(cause) = self.verdict.causes.first().filter(|_| self.is_guess || self.verdict.word == Word::Deleting)
        else {
            return Some(summary);
        };
        let message = text::without_request_ids(&cause.message);
        // The next computation reads from its start which wait ran out.
        let (start, rest) =
            message.split_at(message.find(": ").filter(|_| self.verdict.reason == STUCK).map_or(0, |at| at + 2));
        Some(start.to_owned() + &text::both_ends(rest, status::MESSAGE_LIMIT.saturating_sub(start.len())))
    }

    /// When the fields change although no object does.
    pub fn expires(&self) -> Option<Timestamp> {
        self.verdict.expires.map(Time::timestamp)
    }

    pub fn explain(self, explanation: &mut Explanation) {
        let because = match self.rule {
            Some(rule) if rule.reason == self.verdict.reason => rule.description.as_deref(),
            _ => MEANINGS
                .iter()
                .chain(GUESSES.iter().filter(|_| self.is_guess))
                .find(|(reason, ..)| *reason == self.verdict.reason)
                .map(|(.., meaning)| *meaning),
        };
        if let Some(rule) = self.rule {
            let mut section = Section::new("Rule", &rule.label, &[]);
            if rule.is_endless() && self.verdict.word == Word::Pending {
                section.note = Some("statline sets no timeout on it.".to_owned());
            }
            explanation.sections.push(section);
        }
        explanation.is_guess = self.is_guess;
        self.verdict.explain(because, explanation);
    }
}
