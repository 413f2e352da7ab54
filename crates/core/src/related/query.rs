//! One form for every link: an object has tags, and a row asks for some.
//!
//! A tag is the hash of a label, an owner's UID or a key to match, so it takes eight bytes however long the text is.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, Hash, RandomState},
    sync::LazyLock,
};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;

pub(super) type Tag = u64;

/// Every object has it, for the queries that name no other.
const ANY: Tag = 0;

/// Keyed anew in each process, so that nobody can make two texts collide.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

pub(super) fn tag(text: impl Hash) -> Tag {
    HASHER.hash_one(text)
}

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Tags {
    all: Box<[Tag]>,
    /// So many of the first are worth indexing. The rest are labels' keys, which most objects share.
    indexed: usize,
}

impl Tags {
    pub fn of_labels(labels: &BTreeMap<String, String>) -> Self {
        let mut all = vec![ANY];
        all.extend(labels.iter().map(tag));
        let indexed = all.len();
        all.extend(labels.keys().map(tag));
        Self { all: all.into(), indexed }
    }

    pub fn of_keys(keys: &[String]) -> Self {
        Self::new(keys.iter().map(tag).collect())
    }

    pub(super) fn new(all: Box<[Tag]>) -> Self {
        Self { indexed: all.len(), all }
    }

    pub(super) fn indexed(&self) -> &[Tag] {
        &self.all[..self.indexed]
    }
}

/// Matches an object if all its clauses do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query(Vec<Clause>);

#[derive(Clone, Debug, PartialEq)]
enum Clause {
    OneOf(Box<[Tag]>),
    HasKey(Tag),
    NoneOf(Box<[Tag]>),
}

impl Query {
    /// For the objects that have one of these keys.
    pub fn of_keys(keys: &[String]) -> Self {
        Self(vec![Clause::OneOf(keys.iter().map(tag).collect())])
    }

    pub fn of_selector(selector: &LabelSelector) -> Result<Self, &'static str> {
        let mut clauses = Vec::new();
        for label in selector.match_labels.iter().flatten() {
            clauses.push(Clause::OneOf([tag(label)].into()));
        }
        for expression in selector.match_expressions.iter().flatten() {
            let values = expression.values.as_deref().unwrap_or_default();
            let labels = values.iter().map(|value| tag((&expression.key, value))).collect();
            clauses.push(match (expression.operator.as_str(), values.is_empty()) {
                ("In", false) => Clause::OneOf(labels),
                ("NotIn", false) => Clause::NoneOf(labels),
                ("Exists", true) => Clause::HasKey(tag(&expression.key)),
                ("DoesNotExist", true) => Clause::NoneOf([tag(&expression.key)].into()),
                _ => return Err("a selector takes In or NotIn with values, and Exists or DoesNotExist with none"),
            });
        }
        Ok(Self(clauses))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, tags: &Tags) -> bool {
        let has = |tag: &Tag| tags.all.contains(tag);
        self.0.iter().all(|clause| match clause {
            Clause::OneOf(wanted) => wanted.iter().any(has),
            Clause::HasKey(key) => has(key),
            Clause::NoneOf(unwanted) => !unwanted.iter().any(has),
        })
    }

    /// A match has a tag from each of these lists, so any one of them serves to look it up. There is at least one.
    pub(super) fn anchors(&self) -> Vec<&[Tag]> {
        let mut anchors: Vec<&[Tag]> = Vec::new();
        for clause in &self.0 {
            if let Clause::OneOf(tags) = clause {
                anchors.push(tags);
            }
        }
        if anchors.is_empty() {
            anchors.push(&[ANY]);
        }
        anchors
    }
}
