//! Which parts of an object an expression can read, so that only those are cached.

use std::collections::BTreeMap;

use serde_json::{Value, value::RawValue};

use crate::size;

#[derive(Debug, thiserror::Error)]
pub enum ProjectionError {
    #[error(transparent)]
    Unreadable(#[from] serde_json::Error),
    #[error("{}", size::refusal(*.0))]
    TooLarge(usize),
}

/// Lists do not show here: the parts of a list are the parts of each of its items.
#[derive(Clone, Debug, PartialEq)]
pub enum Reads {
    Whole,
    /// With no parts, all that is read is that the value is there.
    Parts(BTreeMap<String, Reads>),
}

/// A part that says the value is counted or looped over. With no schema at hand, only the value itself tells whether
/// it is a list, whose items can be trimmed, or a map, which must keep its keys. No variable has it at its top.
pub const EVERY_KEY: &str = "*";

impl Default for Reads {
    fn default() -> Self {
        Self::Parts(BTreeMap::new())
    }
}

impl Reads {
    /// All of the values at these dotted paths.
    pub fn of_paths(paths: &[&str]) -> Self {
        let mut reads = Self::default();
        for path in paths {
            reads.add(&Vec::from_iter(path.split('.').map(str::to_owned)), &Self::Whole);
        }
        reads
    }

    /// Adds `reads` below `path`.
    pub(super) fn add(&mut self, path: &[String], reads: &Self) {
        match (self, path.split_first()) {
            (this, None) => this.merge(reads),
            (Self::Parts(parts), Some((name, rest))) => parts.entry(name.clone()).or_default().add(rest, reads),
            (Self::Whole, Some(_)) => {}
        }
    }

    pub fn merge(&mut self, other: &Self) {
        let (Self::Parts(ours), Self::Parts(theirs)) = (&mut *self, other) else {
            *self = Self::Whole;
            return;
        };
        for (name, reads) in theirs {
            ours.entry(name.clone()).or_default().merge(reads);
        }
    }

    /// Takes all that is counted or looped over for a map.
    pub(super) fn assume_maps(&mut self) {
        match self {
            Self::Parts(parts) if parts.contains_key(EVERY_KEY) => *self = Self::Whole,
            Self::Parts(parts) => parts.values_mut().for_each(Self::assume_maps),
            Self::Whole => {}
        }
    }

    /// The parts of `json` that are read. They are cut out as text and measured before any is decoded.
    pub fn project(&self, json: &str) -> Result<Value, ProjectionError> {
        let mut kept = String::new();
        self.copy(json, 0, &mut kept)?;
        let size = size::decoded(&kept);
        if size > size::LIMIT {
            return Err(ProjectionError::TooLarge(size));
        }
        Ok(serde_json::from_str(&kept)?)
    }

    /// `lists` is how many lists lie between `json` and the field that holds it.
    fn copy(&self, json: &str, lists: usize, kept: &mut String) -> serde_json::Result<()> {
        // Raw values escape the parser's own limit on depth.
        const LIST_LIMIT: usize = 4;
        match (self, json.trim_start().chars().next()) {
            (Self::Parts(_), Some('[')) if lists < LIST_LIMIT => {
                kept.push('[');
                for item in serde_json::from_str::<Vec<&RawValue>>(json)? {
                    self.copy(item.get(), lists + 1, kept)?;
                    kept.push(',');
                }
                close(kept, ']');
            }
            (Self::Parts(parts), Some('{')) if lists > 0 || !parts.contains_key(EVERY_KEY) => {
                kept.push('{');
                for (name, value) in serde_json::from_str::<BTreeMap<String, &RawValue>>(json)? {
                    let Some(reads) = parts.get(&name) else { continue };
                    kept.push_str(&serde_json::to_string(&name)?);
                    kept.push(':');
                    reads.copy(value.get(), 0, kept)?;
                    kept.push(',');
                }
                close(kept, '}');
            }
            _ => kept.push_str(json),
        }
        Ok(())
    }
}

fn close(json: &mut String, bracket: char) {
    if json.ends_with(',') {
        json.pop();
    }
    json.push(bracket);
}
