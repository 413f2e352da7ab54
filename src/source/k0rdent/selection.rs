//! What a command has to read to compute a few clusters, so that it does not read the whole fleet.

use sha2::{Digest, Sha256};

use super::{
    CLUSTER_DEPLOYMENTS,
    fleet::Fleet,
    kinds::Kind,
    objects::{ClusterDeployment, Detail},
};
use crate::{
    api,
    related::{Filter, Presence, Selection, Targets},
};

/// For more clusters, a call for each costs more than the whole lists do.
const MOST_CLUSTERS: usize = 10;
const RELEASE_LABEL: &str = "helm.toolkit.fluxcd.io/name";
const CLUSTER_LABEL: &str = "cluster.x-k8s.io/cluster-name";

pub fn select(fleet: &Fleet, kind: Kind, targets: &Targets) -> Selection {
    if targets.resource != CLUSTER_DEPLOYMENTS || targets.objects.len() > MOST_CLUSTERS {
        return Selection::All;
    }
    let mut deployments = Vec::new();
    for json in targets.objects.values() {
        deployments.extend(api::decode(json).ok().map(|cd| ClusterDeployment::trim(cd, Detail::Cell)));
    }
    let names: Vec<&str> = targets.objects.keys().map(|key| key.name.as_str()).collect();
    match kind {
        Kind::MultiClusterService => Selection::All,
        Kind::ClusterDeployment => Selection::Nothing,
        Kind::HelmRelease => Selection::Only(names.iter().map(|name| Filter::Name(name.to_string())).collect()),
        Kind::Cluster | Kind::SveltosCluster => Selection::Only(vec![with_label(RELEASE_LABEL, &names)]),
        Kind::MachinePool | Kind::MachineDeployment => machine_groups(fleet, &deployments),
        Kind::ServiceSet => service_sets(fleet, &deployments),
    }
}

fn with_label(key: &str, values: &[&str]) -> Filter {
    // A name may be longer than a label's value. Then no object has it as one, and the server refuses to be asked.
    let values: Vec<&str> = values.iter().copied().filter(|value| value.len() <= 63).collect();
    Filter::Labels(format!("{key} in ({})", values.join(",")))
}

fn machine_groups(fleet: &Fleet, deployments: &[ClusterDeployment]) -> Selection {
    if fleet.is_loading(&[Kind::Cluster]) {
        return Selection::NotYetKnown;
    }
    let mut clusters = Vec::new();
    for cd in deployments {
        clusters.push(cd.key.name.as_str());
        clusters.extend(fleet.clusters.of(&cd.key).iter().map(|(name, _)| name.as_str()));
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
