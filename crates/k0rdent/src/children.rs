//! Objects of one kind, found by the parent that they name in their own namespace.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, RandomState},
    ops::Bound,
};

use compact_str::CompactString;
use statline_core::api::meta::Key;

/// A parent's name and then its namespace, so that namesakes are neighbours.
type Place = (CompactString, CompactString);

fn place(parent: &Key) -> Place {
    (parent.name.clone(), parent.namespace.clone())
}

/// One parent's children with their names. They are sorted, so that the order of events does not show.
pub type Siblings<T> = [(CompactString, T)];

#[derive(Debug)]
pub struct Children<T> {
    by_parent: BTreeMap<Place, Box<Siblings<T>>>,
    /// Only for the children whose names are not their parents'. A hash of the child's key takes a tenth of its room.
    parent_names: BTreeMap<u64, CompactString>,
    /// Keyed anew in each process, so that nobody can make two names collide.
    hasher: RandomState,
}

impl<T> Default for Children<T> {
    fn default() -> Self {
        Self { by_parent: BTreeMap::new(), parent_names: BTreeMap::new(), hasher: RandomState::new() }
    }
}

impl<T: PartialEq> Children<T> {
    pub fn of(&self, parent: &Key) -> &Siblings<T> {
        self.by_parent.get(&place(parent)).map_or(&[], |siblings| siblings)
    }

    /// Of several, the one that has the parent's name.
    pub fn main(&self, parent: &Key) -> Option<(&str, &T)> {
        let siblings = self.of(parent);
        let (name, child) = siblings.iter().find(|(name, _)| *name == parent.name).or(siblings.first())?;
        Some((name, child))
    }

    /// The parents of one name, in any namespace.
    pub fn namesakes<'a>(&'a self, name: &str) -> impl Iterator<Item = (Key, &'a Siblings<T>)> + use<'a, T> {
        let name = CompactString::from(name);
        let from_there = self.by_parent.range((name.clone(), CompactString::default())..);
        let found = from_there.take_while(move |((other, _), _)| *other == name);
        found.map(|((name, namespace), siblings)| (Key::new(namespace, name), &**siblings))
    }

    /// All children, or those of the parents after `last`.
    pub fn after(&self, last: Option<&Key>) -> impl Iterator<Item = &T> {
        let start = last.map_or(Bound::Unbounded, |last| Bound::Excluded(place(last)));
        self.by_parent.range((start, Bound::Unbounded)).flat_map(|(_, siblings)| siblings).map(|(_, child)| child)
    }

    pub fn parents(&self) -> usize {
        self.by_parent.len()
    }

    pub fn get(&self, child: &Key) -> Option<(Key, &T)> {
        let parent =
            Key::new(&child.namespace, self.parent_names.get(&self.hasher.hash_one(child)).unwrap_or(&child.name));
        let (_, value) = self.of(&parent).iter().find(|(name, _)| *name == child.name)?;
        Some((parent, value))
    }

    /// The parents whose children would change by [`Children::put`].
    pub fn changed_by(&self, child: &Key, new: Option<&(Key, T)>) -> Vec<Key> {
        let old = self.get(child);
        let new = new.map(|(parent, value)| (parent.clone(), value));
        if old == new {
            return Vec::new();
        }
        let mut parents: Vec<Key> = old.into_iter().chain(new).map(|(parent, _)| parent).collect();
        parents.dedup();
        parents
    }

    /// Takes in a child with its parent, or with `None` its deletion.
    pub fn put(&mut self, child: &Key, new: Option<(Key, T)>) {
        if let Some((parent, _)) = self.get(child) {
            self.parent_names.remove(&self.hasher.hash_one(child));
            self.edit(&parent, |siblings| siblings.retain(|(name, _)| *name != child.name));
        }
        let Some((parent, value)) = new else { return };
        if parent.name != child.name {
            self.parent_names.insert(self.hasher.hash_one(child), parent.name.clone());
        }
        self.edit(&parent, |siblings| {
            let at = siblings.partition_point(|(name, _)| *name < child.name);
            siblings.reserve_exact(1);
            siblings.insert(at, (child.name.clone(), value));
        });
    }

    fn edit(&mut self, parent: &Key, edit: impl FnOnce(&mut Vec<(CompactString, T)>)) {
        let mut siblings = self.by_parent.remove(&place(parent)).unwrap_or_default().into_vec();
        edit(&mut siblings);
        if !siblings.is_empty() {
            self.by_parent.insert(place(parent), siblings.into());
        }
    }
}
