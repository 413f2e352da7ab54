//! A policy's related kinds: how each links to the target, and its objects, trimmed to what the expressions read.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde::Deserialize;
use serde_json::{Value, json};
use statline_cel::{Bindings, Budget, Program, ProjectionError, Reads, size};
use statline_core::{
    api::{
        self,
        meta::{Key, Labels},
        policy::RelatedKind,
    },
    related::{Index, Kind, Loaded, Need, Presence, Query, RelatedSet, Store, Tags, Touch, Touched},
    source::{Purpose, evidence::Gap},
};

use crate::{Invalid, reads_of};

pub struct Joins {
    pub set: Arc<RelatedSet<Links>>,
}

/// The most that all policies together cache of their related kinds, in bytes.
const CACHE_LIMIT: usize = 40 << 20;
/// A kind that takes less than this is never the one that does not fit.
const SMALL_CACHE: usize = 256 << 10;
/// The memory is the process's, so this count is too.
static CACHED: AtomicUsize = AtomicUsize::new(0);

/// What is read of one object, as JSON text, which is several times smaller than a parsed value. `None` if that is
/// too much to decode.
type Excerpt = Option<Arc<str>>;

/// The objects of one related kind.
pub struct Cache {
    index: Index<Excerpt>,
    bytes: usize,
}

impl Drop for Cache {
    fn drop(&mut self) {
        self.resize(0);
    }
}

impl Cache {
    fn resize(&mut self, bytes: usize) {
        CACHED.fetch_add(bytes, Relaxed);
        CACHED.fetch_sub(std::mem::replace(&mut self.bytes, bytes), Relaxed);
    }

    fn bytes_of(&self, key: &Key) -> usize {
        self.index.bytes_of(key, |excerpt| excerpt.as_ref().map_or(0, |json| json.len()))
    }
}

pub struct Links {
    target: String,
    /// One for each need.
    pub all: Vec<Join>,
}

pub struct Join {
    /// The variable.
    pub name: String,
    link: Link,
    /// What is read of one object.
    reads: Reads,
}

enum Link {
    Owned,
    Selector(Program),
    Match { own: Program, other: Box<Program> },
}

/// One row's objects of one related kind.
pub enum Found {
    Objects(Vec<(Key, Arc<str>)>),
    /// The link's expression fails on the row.
    Failed(String),
    /// A list is under way.
    Awaited,
    /// Its lists fail or hang.
    OutOfReach(Gap),
    /// It is missing, forbidden or too large.
    Absent(Presence),
}

impl Joins {
    /// A kind that no expression reads is checked, and not watched.
    pub fn compile(target: &str, kinds: &[RelatedKind], programs: &[&Program]) -> Result<Self, Invalid> {
        let mut links = Links { target: target.to_owned(), all: Vec::new() };
        let mut needs = Vec::new();
        let mut caches = Vec::new();
        for kind in kinds {
            let link = Link::compile(kind)?;
            let Some(reads) = reads_of(&kind.name, programs) else { continue };
            let all_namespaces = kind.all_namespaces;
            links.all.push(Join { name: kind.name.clone(), link, reads });
            needs.push(Need {
                resource: kind.resource.clone(),
                all_namespaces,
                for_expressions: true,
                ..Need::default()
            });
            caches.push(Cache { index: Index::new(all_namespaces), bytes: 0 });
        }
        Ok(Self { set: Arc::new(RelatedSet::new(links, needs, caches)) })
    }

    pub fn reads_of_self(&self) -> Reads {
        let mut all = Reads::default();
        for join in &self.set.store.all {
            match &join.link {
                Link::Owned => all.merge(&Reads::of_paths(&["metadata.uid"])),
                Link::Selector(own) | Link::Match { own, .. } => {
                    all.merge(own.reads("self").unwrap_or(&Reads::default()))
                }
            }
        }
        all
    }

    pub fn forget(&self, row: &Key) {
        for cache in self.set.write().iter_mut() {
            cache.index.forget(row);
        }
    }

