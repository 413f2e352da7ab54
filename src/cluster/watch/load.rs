//! Fills a related set for one command: with only the objects that its rows take, and once.

use std::{collections::BTreeMap, convert::Infallible, sync::Arc, time::Instant};

use futures::{StreamExt, stream};
use parking_lot::Mutex;
use statline_core::related::{Cluster, Event, Presence, Related, Selection, Targets};

use super::{
    Change, Server, follow,
    related_listing::{RelatedListing, presence_after},
};
use crate::cluster::Error;

/// Each call in flight takes a connection of its own, which a small answer is not worth.
const SMALL_LISTS_AT_ONCE: usize = 2;
const WHOLE_LISTS_AT_ONCE: usize = 8;

/// The servers that a command reads.
pub struct Servers {
    pub local: Arc<Server>,
    pub regions: BTreeMap<String, Arc<Server>>,
    /// What discovery has said since then still holds.
    pub since: Instant,
}

pub struct Loader<'a> {
    pub servers: &'a Servers,
    pub related: &'a dyn Related,
    pub targets: &'a Targets<'a>,
    /// The one namespace that the targets are in.
    pub namespace: Option<&'a str>,
    /// The targets are all the objects of their kind there, so a need for that kind takes no call.
    pub has_all_targets: bool,
}

/// What came of a load.
#[derive(Default)]
pub struct Load {
    pub lists: Vec<Listed>,
    /// The needs that were not read at all, and whether any other was read only in part.
    pub skipped: Vec<usize>,
    pub is_narrowed: bool,
    /// A sentence for each object that cannot be read.
    pub unreadable: Vec<String>,
}

/// A list that a watch can go on from.
pub struct Listed {
    server: Arc<Server>,
    related_listing: RelatedListing,
    version: String,
}

impl Servers {
    pub fn of(&self, cluster: &Cluster) -> Option<&Arc<Server>> {
        match cluster {
            Cluster::Local => Some(&self.local),
            Cluster::Region(name) => self.regions.get(name),
        }
    }
}

impl Loader<'_> {
    /// A kind that cannot be listed is no error: the related set has its presence.
    pub async fn load(&self) -> Load {
        let load = Mutex::new(Load::default());
        let mut waiting: Vec<usize> = (0..self.related.needs().len()).collect();
        for index in &waiting {
            self.related.apply(*index, Event::Lost(Presence::Loading));
        }
        while !waiting.is_empty() {
            let selections = waiting.drain(..).map(|index| (index, self.related.select(index, self.targets)));
            let (mut known, unknown): (Vec<_>, Vec<_>) = selections.partition(|(_, s)| *s != Selection::NotYetKnown);
            waiting.extend(unknown.into_iter().map(|(index, _)| index));
            if known.is_empty() {
                known.extend(waiting.drain(..).map(|index| (index, Selection::All)));
            }
            let is_whole = known.iter().all(|(_, selection)| *selection == Selection::All);
            let at_once =
                if is_whole && self.targets.objects.len() > 1 { WHOLE_LISTS_AT_ONCE } else { SMALL_LISTS_AT_ONCE };
            let loads = stream::iter(known).map(|(index, selection)| self.load_one(index, selection, &load));
            loads.buffer_unordered(at_once).collect::<()>().await;
        }
        load.into_inner()
    }

    async fn load_one(&self, index: usize, selection: Selection, load: &Mutex<Load>) {
        let presence = self.list(index, selection, load).await.unwrap_or_else(|error| presence_after(&error));
        self.related.apply(index, if presence == Presence::Listed { Event::Listed } else { Event::Lost(presence) });
    }

    async fn list(&self, index: usize, selection: Selection, load: &Mutex<Load>) -> Result<Presence, Error> {
        let need = &self.related.needs()[index];
        load.lock().is_narrowed |= selection != Selection::All;
        if selection == Selection::Nothing {
            load.lock().skipped.push(index);
            return Ok(Presence::Listed);
        }
        let Some(server) = self.servers.of(&need.cluster) else { return Ok(Presence::Missing) };
        let Some(related_listing) =
            RelatedListing::find(server, (index, need), self.namespace, self.servers.since).await?
        else {
            return Ok(Presence::Missing);
        };

        let is_at_hand = self.has_all_targets && need.resource == self.targets.resource && !need.for_expressions;
        if is_at_hand {
            for (key, json) in self.targets.objects {
                self.related.apply(index, Event::Put { kind: &related_listing.kind, key, json });
            }
            return Ok(Presence::Listed);
        }
        let on = |change: &Change| {
            if let (Some(error), Change::Put(object)) = (related_listing.apply(self.related, change).unreadable, change)
            {
                let sentence = format!(
                    "{} {} cannot be read, and does not count: {error}",
                    related_listing.kind.name,
                    object.key()
                );
                load.lock().unreadable.push(sentence);
            }
        };
        let version = follow::list(&server.client, &related_listing.listing, &selection, &on).await?;
        load.lock().lists.push(Listed { server: server.clone(), related_listing, version });
        Ok(Presence::Listed)
    }
}

impl Listed {
    /// Keeps the need current until the watch fails. It watches all of the kind, so that it also sees the objects that
    /// its list could not know to ask for.
    pub async fn watch(&self, related: &dyn Related, changed: &impl Fn()) -> Result<Infallible, Error> {
        let on = |change: &Change| {
            self.related_listing.apply(related, change);
            changed();
        };
        follow::watch(&self.server.client, &self.related_listing.listing, self.version.clone(), &on).await
    }
}
