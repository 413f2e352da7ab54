//! The one way in for related objects, whether they come from a watch, a list or files.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    ops::{Deref, DerefMut},
};

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::{Delay, Kind, Need, Presence, Query, Selection};
use crate::api::meta::Key;

/// A change to what is known of one need.
pub enum Event<'a> {
    /// Every object is forgotten, so that a relist never holds two copies. The presence says why.
    Lost(Presence),
    Put {
        kind: &'a Kind,
        key: &'a Key,
        json: &'a str,
    },
    Gone(&'a Key),
    /// The objects put since `Lost` are all there are.
    Listed,
    /// The kind is still not listed. The delay holds until it is, or turns out to be missing.
    Delayed(Delay),
}

#[derive(Debug, Default)]
pub struct Applied {
    pub touches: Vec<Touch>,
    /// Why the object that was put cannot be read. It then counts as gone.
    pub unreadable: Option<String>,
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

/// The objects that a command asks about.
pub struct Targets<'a> {
    /// The name of their CRD.
    pub resource: &'a str,
    /// As JSON.
    pub objects: &'a BTreeMap<Key, Box<str>>,
    /// The user has named each of them, so no other object of their kind matters.
    pub are_named: bool,
}

/// What a source keeps of its related objects. `need` is a place in the list of its needs.
pub trait Store: Send + Sync {
    /// All that is kept.
    type Objects: Send + Sync;
    /// What is kept of one object.
    type Trimmed;

    /// No lock is held, so this may take long.
    fn trim(&self, need: usize, kind: &Kind, key: &Key, json: &str) -> Result<Self::Trimmed, String>;

    /// Takes in an object, or with `None` its deletion. While the need is not listed, the touches are not used.
    fn put(
        &self,
        loaded: &mut Loaded<Self::Objects>,
        need: usize,
        key: &Key,
        object: Option<Self::Trimmed>,
    ) -> Vec<Touch>;

    fn clear(&self, objects: &mut Self::Objects, need: usize);

    /// The rows to compute again, now that the need has another presence.
    fn touched_by_presence(&self, loaded: &Loaded<Self::Objects>, need: usize) -> Vec<Touch>;

    /// The limit that the need's objects pass, if they do.
    fn limit_passed(&self, _objects: &Self::Objects, _need: usize) -> Option<String> {
        None
    }

    /// Which of the need's objects it takes to compute `targets`.
    fn select(&self, _loaded: &Loaded<Self::Objects>, _need: usize, _targets: &Targets) -> Selection {
        Selection::All
    }

    /// What to make of files that have `targets` and no object of the kind, and what to say about it.
    fn absent_from_files(
        &self,
        loaded: &Loaded<Self::Objects>,
        need: usize,
        _targets: &Targets,
    ) -> (Presence, Option<String>) {
        let need = &loaded.needs()[need];
        (Presence::Missing, Some(format!("The files have no {need}, so {}.", need.consequence())))
    }
}

/// A source's related objects, with how much is known of each kind. One lock guards both, so they always agree.
#[derive(Debug)]
pub struct Loaded<Objects> {
    needs: Vec<Need>,
    presence: Vec<Presence>,
    delays: Vec<Delay>,
    objects: Objects,
}

impl<Objects> Loaded<Objects> {
    pub fn needs(&self) -> &[Need] {
        &self.needs
    }

    pub fn presence(&self, need: usize) -> &Presence {
        &self.presence[need]
    }

    pub fn delay(&self, need: usize) -> Delay {
        self.delays[need]
    }

    /// Whether a list is under way that rows should wait for.
    pub fn is_awaited(&self, need: usize) -> bool {
        self.presence[need] == Presence::Loading && self.delays[need] == Delay::None
    }
}

impl<Objects> Deref for Loaded<Objects> {
    type Target = Objects;

    fn deref(&self) -> &Objects {
        &self.objects
    }
}

impl<Objects> DerefMut for Loaded<Objects> {
    fn deref_mut(&mut self) -> &mut Objects {
        &mut self.objects
    }
}

/// It alone tracks presence. Several sources may share one.
pub struct RelatedSet<S: Store> {
    pub store: S,
    /// The same as in `loaded`, for those who hold no lock.
    needs: Vec<Need>,
    loaded: RwLock<Loaded<S::Objects>>,
}

