//! A source gives one target its display fields and its overlay. It is a built-in view or a DisplayPolicy.

pub mod activity;
pub mod built_in;
pub mod evidence;
pub mod explanation;
pub mod standing;
pub mod status;

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use serde_json::{Map, Value};
use statline_cel::Budget;

use self::explanation::Explanation;
use crate::{
    api::meta::Key,
    overlay::Overlay,
    related::{Kind, Query, Related},
};

pub type Fields = Map<String, Value>;

/// Fields that mean the same in every source, so that metrics, Events and commands can read them.
pub const WORD: &str = "shortStatus";
pub const REASON: &str = "shortStatusReason";
pub const SINCE: &str = "shortStatusSince";
pub const GENERATION: &str = "shortStatusGeneration";
pub const ERRORS: &str = "errorSummary";
pub const READY_GENERATION: &str = "readyGeneration";

/// The reasons of a guess that is too weak to pass a gate or to end a wait.
pub const LOOKS_READY: &str = "LooksReady";
pub const NO_EVIDENCE: &str = "NoEvidence";

/// What all the expressions of one object may cost together.
pub const BUDGET: usize = 147 * Budget::EXPRESSION;

pub trait Source: Send + Sync {
    fn overlay(&self) -> &Overlay;

    /// What it reads besides the target.
    fn related(&self) -> Option<Arc<dyn Related>>;

    /// Trims a target object to what this source reads of it.
    fn read(self: Arc<Self>, key: &Key, json: &str, kind: &Kind) -> Box<dyn Subject>;

    /// A row that was computed with [`Purpose::Write`] is gone.
    fn forget(&self, _row: &Key) {}

    /// Whether a row takes mere microseconds, whatever users write and however many objects there are.
    fn is_quick(&self) -> bool {
        false
    }

    /// Where its fields go.
    fn storage(&self) -> Storage {
        Storage::default()
    }

    /// The least time between two computations of one row.
    fn pace(&self) -> Duration {
        Duration::ZERO
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Storage {
    /// The fields that are computed and never stored. The overlay has neither them nor their columns.
    pub unstored: Vec<String>,
    /// An object with no status gets no fields until its owner has written one.
    pub waits_for_status: bool,
}

/// One target object, as one source sees it.
pub trait Subject: Send + Sync {
    /// Adds its fields to `computed`, which has those of the sources before it.
    fn compute(&self, pass: &mut Pass, computed: &mut Computed) -> Result<(), Postponed>;

    /// Whether [`Touched::Selected`](crate::related::Touched::Selected) means this object.
    fn is_selected(&self, _selector: &Query) -> bool {
        true
    }

    /// Why the object does not have the shape that the source reads.
    fn unreadable(&self) -> Option<&str> {
        None
    }

    /// Adds what `why` says about its fields.
    fn explain(&self, pass: &mut Pass, computed: &Computed, explanation: &mut Explanation);
}

/// One computation of one row.
pub struct Pass<'a> {
    pub now: Timestamp,
    /// The display fields as they were before.
    pub previous: &'a Fields,
    /// For all of the row's expressions together.
    pub budget: Budget,
    pub purpose: Purpose,
    /// The owner has written the status since the spec last changed.
    pub owner_has_written: bool,
}

/// What a row is computed for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// For the writer. Later changes to the related objects that the row reads must touch it.
    Write,
    /// For an owner's write, which may not happen. Replicas can disagree on what is in sight, so only the leader may
    /// begin or end an outage.
    Admit { leads: bool },
    /// For a command. It shows what it can see, so no field is held.
    Show,
}

impl<'a> Pass<'a> {
    /// With room for every expression that a policy can have.
    pub fn new(now: Timestamp, previous: &'a Fields) -> Self {
        Self { now, previous, budget: Budget::new(BUDGET), purpose: Purpose::Show, owner_has_written: false }
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Computed {
    pub fields: Fields,
    /// The fields that keep their previous values, because a kind that they read cannot be listed.
    pub held: Vec<String>,
    /// Why each missing field is missing. An expression that gives no value is no failure.
    pub failures: Vec<String>,
    /// The names that the owner uses for itself on this object.
    pub foreign: Vec<String>,
    /// When the fields may change although no object does.
    pub expires: Option<Timestamp>,
    /// Another object that answers for this one's fault, so that one cause pages once.
    pub caused_by: Option<String>,
    /// The word stems from before the current spec, which may be the repair. So it ends no wait in failure.
    pub predates_spec: bool,
    /// The word is a fault or a deletion that objects in sight report, so no hidden evidence could overturn it.
    pub is_evident: bool,
    /// The region that has this row's evidence, if no kubeconfig was given for it.
    pub unread_region: Option<String>,
}

impl Computed {
    pub fn expire(&mut self, at: Option<Timestamp>) {
        self.expires = self.expires.into_iter().chain(at).min();
    }
}

/// Why a row cannot be computed in this pass.
#[derive(Debug, PartialEq)]
pub enum Postponed {
    /// A related kind is being listed. The end of the list touches the row.
    Loading,
    /// The pass's budget is too small.
    TooCostly,
}
