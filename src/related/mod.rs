//! What a source reads besides its target: the kinds that it needs, and the rows that a change to one touches.

mod index;
pub mod numbers;
mod query;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use serde_json::{Value, json};

pub use self::{
    index::Index,
    numbers::Numbers,
    query::{Query, Tags},
};
use crate::api::meta::Key;

/// A related kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Need {
    /// The plural and the group, such as `pods` or `certificates.cert-manager.io`.
    pub resource: String,
    /// The versions that can be read, the best first. With none, it is the one that the server prefers.
    pub versions: &'static [&'static str],
    /// Its objects link across namespaces, so all are needed even where the targets are in one.
    pub all_namespaces: bool,
    /// What to say, once, when the source goes on without the kind.
    pub without: Option<&'static str>,
    /// The source goes on without it also when it is forbidden.
    pub optional: bool,
}

/// How much is known of a related kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Presence {
    /// A list is under way. Rows wait for it, so that each is written once.
    #[default]
    Loading,
    Listed,
    /// The cluster does not have the kind.
    Missing,
    Forbidden,
    /// Lists keep failing, for this cause.
    Unreachable(String),
}

/// What the server says of a kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kind {
    pub api_version: String,
    pub name: String,
    pub ours: Ours,
    pub numbers: Numbers,
}

impl Kind {
    /// Makes an object what an expression is to see.
    pub fn present(&self, object: &mut Value) {
        self.ours.hide(object);
        self.numbers.make_doubles(object);
    }
}

/// All that a write of statline's changes in the objects of a kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ours {
    pub fields: Vec<String>,
    /// With no status subresource, a change to the status raises the generation.
    pub generation: bool,
}

impl Ours {
    /// An expression that could see any of it could call for write after write.
    pub fn hide(&self, object: &mut Value) {
        let Some(object) = object.as_object_mut() else { return };
        if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
            metadata.remove("managedFields");
            metadata.remove("resourceVersion");
            if self.generation {
                metadata.remove("generation");
            }
        }
        // Our first write may be what creates the status.
        if let Value::Object(status) = object.entry("status").or_insert_with(|| json!({})) {
            for name in &self.fields {
                status.remove(name);
            }
        }
    }
}

/// The rows of one target whose cells a change may alter.
#[derive(Clone, Debug, PartialEq)]
pub struct Touch {
    pub target: Cow<'static, str>,
    pub rows: Touched,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Touched {
    One(Key),
    /// The rows whose labels match.
    Selected(Query),
    All,
}

/// The trimmed and indexed objects of a source's needs. Several sources may share one. `need` is a place in
/// [`Related::needs`].
pub trait Related: Send + Sync {
    fn needs(&self) -> &[Need];

    fn presence(&self, need: usize) -> Presence;

    /// Unless it is [`Presence::Listed`], the kind's objects are forgotten, so that a relist never holds two copies.
    fn set_presence(&self, need: usize, presence: Presence) -> Vec<Touch>;

    /// An object that cannot be read is an error, and the caller then removes it.
    fn put(&self, need: usize, kind: &Kind, key: &Key, json: &str) -> Result<Vec<Touch>, String>;

    fn remove(&self, need: usize, key: &Key) -> Vec<Touch>;

    /// Whether [`Related::put`] runs no expression.
    fn is_quick(&self) -> bool {
        false
    }

    /// What to make of files that have `targets` and no object of the kind, and what to say about it.
    fn presence_in_files(&self, need: usize, _targets: &[&str]) -> (Presence, Option<String>) {
        let resource = &self.needs()[need].resource;
        (Presence::Missing, Some(format!("The files have no {resource}, so the fields that read them are absent.")))
    }
}
