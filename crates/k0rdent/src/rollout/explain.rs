//! What `why` says about a MultiClusterService.

use std::cmp::Reverse;

use statline_core::source::explanation::Section;

use super::{
    fields::RolloutFields,
    tally::{ClustersByVersion, Tally},
};
use crate::{
    explain::{UNTRACED, unread_region},
    objects::MultiClusterService,
};

/// Of the clusters that differ from the rest. The causes in `-o json` have them all.
const NAMES_SHOWN: usize = 10;

pub fn sections(mcs: &MultiClusterService, tally: &Tally, fields: RolloutFields) -> Vec<Section> {
    if mcs.deleted.is_some() {
        return vec![Section::new("Clusters", format!("{} left", tally.remaining.len()), &[])];
    }
    let others = tally.total - tally.ready - tally.failed;
    let summary = format!("{} ready, {} failed, {others} not ready yet", fields.clusters_ratio, tally.failed);

    let columns = ["SERVICE", "WANTED", "DEPLOYED", "READY", "CLUSTERS"];
    let mut services = Section::new("Services", fields.services_ratio, &columns);
    for service in mcs.wanted() {
        let found = tally.versions.as_ref().and_then(|versions| versions.get(&service.id));
        for cells in version_rows(found.unwrap_or(&ClustersByVersion::new())) {
            services
                .rows
                .push([service.id.to_string(), service.template.to_string()].into_iter().chain(cells).collect());
        }
    }
    if tally.has_untraced {
        services.note = Some(UNTRACED.to_owned());
    }

    let mut sections = vec![Section::new("Clusters", summary, &[]), services];
    sections.extend(tally.unread_regions.iter().map(|name| unread_region(name)));
    sections
}

/// The most common first. The others, and any that are not ready, come with their clusters' names.
fn version_rows(versions: &ClustersByVersion) -> Vec<[String; 3]> {
    if versions.is_empty() {
        return vec![["-", "-", "0"].map(str::to_owned)];
    }
    let mut groups: Vec<_> = versions.iter().collect();
    groups.sort_by_key(|((is_ready, _), clusters)| Reverse((*is_ready, clusters.len())));
    let mut rows = Vec::new();
    for ((is_ready, running), clusters) in groups {
        let mut count = clusters.len().to_string();
        if !is_ready || !rows.is_empty() {
            count += &format!(": {}", clusters[..clusters.len().min(NAMES_SHOWN)].join(", "));
            if clusters.len() > NAMES_SHOWN {
                count += ", ...";
            }
        }
        let ready = if *is_ready { "yes" } else { "no" };
        rows.push([running.clone().unwrap_or("-".to_owned()), ready.to_owned(), count]);
    }
    rows
}
