//! Clusters, grouped by what is the matter with them.

use std::{cmp::Reverse, collections::BTreeMap};

use statline_core::{source::explanation::Cause, text};

use crate::reasons::Reason;

/// By reason and message.
#[derive(Debug, Default)]
pub struct Groups(BTreeMap<(Reason, String), Cause>);

impl Groups {
    pub fn add(&mut self, cluster: &str, reason: Reason, cause: &Cause) {
        // The same error names each cluster in turn.
        let message = text::replace_name(&cause.message, cluster, "<cluster>");
        let group = self.0.entry((reason, message.clone())).or_insert_with(|| Cause::new(message, cause.since));
        group.since = group.since.into_iter().chain(cause.since).min();
        group.objects.push(cluster.to_owned());
    }

    pub fn clusters(&self) -> usize {
        self.0.values().map(|cause| cause.objects.len()).sum()
    }

    /// The reason of the most common cause.
    pub fn reason(&self) -> Option<Reason> {
        Some(self.ranked().first()?.0)
    }

    /// From the most common down.
    pub fn causes(&self) -> Vec<Cause> {
        self.ranked().into_iter().map(|(_, cause)| cause.clone()).collect()
    }

    /// A region's outage and an override have alerts of their own, so they must not stand in front of another fault.
    fn ranked(&self) -> Vec<(Reason, &Cause)> {
        let mut groups: Vec<_> = self.0.iter().map(|((reason, _), cause)| (*reason, cause)).collect();
        groups.sort_by_key(|(reason, cause)| {
            (matches!(reason, Reason::RegionUnreachable | Reason::ServiceConflict), Reverse(cause.objects.len()))
        });
        groups
    }
}