    /// One row's objects of each related kind. `bindings` has `self`, whose UID is `uid`.
    pub fn find(&self, row: &Key, uid: &str, bindings: &Bindings, budget: &mut Budget, purpose: Purpose) -> Vec<Found> {
        let mut found = Vec::new();
        for (need, join) in self.set.store.all.iter().enumerate() {
            // No expression runs while the lock is held.
            let query = join.link.query(uid, bindings, budget);
            found.push(self.find_one(need, row, query, purpose));
        }
        found
    }

    fn find_one(&self, need: usize, row: &Key, query: Result<Query, String>, purpose: Purpose) -> Found {
        let join = &self.set.store.all[need];
        let mut loaded = self.set.write();
        match loaded.presence(need) {
            Presence::Listed => {}
            _ if loaded.is_awaited(need) => return Found::Awaited,
            Presence::Loading | Presence::Unreachable(_) => return Found::OutOfReach(Gap::new(&loaded, need, purpose)),
            absent => return Found::Absent(absent.clone()),
        }
        let query = match query {
            Ok(query) => query,
            Err(error) => return Found::Failed(format!("related {}: {error}", join.name)),
        };
        if purpose == Purpose::Write {
            loaded[need].index.follow(row, &query);
        }
        let mut objects = Vec::new();
        for (key, excerpt) in loaded[need].index.objects_for(row, &query) {
            let Some(json) = excerpt else {
                let (name, limit) = (&join.name, size::LIMIT >> 20);
                return Found::Failed(format!("related {name}: what is read of {key} passes the limit of {limit} MiB"));
            };
            objects.push((key.clone(), json.clone()));
        }
        Found::Objects(objects)
    }
}

impl Links {
    fn touch(&self, rows: Touched) -> Touch {
        Touch { target: self.target.clone().into(), rows }
    }
}

impl Store for Links {
    type Objects = Vec<Cache>;
    type Trimmed = (Tags, Excerpt);

    fn trim(&self, need: usize, kind: &Kind, _: &Key, json: &str) -> Result<Self::Trimmed, String> {
        let join = &self.all[need];
        let tags = join.link.tags(kind, json)?;
        match trim(&join.reads, kind, json) {
            Ok(object) => Ok((tags, Some(object.to_string().into()))),
            // To leave it out would make the counts of the rows that link to it wrong in silence.
            Err(ProjectionError::TooLarge(_)) => Ok((tags, None)),
            Err(error) => Err(error.to_string()),
        }
    }

    fn put(
        &self,
        loaded: &mut Loaded<Vec<Cache>>,
        need: usize,
        key: &Key,
        object: Option<Self::Trimmed>,
    ) -> Vec<Touch> {
        let cache = &mut loaded[need];
        let others = cache.bytes - cache.bytes_of(key);
        let rows = cache.index.put(key, object);
        cache.resize(others + cache.bytes_of(key));
        rows.into_iter().map(|row| self.touch(Touched::One(row))).collect()
    }

    fn clear(&self, caches: &mut Vec<Cache>, need: usize) {
        caches[need].index.clear_objects();
        caches[need].resize(0);
    }

    fn limit_passed(&self, caches: &Vec<Cache>, need: usize) -> Option<String> {
        if caches[need].bytes <= SMALL_CACHE || CACHED.load(Relaxed) <= CACHE_LIMIT {
            return None;
        }
        let (name, limit) = (&self.all[need].name, CACHE_LIMIT >> 20);
        Some(format!(
            "what is read of {name} passes the limit of {limit} MiB for all policies' related kinds; read less of each"
        ))
    }

    fn touched_by_presence(&self, _: &Loaded<Vec<Cache>>, _: usize) -> Vec<Touch> {
        vec![self.touch(Touched::All)]
    }
}

fn trim(reads: &Reads, kind: &Kind, json: &str) -> Result<Value, ProjectionError> {
    let is_read = |name: &str| match reads {
        Reads::Whole => true,
        Reads::Parts(parts) => parts.contains_key(name),
    };
    let mut object = reads.project(json)?;
    kind.present(&mut object);
    if let Some(members) = object.as_object_mut() {
        // A list of a built-in kind leaves these out of its items, and a watch does not.
        members.insert("apiVersion".to_owned(), json!(kind.api_version));
        members.insert("kind".to_owned(), json!(kind.name));
        members.retain(|name, _| is_read(name));
    }
    Ok(object)
}

