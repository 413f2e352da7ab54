//! A word with its reason, its time and its causes, and the timeout of work. Every source that has rules shares this.
//!
//! `R` is the source's own type of reasons.

use std::{borrow::Cow, fmt, num::NonZeroI64, ops::Add};

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Fields, GENERATION, READY_GENERATION, REASON, SINCE, WORD,
    explanation::{Cause, Explanation},
};
use crate::text;

/// The longest `errorSummary`, in characters.
pub const MESSAGE_LIMIT: usize = 160;

/// The field in which a policy keeps the built-in values that it overrides, as JSON. Null stands for an absent one.
pub const OVERRIDDEN: &str = "builtInStatus";

/// The cells as a built-in view computed them, whatever a policy has put in their place.
pub fn built_in_cells(stored: &Fields) -> Cow<'_, Fields> {
    let Some(text) = stored.get(OVERRIDDEN).and_then(|value| value.as_str()) else {
        return Cow::Borrowed(stored);
    };
    let mut cells = stored.clone();
    cells.extend(serde_json::from_str::<Fields>(text).unwrap_or_default());
    cells.retain(|_, value| !value.is_null());
    Cow::Owned(cells)
}

/// The generation that the cells are about. Those of release 0.3 say so only while they are Ready.
pub fn generation_of(cells: &Fields) -> Option<i64> {
    cells.get(GENERATION).or(cells.get(READY_GENERATION))?.as_i64()
}

/// Alerts route on these names, so none is ever renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Word {
    Deleting,
    Paused,
    Pending,
    Failed,
    DryRun,
    Provisioning,
    Updating,
    Degraded,
    Deploying,
    Unknown,
    Ready,
    NoClusters,
    Waiting,
}

impl Word {
    /// Whether it stands for work that times out.
    pub fn is_work(self) -> bool {
        matches!(self, Self::Pending | Self::Provisioning | Self::Updating | Self::Deploying | Self::Waiting)
    }

    pub fn is_fault(self) -> bool {
        matches!(self, Self::Failed | Self::Degraded)
    }

    /// Whether `errorSummary` shows its cause.
    pub fn has_error_summary(self) -> bool {
        matches!(self, Self::Failed | Self::Degraded | Self::Deleting)
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// A time in whole seconds, as Kubernetes keeps them. With its `Option` it takes a third of a `Timestamp`'s room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(NonZeroI64);

impl Time {
    /// `None` up to 1970, which is how a controller writes "never".
    pub fn of(time: Option<Timestamp>) -> Option<Self> {
        NonZeroI64::new(time?.as_second().max(0)).map(Self)
    }

    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_second(self.0.get()).unwrap_or(Timestamp::MAX)
    }

    fn from_second(second: i64) -> Self {
        Self(NonZeroI64::new(second.max(1)).unwrap_or(NonZeroI64::MAX))
    }
}

impl From<Timestamp> for Time {
    fn from(time: Timestamp) -> Self {
        Self::from_second(time.as_second())
    }
}

impl Add<SignedDuration> for Time {
    type Output = Self;

    /// Rounds up, so that no timeout is over at once.
    fn add(self, duration: SignedDuration) -> Self {
        let seconds = duration.as_secs().saturating_add(i64::from(duration.subsec_nanos() > 0));
        Self::from_second(self.0.get().saturating_add(seconds))
    }
}

/// What a row's own cells remember, where the objects keep no record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Memory<R> {
    pub word: Word,
    pub reason: R,
    pub since: Time,
}

