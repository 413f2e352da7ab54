//! What a command has to read to compute a few clusters, so that it does not read the whole fleet.

use sha2::{Digest, Sha256};
use statline_core::{
    api,
    related::{Filter, Presence, Selection, Targets},
};

use crate::{
    fleet::{Fleet, Host, KindAndHost},
    kinds::{CLUSTER_DEPLOYMENTS, Kind},
    objects::{CLUSTER_NAME_LABEL, ClusterDeployment, Detail, RELEASE_LABEL},
    presences::Presences,
};

/// For more clusters, a call for each costs more than the whole lists do.
const MOST_CLUSTERS: usize = 10;
/// The same goes for several clusters that take more calls for one kind, as with many MultiClusterServices.
const MOST_CALLS: usize = 6;
pub const CLUSTER_LABEL: &str = "cluster.x-k8s.io/cluster-name";

pub fn select(fleet: &Fleet, origin: KindAndHost, targets: &Targets) -> Selection {
    let are_many = targets.objects.len() > MOST_CLUSTERS;
    if targets.resource != CLUSTER_DEPLOYMENTS || (are_many && !targets.are_named) {
        return Selection::All;
    }
    match narrow(fleet, origin, targets) {
        Selection::Only(filters) if are_many || (targets.objects.len() > 1 && filters.len() > MOST_CALLS) => {
            Selection::All
        }
        selection => selection,
    }
}

fn narrow(fleet: &Fleet, origin: KindAndHost, targets: &Targets) -> Selection {
    let mut deployments = Vec::new();
    for json in targets.objects.values() {
        deployments.extend(api::decode(json).ok().map(|cd| ClusterDeployment::trim(cd, Detail::Cell)));
    }
    let host = fleet.host(origin);
    if Kind::HOSTED.contains(&origin.kind) {
        // One that kcm has yet to see does not say which region it is for.
        deployments
            .retain(|cd| !cd.is_reported_on || fleet.host_of(cd).is_some_and(|its| its.location == host.location));
        if deployments.is_empty() {
            return Selection::Nothing;
        }
    }
    let names: Vec<&str> = deployments.iter().map(|cd| cd.key.name.as_str()).collect();
    match origin.kind {
        Kind::MultiClusterService => Selection::All,
        Kind::Region if deployments.iter().any(|cd| cd.region.is_some()) => Selection::All,
        Kind::ClusterDeployment | Kind::ClusterProfile | Kind::Region => Selection::Nothing,
        Kind::HelmRelease => Selection::Only(names.iter().map(|name| Filter::Name(name.to_string())).collect()),
        Kind::Cluster | Kind::SveltosCluster => Selection::Only(vec![with_label(RELEASE_LABEL, &names)]),
        Kind::ClusterSummary | Kind::ClusterConfiguration => {
            Selection::Only(vec![with_label(CLUSTER_NAME_LABEL, &names)])
        }
        Kind::MachinePool | Kind::MachineDeployment => machine_groups(fleet, host, &deployments),
        Kind::ServiceSet => service_sets(fleet, &deployments),
        Kind::Profile => profiles(fleet, &deployments),
    }
}

/// A Profile has the name of its ServiceSet.
fn profiles(fleet: &Fleet, deployments: &[ClusterDeployment]) -> Selection {
    if fleet.is_loading(&[Kind::ServiceSet, Kind::MultiClusterService]) {
        return Selection::NotYetKnown;
    }
    let mut filters = Vec::new();
    for cd in deployments {
        // The sets that are still to come are among them, so that a wait need not ask again.
        filters.push(Filter::Name(cd.key.name.to_string()));
        for mcs in fleet.selecting(&cd.key, &cd.labels) {
            filters.push(Filter::Name(service_set_name(&cd.key.name, &mcs.name)));
        }
        filters.extend(fleet.sets.of(&cd.key).iter().map(|(name, _)| Filter::Name(name.to_string())));
    }
    filters.sort();
    filters.dedup();
    Selection::Only(filters)
}

fn with_label(key: &str, values: &[&str]) -> Filter {
    // A name may be longer than a label's value. Then no object has it as one, and the server refuses to be asked.
    let values: Vec<&str> = values.iter().copied().filter(|value| value.len() <= 63).collect();
    Filter::Labels(format!("{key} in ({})", values.join(",")))
}

fn machine_groups(fleet: &Fleet, host: &Host, deployments: &[ClusterDeployment]) -> Selection {
    if *fleet.presence(host.need(Kind::Cluster)) == Presence::Loading {
        return Selection::NotYetKnown;
    }
    let mut clusters = Vec::new();
    for cd in deployments {
        clusters.push(cd.key.name.as_str());
        clusters.extend(host.clusters.of(&cd.key).iter().map(|(name, _)| name.as_str()));
    }
    // Cluster API puts the label on a moment after the object is made.
    Selection::Only(vec![with_label(CLUSTER_LABEL, &clusters), Filter::Labels(format!("!{CLUSTER_LABEL}"))])
}

/// A set has no label for its cluster, but kcm makes its name from the cluster's and the source's.
fn service_sets(fleet: &Fleet, deployments: &[ClusterDeployment]) -> Selection {
    match fleet.presence(Kind::MultiClusterService as usize) {
        Presence::Loading => return Selection::NotYetKnown,
        Presence::Listed | Presence::Missing => {}
        _ => return Selection::All,
    }
    let filter = |name: String, is_wanted: bool| if is_wanted { Filter::UsualName(name) } else { Filter::Name(name) };
    let mut filters = Vec::new();
    for cd in deployments {
        filters.push(filter(cd.key.name.to_string(), !cd.services.is_empty()));
        let selecting = fleet.selecting(&cd.key, &cd.labels);
        // One that no longer selects the cluster may still have a set there.
        for source in fleet.multi.keys() {
            let is_selected = selecting.iter().any(|mcs| mcs.name == *source);
            filters.push(filter(service_set_name(&cd.key.name, source), is_selected));
        }
    }
    Selection::Only(filters)
}

fn service_set_name(cluster: &str, source: &str) -> String {
    let hash = format!("{:x}", Sha256::digest(source));
    format!("{cluster}-{}", &hash[..8])
}
