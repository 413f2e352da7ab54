//! What successive versions of an object show of its owner's work.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::LazyLock,
};

use jiff::Timestamp;
use regex::Regex;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{api::meta::lenient_time, overlay::ownership::MANAGER};

static TIME: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?").ok());

/// One version of an object, as digests. Display fields are left out of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Activity {
    pub generation: i64,
    spec: u64,
    status: u64,
    status_without_times: u64,
    /// The owner has written the status since the spec last changed.
    pub owner_has_written: bool,
}

/// How a version differs from the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Only in its metadata or its display fields.
    Nothing,
    /// Only in the times in its status.
    Times,
    Progress,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Object<'a> {
    #[serde(borrow)]
    metadata: Metadata<'a>,
    #[serde(borrow)]
    spec: Option<&'a RawValue>,
    #[serde(borrow)]
    status: Option<BTreeMap<String, &'a RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata<'a> {
    generation: i64,
    #[serde(borrow)]
    managed_fields: Option<Vec<Entry<'a>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry<'a> {
    manager: String,
    #[serde(deserialize_with = "lenient_time")]
    time: Option<Timestamp>,
    #[serde(borrow, rename = "fieldsV1")]
    fields: BTreeMap<String, &'a RawValue>,
}

impl Activity {
    /// `ours` are the display fields. With no status subresource, the generation does not count the spec's versions.
    pub fn of(json: &str, ours: &[String], has_generations: bool) -> Self {
        let Object { metadata, spec, status } = serde_json::from_str(json).unwrap_or_default();
        let mut hashers = [(); 3].map(|()| DefaultHasher::new());
        if has_generations {
            metadata.generation.hash(&mut hashers[0]);
        } else {
            spec.map(RawValue::get).hash(&mut hashers[0]);
        }
        for (name, value) in status.iter().flatten().filter(|(name, _)| !ours.contains(name)) {
            (name, value.get()).hash(&mut hashers[1]);
            name.hash(&mut hashers[2]);
            for part in TIME.iter().flat_map(|time| time.split(value.get())) {
                part.hash(&mut hashers[2]);
            }
        }
        let [spec, status, status_without_times] = hashers.map(|hasher| hasher.finish());
        let owner_has_written = metadata.shows_a_later_status(has_generations);
        Self { generation: metadata.generation, spec, status, status_without_times, owner_has_written }
    }

    /// Takes in what the version before shows. To have seen the writes is better evidence than their times.
    pub fn follow(&mut self, before: &Self) -> Step {
        match (self.spec == before.spec, self.status == before.status) {
            (true, true) => {
                self.owner_has_written = before.owner_has_written;
                return Step::Nothing;
            }
            (true, false) => self.owner_has_written = true,
            (false, true) => self.owner_has_written = false,
            (false, false) => {}
        }
        let has_only_new_times = self.spec == before.spec && self.status_without_times == before.status_without_times;
        if has_only_new_times { Step::Times } else { Step::Progress }
    }
}

impl Metadata<'_> {
    /// Managed fields have their times in whole seconds, so a tie proves nothing about an edited spec.
    fn shows_a_later_status(&self, has_generations: bool) -> bool {
        if self.generation <= 1 {
            return true;
        }
        let entries = || self.managed_fields.iter().flatten().filter(|entry| entry.manager != MANAGER);
        let writes_status = |entry: &&Entry| entry.fields.contains_key("f:status");
        let edits = |entry: &&Entry| entry.fields.keys().any(|key| key != "f:metadata" && key != "f:status");
        let written = entries().filter(writes_status).filter_map(|entry| entry.time).max();
        let edited = entries().filter(edits).filter(|entry| !writes_status(entry)).filter_map(|entry| entry.time).max();
        // Here a new object is past generation 1 as soon as it has a status, which is often within its first second.
        let may_be_unedited = !has_generations && self.generation <= 3;
        written.is_some() && (written > edited || (may_be_unedited && written == edited))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn version(generation: i64, status: &str, edited: u8, written: u8) -> Activity {
        let entry = |manager: &str, second: u8, part: &str| json!({"manager": manager, "time": format!("2026-01-01T00:00:{second:02}Z"), "fieldsV1": {part: {}}});
        let entries =
            [entry("user", edited, "f:spec"), entry("owner", written, "f:status"), entry(MANAGER, 59, "f:status")];
        let object = json!({
            "metadata": {"generation": generation, "managedFields": entries},
            "status": {"phase": status, "ratio": format!("{edited}/{written}")},
        });
        Activity::of(&object.to_string(), &["ratio".to_owned()], true)
    }

    #[test]
    fn at_first_sight_only_a_later_status_shows_that_the_owner_has_seen_an_edit() {
        let seen = [(1, 5, 5), (2, 5, 4), (2, 5, 5), (2, 5, 6)];
        assert_eq!(
            seen.map(|(n, edited, written)| version(n, "a", edited, written).owner_has_written),
            [true, false, false, true]
        );
    }

    #[test]
    fn the_order_of_the_writes_outranks_their_times() {
        // An edit that only removes a field leaves its manager's time as it was.
        let mut edited = version(2, "a", 1, 5);
        assert_eq!((edited.follow(&version(1, "a", 1, 5)), edited.owner_has_written), (Step::Progress, false));
        let mut answered = version(2, "b", 7, 7);
        assert_eq!((answered.follow(&edited), answered.owner_has_written), (Step::Progress, true));
        let mut labelled = version(2, "b", 9, 7);
        assert_eq!((labelled.follow(&answered), labelled.owner_has_written), (Step::Nothing, true));
    }

    #[test]
    fn a_new_time_is_no_progress_even_within_a_message() {
        let step = |before, after| version(1, after, 1, 1).follow(&version(1, before, 1, 1));
        assert_eq!(step("at 2026-01-01T00:00:01.5Z: 3 left", "at 2026-01-01T00:00:02Z: 3 left"), Step::Times);
        assert_eq!(step("at 2026-01-01T00:00:01Z: 3 left", "at 2026-01-01T00:00:02Z: 2 left"), Step::Progress);
    }
}
