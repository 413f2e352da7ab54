//! Fills a related set from the cluster or from files, and says what is absent.

use anyhow::Result;
use statline_core::related::{Cluster, Filter, Need, Presence, Related, Selection, Targets};

use super::{Backend, Objects, Reader, cluster};
use crate::{
    cli::inspect::selectors::LabelFilter,
    cluster::{
        Class, Error,
        watch::load::{Load, Loader},
    },
};

impl Reader {
    /// Fills `related` for `targets`, which are in `namespace`. See [`Loader`] for `has_all_targets`.
    pub async fn load(
        &self,
        related: &dyn Related,
        targets: &Targets<'_>,
        namespace: Option<&str>,
        has_all_targets: bool,
    ) -> Result<Load> {
        let servers = match &self.backend {
            Backend::Cluster(servers) => servers,
            Backend::Files(files) => return files.load(self, related, targets).map(|()| Load::default()),
        };
        let load = Loader { servers, related, targets, namespace, has_all_targets }.load().await;
        for sentence in &load.unreadable {
            self.say(format!("warning: {sentence}"));
        }
        self.say_what_is_absent(related);
        Ok(load)
    }

    fn say_what_is_absent(&self, related: &dyn Related) {
        for (need, presence) in related.presences() {
            let consequence = need.consequence();
            match presence {
                Presence::Missing => self.say(format!("The cluster has no {need}, so {consequence}.")),
                Presence::Forbidden => self.say(format!("warning: you may not list {need}, so {consequence}.")),
                Presence::TooLarge(limit) => self.say(format!("warning: {need}: {limit}, so {consequence}.")),
                Presence::Unreachable(cause) if need.cluster == Cluster::Local => {
                    self.say(format!("warning: cannot list {need}, so what depends on them is Unknown: {cause}"));
                }
                // A region's rows name it.
                Presence::Unreachable(_) | Presence::Loading | Presence::Listed => {}
            }
        }
    }

    /// Reads objects that no related set keeps. There are none if they cannot be read.
    pub async fn look_up(&self, need: &Need, namespace: Option<&str>, filter: Option<Filter>) -> Objects {
        let servers = match &self.backend {
            Backend::Cluster(servers) => servers,
            Backend::Files(files) => return in_files(files.objects(&need.resource, namespace), filter),
        };
        let Some(server) = servers.of(&need.cluster) else { return Objects::new() };
        let read = async {
            let Some(served) = server.discovery.find(&need.resource, need.versions, servers.since).await? else {
                return Ok(Objects::new());
            };
            let selection = filter.map_or(Selection::All, |filter| Selection::Only(vec![filter]));
            cluster::list(server, &served.listing(namespace), &selection).await.map(|(objects, _)| objects)
        };
        read.await.unwrap_or_else(|error: Error| {
            if error.class != Class::NotFound {
                self.say(format!("warning: {need} are left out: {error}"));
            }
            Objects::new()
        })
    }
}

fn in_files(mut objects: Objects, filter: Option<Filter>) -> Objects {
    match filter {
        Some(Filter::Name(name) | Filter::UsualName(name)) => objects.retain(|key, _| key.name == name),
        Some(Filter::Labels(selector)) => {
            let labels = selector.parse::<LabelFilter>();
            objects.retain(|_, json| labels.as_ref().is_ok_and(|labels| labels.matches(json)));
        }
        None => {}
    }
    objects
}
