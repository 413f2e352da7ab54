//! Finds a need's kind on a server, and turns its changes into the related set's events.

use std::time::Instant;

use statline_core::related::{Applied, Event, Kind, Need, Presence, Related};

use super::{Change, Server};
use crate::{
    cluster::{Class, Error, Listing, crds},
    tasks::blocking_unless,
};

pub struct RelatedListing {
    /// The need's place in its related set.
    pub index: usize,
    pub kind: Kind,
    pub listing: Listing,
}

impl RelatedListing {
    /// `None` if the server has not had the kind since `since`. `namespace` is the one that the targets are in.
    pub async fn find(
        server: &Server,
        (index, need): (usize, &Need),
        namespace: Option<&str>,
        since: Instant,
    ) -> Result<Option<Self>, Error> {
        let Some(served) = server.discovery.find(&need.resource, need.versions, since).await? else { return Ok(None) };
        let resource = &served.resource;
        let mut kind =
            Kind { api_version: resource.api_version.clone(), name: resource.kind.clone(), ..Kind::default() };
        if need.for_expressions && !resource.group.is_empty() {
            let text = match crds::get(&server.client, &need.resource).await {
                Err(error) if error.class == Class::Forbidden => None,
                other => other?,
            };
            if let Some(mut crd) = text.as_deref().and_then(|text| crds::parse(text).ok()) {
                kind.ours = crd.shape().map(|shape| shape.kind().ours).unwrap_or_default();
                kind.numbers = crd.numbers(&resource.version);
            }
        }
        let listing = served.listing(if need.all_namespaces { None } else { namespace });
        Ok(Some(Self { index, kind, listing }))
    }

    pub fn apply(&self, related: &dyn Related, change: &Change) -> Applied {
        let apply = |event: Event| related.apply(self.index, event);
        match change {
            Change::Lost(cause) => apply(Event::Lost(cause.map_or(Presence::Loading, presence_after))),
            Change::Put(object) => blocking_unless(!related.needs()[self.index].for_expressions, || {
                apply(Event::Put { kind: &self.kind, key: &object.key(), json: object.json() })
            }),
            Change::Gone(object) => apply(Event::Gone(&object.key())),
            Change::Listed => apply(Event::Listed),
        }
    }
}

/// What it means for a kind that its list fails.
pub fn presence_after(error: &Error) -> Presence {
    match error.class {
        Class::Forbidden => Presence::Forbidden,
        Class::NotFound => Presence::Missing,
        _ => Presence::Unreachable(error.to_string()),
    }
}
