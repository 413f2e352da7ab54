//! Finds a row's objects, and an object's rows, at a cost that does not grow with the number of others.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{
    Query, Tags,
    query::{Tag, tag},
};
use crate::api::meta::Key;

/// The objects of one related kind, and what each row last asked of them.
#[derive(Debug)]
pub struct Index<T> {
    all_namespaces: bool,
    objects: Table<T>,
    rows: Table<Query>,
}

impl<T: PartialEq> Index<T> {
    pub fn new(all_namespaces: bool) -> Self {
        Self { all_namespaces, objects: Table::default(), rows: Table::default() }
    }

    /// Takes in an object, or with `None` its deletion. Returns the rows that had it or have it, if it has changed.
    pub fn put(&mut self, key: &Key, new: Option<(Tags, T)>) -> BTreeSet<Key> {
        let old = self.objects.remove(key);
        let mut touched = BTreeSet::new();
        if old != new {
            for (tags, _) in old.iter().chain(&new) {
                touched.extend(self.rows_for(key, tags).map(|(row, _)| row.clone()));
            }
        }
        if let Some((tags, value)) = new {
            self.objects.insert(key, tags, value);
        }
        touched
    }

    /// About what the object takes in memory, given what its value does. It is 0 if there is no such object.
    pub fn bytes_of(&self, key: &Key, value_bytes: impl Fn(&T) -> usize) -> usize {
        const ENTRY: usize = 192;
        const TAG: usize = 40;
        let Some(entry) = self.objects.get(key) else { return 0 };
        ENTRY + key.namespace.len() + key.name.len() + TAG * entry.tags.indexed().len() + value_bytes(&entry.value)
    }

    pub fn clear_objects(&mut self) {
        self.objects = Table::default();
    }

    /// The row's objects, by namespace and name.
    pub fn objects_for(&self, row: &Key, query: &Query) -> Vec<(&Key, &T)> {
        let namespace = self.namespace(row);
        let anchor = self.objects.rarest(query, namespace);
        let mut found: Vec<(&Key, &T)> = Vec::new();
        for entry in self.objects.tagged(anchor, namespace) {
            if query.matches(&entry.tags) {
                found.push((&entry.key, &entry.value));
            }
        }
        found.sort_by_key(|(key, _)| *key);
        found.dedup_by_key(|(key, _)| *key);
        found
    }

    /// The rows that ask for an object with these tags. One may come several times.
    pub fn rows_for<'a>(&'a self, object: &'a Key, tags: &'a Tags) -> impl Iterator<Item = (&'a Key, &'a Query)> {
        let candidates = self.rows.tagged(tags.indexed(), self.namespace(object));
        candidates.filter(|row| row.value.matches(tags)).map(|row| (&*row.key, &row.value))
    }

    /// From now on, changes to the objects that match `query` touch `row`.
    pub fn follow(&mut self, row: &Key, query: &Query) {
        if self.rows.get(row).is_some_and(|entry| entry.value == *query) {
            return;
        }
        self.rows.remove(row);
        // Many selectors share a label such as app=web, so each is filed under the one that the fewest others are.
        let anchor = self.rows.rarest(query, self.namespace(row));
        self.rows.insert(row, Tags::new(anchor.into()), query.clone());
    }

    pub fn forget(&mut self, row: &Key) {
        self.rows.remove(row);
    }

    /// The one namespace that `key` links within, if there is one.
    fn namespace<'k>(&self, key: &'k Key) -> Option<&'k str> {
        if self.all_namespaces || key.namespace.is_empty() { None } else { Some(&key.namespace) }
    }
}

#[derive(Debug)]
struct Entry<T> {
    key: Arc<Key>,
    tags: Tags,
    value: T,
}

/// Entries by key and by tag. A posting holds a slot and not a key, which makes it a quarter of the size.
#[derive(Debug)]
struct Table<T> {
    slots: Vec<Option<Entry<T>>>,
    free: Vec<u32>,
    by_key: BTreeMap<Arc<Key>, u32>,
    /// A tag, the short hash of a namespace, and a slot.
    postings: BTreeSet<(Tag, u32, u32)>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), by_key: BTreeMap::new(), postings: BTreeSet::new() }
    }
}

fn short_hash(namespace: &str) -> u32 {
    tag(namespace) as u32
}

impl<T> Table<T> {
    fn get(&self, key: &Key) -> Option<&Entry<T>> {
        self.slots[*self.by_key.get(key)? as usize].as_ref()
    }

    fn insert(&mut self, key: &Key, tags: Tags, value: T) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let namespace = short_hash(&key.namespace);
        for tag in tags.indexed() {
            self.postings.insert((*tag, namespace, slot));
        }
        let key = Arc::new(key.clone());
        self.by_key.insert(key.clone(), slot);
        self.slots[slot as usize] = Some(Entry { key, tags, value });
    }

    fn remove(&mut self, key: &Key) -> Option<(Tags, T)> {
        let slot = self.by_key.remove(key)?;
        let entry = self.slots[slot as usize].take()?;
        let namespace = short_hash(&key.namespace);
        for tag in entry.tags.indexed() {
            self.postings.remove(&(*tag, namespace, slot));
        }
        self.free.push(slot);
        Some((entry.tags, entry.value))
    }

    /// The entries with one of `tags`. Given a namespace, only those in it or in none.
    fn tagged<'a, 'q>(
        &'a self,
        tags: &'q [Tag],
        namespace: Option<&'q str>,
    ) -> impl Iterator<Item = &'a Entry<T>> + use<'a, 'q, T> {
        let spans = match namespace {
            Some(namespace) => [namespace, ""].map(short_hash).map(|hash| Some((hash, hash))),
            None => [Some((u32::MIN, u32::MAX)), None],
        };
        let postings = tags.iter().flat_map(move |&tag| {
            let spans = spans.into_iter().flatten();
            spans.flat_map(move |(first, last)| self.postings.range((tag, first, 0)..=(tag, last, u32::MAX)))
        });
        let entries = postings.filter_map(|&(_, _, slot)| self.slots[slot as usize].as_ref());
        entries
            .filter(move |entry| entry.key.namespace.is_empty() || namespace.is_none_or(|n| entry.key.namespace == n))
    }

    /// The anchor with about the fewest entries. It counts no further than it must.
    fn rarest<'q>(&self, query: &'q Query, namespace: Option<&str>) -> &'q [Tag] {
        let anchors = query.anchors();
        if let [only] = anchors[..] {
            return only;
        }
        let mut limit = 0;
        loop {
            for anchor in &anchors {
                if self.tagged(anchor, namespace).nth(limit).is_none() {
                    return anchor;
                }
            }
            limit = limit * 4 + 3;
        }
    }
}