impl<S: Store> RelatedSet<S> {
    pub fn new(store: S, needs: Vec<Need>, objects: S::Objects) -> Self {
        let (presence, delays) = (vec![Presence::Loading; needs.len()], vec![Delay::None; needs.len()]);
        let loaded = Loaded { presence, delays, needs: needs.clone(), objects };
        Self { store, needs, loaded: RwLock::new(loaded) }
    }

    pub fn read(&self) -> RwLockReadGuard<'_, Loaded<S::Objects>> {
        self.loaded.read()
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, Loaded<S::Objects>> {
        self.loaded.write()
    }

    fn put(&self, need: usize, key: &Key, object: Option<S::Trimmed>) -> Vec<Touch> {
        let loaded = &mut *self.write();
        if matches!(loaded.presence[need], Presence::TooLarge(_)) {
            return Vec::new();
        }
        let touches = self.store.put(loaded, need, key, object);
        if let Some(limit) = self.store.limit_passed(&loaded.objects, need) {
            return self.set_presence(loaded, need, Presence::TooLarge(limit));
        }
        // The end of a list touches every row.
        if loaded.presence[need] == Presence::Listed { touches } else { Vec::new() }
    }

    fn set_presence(&self, loaded: &mut Loaded<S::Objects>, need: usize, presence: Presence) -> Vec<Touch> {
        if presence != Presence::Listed {
            self.store.clear(&mut loaded.objects, need);
        }
        if loaded.presence[need] == presence {
            return Vec::new();
        }
        if matches!(presence, Presence::Listed | Presence::Missing) {
            loaded.delays[need] = Delay::None;
        }
        loaded.presence[need] = presence;
        self.store.touched_by_presence(loaded, need)
    }

    fn delay(&self, need: usize, delay: Delay) -> Vec<Touch> {
        let loaded = &mut *self.write();
        if delay <= loaded.delays[need] || matches!(loaded.presence[need], Presence::Listed | Presence::Missing) {
            return Vec::new();
        }
        loaded.delays[need] = delay;
        self.store.touched_by_presence(loaded, need)
    }
}

/// A [`RelatedSet`] as the drivers see it, whatever it stores.
pub trait Related: Send + Sync {
    fn needs(&self) -> &[Need];

    fn presence(&self, need: usize) -> Presence;

    fn apply(&self, need: usize, event: Event) -> Applied;

    /// See [`Store::select`].
    fn select(&self, need: usize, targets: &Targets) -> Selection;

    /// See [`Store::absent_from_files`].
    fn absent_from_files(&self, need: usize, targets: &Targets) -> (Presence, Option<String>);

    /// Each need with its presence.
    fn presences(&self) -> Vec<(&Need, Presence)> {
        self.needs().iter().enumerate().map(|(index, need)| (need, self.presence(index))).collect()
    }
}

impl<S: Store> Related for RelatedSet<S> {
    fn needs(&self) -> &[Need] {
        &self.needs
    }

    fn presence(&self, need: usize) -> Presence {
        self.read().presence[need].clone()
    }

    fn apply(&self, need: usize, event: Event) -> Applied {
        let mut unreadable = None;
        let touches = match event {
            Event::Lost(presence) => self.set_presence(&mut self.write(), need, presence),
            Event::Put { kind, key, json } => match self.store.trim(need, kind, key, json) {
                Ok(object) => self.put(need, key, Some(object)),
                Err(error) => {
                    unreadable = Some(error);
                    self.put(need, key, None)
                }
            },
            Event::Gone(key) => self.put(need, key, None),
            Event::Delayed(delay) => self.delay(need, delay),
            Event::Listed => {
                let loaded = &mut *self.write();
                match loaded.presence[need] {
                    Presence::TooLarge(_) => Vec::new(),
                    _ => self.set_presence(loaded, need, Presence::Listed),
                }
            }
        };
        Applied { touches, unreadable }
    }

    fn select(&self, need: usize, targets: &Targets) -> Selection {
        self.store.select(&self.read(), need, targets)
    }

    fn absent_from_files(&self, need: usize, targets: &Targets) -> (Presence, Option<String>) {
        self.store.absent_from_files(&self.read(), need, targets)
    }
}