impl<R: DeserializeOwned> Memory<R> {
    /// Cells with no reason or no time, such as those of release 0.1, remember nothing.
    pub fn of(cells: &Fields) -> Option<Self> {
        Some(Self {
            word: Word::deserialize(cells.get(WORD)?).ok()?,
            reason: R::deserialize(cells.get(REASON)?).ok()?,
            since: Time::of(Timestamp::deserialize(cells.get(SINCE)?).ok())?,
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Clock<R> {
    pub now: Time,
    pub timeout: SignedDuration,
    pub memory: Option<Memory<R>>,
}

impl<R: PartialEq> Clock<R> {
    /// When work began that the objects give no time for. `word` is what such work reads as, and `given_up` are the
    /// reasons that it ends in. After those there is no start, or the timeout would undo itself.
    ///
    /// `guess` is for a row that remembers nothing.
    pub fn start_of(&self, word: Word, given_up: &[R], guess: Option<Time>) -> Option<Time> {
        match &self.memory {
            None => guess,
            Some(memory) if memory.word == word => Some(memory.since),
            Some(memory) if given_up.contains(&memory.reason) => None,
            Some(_) => Some(self.now),
        }
    }

    /// When `word` began. `evident` is when the objects say that it did.
    pub fn since(&self, word: Word, evident: Option<Time>) -> Time {
        let evident = evident.filter(|time| *time <= self.now);
        match &self.memory {
            None => evident.unwrap_or(self.now),
            Some(memory) if memory.word == word => memory.since,
            // Work may have to be timed from this, so an unrelated time in the objects will not do.
            Some(_) if word.is_work() => self.now,
            Some(memory) => evident.filter(|time| *time > memory.since).unwrap_or(self.now),
        }
    }
}

/// What a table of rules concludes.
#[derive(Debug, PartialEq)]
pub struct Verdict<R> {
    pub word: Word,
    pub reason: R,
    /// What made the rule match, the most telling first.
    pub causes: Vec<Cause>,
    /// When the objects say that this began.
    pub began: Option<Time>,
    /// When the verdict may change although no object does.
    pub expires: Option<Time>,
}

/// Work that reads as one thing while it shows progress, and as another after the timeout.
pub struct Work<R> {
    pub under_way: (Word, R),
    pub given_up: (Word, R),
    /// With none, the timeout is over.
    pub last_progress: Option<Time>,
    pub causes: Vec<Cause>,
}

impl<R> Verdict<R> {
    pub fn new(word: Word, reason: R) -> Self {
        Self { word, reason, causes: Vec::new(), began: None, expires: None }
    }

    /// It began with the first cause that has a time.
    pub fn with(self, causes: Vec<Cause>) -> Self {
        Self { began: Time::of(causes.iter().find_map(|cause| cause.since)), causes, ..self }
    }

    pub fn since(self, began: Option<Time>) -> Self {
        Self { began: began.or(self.began), ..self }
    }

    /// A restored object can have conditions that are older than itself.
    pub fn not_before(self, created: Option<Time>) -> Self {
        Self { began: self.began.and_then(|began| created.max(Some(began))), ..self }
    }

    pub fn until(self, expires: Option<Time>) -> Self {
        Self { expires: self.expires.into_iter().chain(expires).min(), ..self }
    }

    pub fn of(work: Work<R>, clock: &Clock<R>) -> Self {
        let deadline = work.last_progress.map(|progress| progress + clock.timeout);
        if deadline.is_some_and(|deadline| clock.now < deadline) {
            let (word, reason) = work.under_way;
            return Self::new(word, reason).with(work.causes).since(work.last_progress).until(deadline);
        }
        let (word, reason) = work.given_up;
        let verdict = Self::new(word, reason).with(work.causes);
        // A fault that came long after the last change began by itself.
        let began = verdict.began.max(deadline);
        verdict.since(began)
    }

    /// The first cause and how many more there are, where the word calls for one.
    pub fn error_summary(&self) -> Option<String> {
        if !self.word.has_error_summary() {
            return None;
        }
        let (first, rest) = self.causes.split_first()?;
        let before = match first.objects.len() {
            0 => String::new(),
            1 => "1 cluster: ".to_owned(),
            count => format!("{count} clusters: "),
        };
        let after = if rest.is_empty() { String::new() } else { format!(" (+{} more)", rest.len()) };
        Some(format!("{before}{}{after}", text::one_line(&first.message, MESSAGE_LIMIT - before.len() - after.len())))
    }

    /// `because` is the reason in plain words.
    pub fn explain(self, because: Option<&str>, explanation: &mut Explanation) {
        explanation.because = because.map(str::to_owned);
        explanation.times_out_at = if self.word.is_work() { self.expires.map(Time::timestamp) } else { None };
        explanation.causes = self.causes;
    }
}

/// What every source with rules says beside its word.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    /// Why shortStatus is what it is, for alerts to route on.
    pub short_status_reason: String,
    /// When shortStatus became what it is.
    pub short_status_since: String,
    /// The generation that shortStatus is about. A failure from before an edit keeps the earlier number until the
    /// object's controller has acted on the edit.
    pub short_status_generation: Option<i64>,
    /// The object's generation while shortStatus is Ready for it, and else absent. To wait for it cannot end on the
    /// Ready of an earlier spec.
    pub ready_generation: Option<i64>,
}

impl Standing {
    /// `about` is the generation that the verdict is about, and `latest` the object's.
    pub fn new<R: PartialEq + fmt::Display>(
        verdict: &Verdict<R>,
        clock: &Clock<R>,
        about: Option<i64>,
        latest: Option<i64>,
    ) -> Self {
        Self {
            short_status_reason: verdict.reason.to_string(),
            short_status_since: clock.since(verdict.word, verdict.began).timestamp().to_string(),
            short_status_generation: about,
            ready_generation: if verdict.word == Word::Ready && about == latest { latest } else { None },
        }
    }
}

/// Argo Rollouts keeps it as a string.
pub fn observed_generation(holder: &serde_json::Value) -> Option<i64> {
    let value = &holder["observedGeneration"];
    value.as_i64().or_else(|| value.as_str()?.parse().ok())
}
