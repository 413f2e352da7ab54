//! One reading of all that a wait is about, and the watches that keep it current.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use futures::{FutureExt, future};
use parking_lot::Mutex;
use statline_core::{
    related::{Presence, Selection},
    source::WORD,
};

use super::manifests;
use crate::{
    cli::{
        files::Head,
        reader::{self, Reader, Request, RulesFor, Target},
    },
    cluster::{
        self, Class, Error, Raw,
        watch::{self, Change},
    },
};

/// All that a wait is for.
#[derive(Default)]
pub struct Wanted {
    pub requests: Vec<Request>,
    /// What `-f` names. It may not exist yet, nor may its kind.
    pub manifests: Vec<Head>,
}

/// A change to a target's object. It was deleted, or has left the selection, if the flag is set.
pub type Update = (usize, Raw, bool);

pub struct Look {
    /// One for each kind and namespace.
    pub targets: Vec<Target>,
    /// The manifests that have no object yet.
    pub absent: Vec<String>,
}

/// What the watches have seen since it was last taken.
#[derive(Default)]
pub struct Inbox {
    pub has_changed: bool,
    pub updates: Vec<Update>,
}

impl Look {
    pub async fn read(reader: &Reader, wanted: &Wanted) -> Result<Self> {
        let mut queries =
            Vec::from_iter(wanted.requests.iter().map(|one| (one.target.clone(), reader.query(one.names.clone()))));
        let mut absent = Vec::new();
        if !wanted.manifests.is_empty() {
            (queries, absent) = manifests::find(reader, &wanted.manifests).await?;
        }
        let mut targets = Vec::new();
        for (resource, query) in queries {
            // Each follows its own related objects.
            reader.forget_related();
            let target = reader.target(&resource, &query, RulesFor::Word).await?;
            ensure!(target.has_word(), "{resource} have no {WORD}; give a --policy with one");
            reader.say_basis(&target);
            targets.push(target);
        }
        Ok(Self { targets, absent })
    }

    /// Ends with the first watch that fails.
    pub fn watch<'a>(&mut self, reader: &'a Reader, inbox: &'a Mutex<Inbox>) -> impl Future<Output = Error> + use<'a> {
        let mut watches = Vec::new();
        for (index, target) in self.targets.iter_mut().enumerate() {
            if let (Some((listing, version)), Some(servers)) = (target.listed.take(), reader.servers()) {
                let on = move |change: &Change| match change {
                    Change::Put(object) => inbox.lock().updates.push((index, (*object).clone(), false)),
                    Change::Gone(object) => inbox.lock().updates.push((index, (*object).clone(), true)),
                    Change::Lost(_) | Change::Listed => {}
                };
                watches.push(
                    async move { watch::watch(&servers.local.client, &listing, version, &on).await }.boxed_local(),
                );
            }
            for (related, load) in &mut target.loads {
                for listed in std::mem::take(&mut load.lists) {
                    let related = related.clone();
                    let changed = || inbox.lock().has_changed = true;
                    watches.push(async move { listed.watch(&*related, &changed).await }.boxed_local());
                }
            }
        }
        async move {
            watches.push(future::pending().boxed_local());
            let (Err(error), ..) = future::select_all(watches).await;
            error
        }
    }

    /// Returns false if the lists did not ask for all that the objects now take.
    pub fn update(&mut self, updates: Vec<Update>) -> bool {
        for (index, object, is_gone) in updates {
            let target = &mut self.targets[index];
            if !target.query.has(&object.key()) {
                continue;
            }
            let is_new = !is_gone && !target.objects.contains_key(&object.key());
            reader::apply(&mut target.objects, &if is_gone { Change::Gone(&object) } else { Change::Put(&object) });

            let targets = target.as_targets();
            for (related, load) in &target.loads {
                let needs_more = load.skipped.iter().any(|need| related.select(*need, &targets) != Selection::Nothing);
                if needs_more || (is_new && load.is_narrowed) {
                    return false;
                }
            }
        }
        true
    }

    /// Whether a kind or a region did not answer, and so has no watch that would tell of its return.
    pub fn lacks_a_list(&self) -> bool {
        let loads = self.targets.iter().flat_map(|target| &target.loads);
        loads
            .flat_map(|(related, _)| related.presences())
            .any(|(_, presence)| matches!(presence, Presence::Unreachable(_)))
    }

    /// A watch whose link is cut stays silent, which must not pass for a word that has lasted.
    pub async fn confirm(&self, reader: &Reader) -> Result<(), Error> {
        let Some(servers) = reader.servers() else { return Ok(()) };
        let mut clusters = BTreeSet::from([Default::default()]);
        for (related, load) in self.targets.iter().flat_map(|target| &target.loads) {
            let read = related.needs().iter().enumerate().filter(|(index, _)| !load.skipped.contains(index));
            let answered = read.filter(|(index, _)| related.presence(*index) == Presence::Listed);
            clusters.extend(answered.map(|(_, need)| need.cluster.clone()));
        }
        for server in clusters.iter().filter_map(|cluster| servers.of(cluster)) {
            match cluster::ping(&server.client, cluster::SILENCE).await {
                Err(error) if error.class == Class::Unavailable => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }
}