impl Link {
    fn compile(kind: &RelatedKind) -> Result<Self, Invalid> {
        let compile = |source: &str, variable: &str| {
            Program::compile(source, &[variable], crate::FUNCTIONS)
                .map_err(|error| Invalid::Expression("related", kind.name.clone(), error))
        };
        Ok(match (&kind.selector, &kind.r#match) {
            (Some(selector), _) => Self::Selector(compile(selector, "self")?),
            (_, Some(keys)) => {
                let (own, other) = (compile(&keys.own, "self")?, compile(&keys.other, "other")?);
                // A related object's keys are worked out when it changes, and not again when time passes.
                if other.reads_the_clock() {
                    let problem = "match.other cannot depend on the time; filter the list in a field instead";
                    return Err(Invalid::Entry("related", kind.name.clone(), problem));
                }
                Self::Match { own, other: Box::new(other) }
            }
            (None, None) => Self::Owned,
        })
    }

    /// What a row asks for.
    fn query(&self, uid: &str, bindings: &Bindings, budget: &mut Budget) -> Result<Query, String> {
        let mut evaluate = |program: &Program| program.evaluate(bindings, budget).map_err(|error| error.to_string());
        match self {
            Self::Owned => Ok(Query::of_keys(&[uid.to_owned()])),
            Self::Selector(program) => selector(evaluate(program)?),
            Self::Match { own, .. } => Ok(Query::of_keys(&keys(evaluate(own)?)?)),
        }
    }

    /// What a related object is found by.
    fn tags(&self, kind: &Kind, json: &str) -> Result<Tags, String> {
        #[derive(Deserialize)]
        struct Object {
            metadata: Metadata,
        }
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Metadata {
            labels: Labels,
            owner_references: Vec<Owner>,
        }
        #[derive(Deserialize)]
        struct Owner {
            uid: String,
        }
        let metadata = || api::decode::<Object>(json).map(|object| object.metadata).map_err(|error| error.to_string());
        match self {
            Self::Owned => {
                let owners: Vec<String> = metadata()?.owner_references.into_iter().map(|owner| owner.uid).collect();
                Ok(Tags::of_keys(&owners))
            }
            Self::Selector(_) => Ok(Tags::of_labels(&metadata()?.labels)),
            Self::Match { other, .. } => {
                let mut bindings = Bindings::new(Timestamp::UNIX_EPOCH);
                let object = trim(other.reads("other").unwrap_or(&Reads::default()), kind, json);
                bindings.set("other", object.map_err(|error| format!("match.other: {error}"))?);
                let value = other.evaluate(&bindings, &mut Budget::new(Budget::EXPRESSION));
                Ok(Tags::of_keys(&keys(value.map_err(|error| format!("match.other: {error}"))?)?))
            }
        }
    }
}

/// No value selects nothing, and so does an empty map of labels, as in a Service.
fn selector(value: Value) -> Result<Query, String> {
    const EXPECTED: &str = "the selector must give a map of labels or a LabelSelector";
    let labels = match &value {
        Value::Null => return Ok(Query::of_keys(&[])),
        Value::Object(labels) if labels.is_empty() => return Ok(Query::of_keys(&[])),
        Value::Object(labels) => labels,
        _ => return Err(EXPECTED.to_owned()),
    };
    let is_label_selector = labels.keys().all(|key| key == "matchLabels" || key == "matchExpressions");
    let is_plain = labels.values().all(Value::is_string);
    let value = if is_label_selector && !is_plain { value } else { json!({ "matchLabels": value }) };
    let selector: LabelSelector = serde_json::from_value(value).map_err(|_| EXPECTED)?;
    Ok(Query::of_selector(&selector)?)
}

/// An empty string is what `orValue('')` gives on both sides for "none", so it links nothing.
fn keys(value: Value) -> Result<Vec<String>, String> {
    let values = match value {
        Value::Array(values) => values,
        one => vec![one],
    };
    let mut keys = Vec::new();
    for value in values {
        match value {
            Value::String(key) if !key.is_empty() => keys.push(key),
            Value::String(_) | Value::Null => {}
            _ => return Err("match must give a string or a list of strings".to_owned()),
        }
    }
    Ok(keys)
}
