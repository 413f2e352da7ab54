//! Finds what the sources want on one cluster, and follows each entry.

use statline_core::api::meta::Key;

use super::{
    desired::{DesiredService, Removal, Services},
    hops::{Delivery, Finding, State},
};
use crate::{
    fleet::{Fleet, Host},
    kinds::Kind,
    objects::{Action, ClusterDeployment, MANAGEMENT, MultiClusterService, Service, ServiceSet},
    presences::Presences,
};

/// A cluster that services go on.
#[derive(Clone, Copy)]
pub enum Site<'a> {
    Cluster(&'a ClusterDeployment),
    Management,
}

/// A ClusterDeployment or a MultiClusterService, with the services that it lists for one cluster.
struct ServiceSource<'a> {
    /// Empty for the ClusterDeployment.
    name: &'a str,
    services: &'a [Service],
    /// kcm has not acted on its latest spec yet.
    behind: bool,
    /// kcm does not update its sets while a MultiClusterService that it depends on is not ready.
    has_dependencies: bool,
}

impl<'a> ServiceSource<'a> {
    fn of_multi(mcs: &'a MultiClusterService) -> Self {
        let has_dependencies = !mcs.depends_on.is_empty();
        Self { name: &mcs.name, services: &mcs.services, behind: mcs.behind, has_dependencies }
    }

    /// Where no selector decides, what a set has is what is wanted.
    fn of_set(set: &'a ServiceSet) -> Self {
        Self { name: &set.source, services: &set.services, behind: false, has_dependencies: false }
    }
}

/// Counts what is wanted, where kcm counts only what ServiceSets have come to list. `fresh` stands in for the fleet's
/// copy of it.
pub fn judge<'a>(site: Site<'a>, fleet: &'a Fleet, fresh: Option<&'a MultiClusterService>) -> Services<'a> {
    let mut services = Services { deliveries: deliveries(site, fleet), ..Services::default() };
    let sources = match site {
        Site::Cluster(cd) => sources_of_a_cluster(cd, fleet, fresh, &mut services),
        Site::Management => {
            let all = fleet.multi.values().filter(|mcs| is_in_force(mcs, fresh)).chain(fresh);
            services.counted_by.extend(all.filter(|mcs| mcs.manages_self));
            services.counted_by.iter().map(|mcs| ServiceSource::of_multi(mcs)).collect()
        }
    };
    for source in &sources {
        for service in source.services.iter().filter(|service| service.action == Action::Install) {
            let finding = follow(service, source, &sources, &services.deliveries);
            services.entries.push(DesiredService { source: source.name, service, finding });
        }
    }
    services.entries.sort_by_key(|entry| (&entry.service.id, entry.source));
    services.removals = removals(&services, &sources);
    services
}

/// One that is terminating wants nothing.
fn is_in_force(mcs: &MultiClusterService, fresh: Option<&MultiClusterService>) -> bool {
    mcs.deleted.is_none() && fresh.is_none_or(|fresh| fresh.name != mcs.name)
}

fn deliveries<'a>(site: Site<'a>, fleet: &'a Fleet) -> Vec<Delivery<'a>> {
    let mut deliveries = Vec::new();
    match site {
        Site::Cluster(cd) => {
            let host = fleet.host_of(cd);
            for (name, set) in fleet.sets.of(&cd.key) {
                let profile = host.and_then(|host| host.profiles.get(&Key::new(&cd.key.namespace, name)));
                deliveries.push(Delivery { profile: profile.map(|p| &**p), ..trace(name, set, &cd.key, host, fleet) });
            }
        }
        Site::Management => {
            let (cluster, host) = (Key::new(MANAGEMENT, MANAGEMENT), Some(fleet.management()));
            for (name, set) in fleet.sets.namesakes("").flat_map(|(_, sets)| sets) {
                let profile = fleet.cluster_profiles.get(&Key::new("", name));
                deliveries.push(Delivery { profile: profile.map(|p| &**p), ..trace(name, set, &cluster, host, fleet) });
            }
        }
    }
    deliveries
}

/// Joins a set to the ClusterSummary and the ClusterConfiguration of Sveltos's `cluster`.
fn trace<'a>(name: &'a str, set: &'a ServiceSet, cluster: &Key, host: Option<&'a Host>, fleet: &Fleet) -> Delivery<'a> {
    let mut delivery = Delivery { name, set, is_traced: false, profile: None, summary: None, deployed: None };
    let Some(host) = host.filter(|host| fleet.has_in(host, Kind::ClusterSummary)) else { return delivery };
    delivery.summary = host.summaries.of(cluster).iter().map(|(_, summary)| summary).find(|found| found.set == name);
    delivery.is_traced = delivery.summary.is_some() || set.has_default_provider;
    if fleet.has_in(host, Kind::ClusterConfiguration) {
        let listed = host.configurations.of(cluster).iter().find_map(|(_, configuration)| configuration.of(name));
        delivery.deployed = Some(listed.unwrap_or_default());
    }
    delivery
}

/// It also notes in `services` which MultiClusterServices count the cluster.
fn sources_of_a_cluster<'a>(
    cd: &'a ClusterDeployment,
    fleet: &'a Fleet,
    fresh: Option<&'a MultiClusterService>,
    services: &mut Services<'a>,
) -> Vec<ServiceSource<'a>> {
    let mut sources =
        vec![ServiceSource { name: "", services: &cd.services, behind: cd.behind, has_dependencies: false }];
    let selecting = fleet.selecting(&cd.key, &cd.labels).into_iter().filter(|mcs| is_in_force(mcs, fresh));
    for mcs in selecting.chain(fresh.filter(|mcs| mcs.selector.matches(&cd.labels) == Some(true))) {
        sources.push(ServiceSource::of_multi(mcs));
        services.counted_by.push(mcs);
    }

    for set in services.deliveries.iter().map(|delivery| delivery.set) {
        if set.source.is_empty() || set.terminating {
            continue;
        }
        let known = fleet.multi.get(&set.source).filter(|mcs| is_in_force(mcs, fresh));
        let Some(mcs) = known.or(fresh.filter(|mcs| mcs.name == set.source)) else {
            if !fleet.has(Kind::MultiClusterService) {
                sources.push(ServiceSource::of_set(set));
            }
            continue;
        };
        match mcs.selector.matches(&cd.labels) {
            None => {
                sources.push(ServiceSource::of_set(set));
                services.counted_by.push(mcs);
            }
            Some(false) if mcs.keeps_on_mismatch => sources.push(ServiceSource::of_set(set)),
            Some(_) => {}
        }
    }
    sources
}

/// An entry is met by its own source's set, or by another's that deploys the very same.
fn follow<'a>(
    wanted: &Service,
    source: &ServiceSource,
    sources: &[ServiceSource],
    deliveries: &[Delivery<'a>],
) -> Finding<'a> {
    let live = || deliveries.iter().filter(|delivery| !delivery.set.terminating);
    let own = live().filter(|delivery| delivery.set.source == source.name);
    let own = own.filter_map(|delivery| delivery.follow(wanted, source.behind)).max_by_key(|finding| finding.state);
    let mut best = own.unwrap_or_else(|| Finding::new(State::Waiting, "no ServiceSet reports on it yet"));
    if best.state == State::Ready {
        return best;
    }

    let wanted_by = |name: &str| {
        let listed = sources.iter().filter(|source| source.name == name).flat_map(|source| source.services);
        listed.filter(|service| service.action == Action::Install).find(|service| service.id == wanted.id)
    };
    for other in live().filter(|delivery| delivery.set.source != source.name) {
        let Some(finding) = other.follow(wanted, source.behind) else { continue };
        let wants_the_same = wanted_by(&other.set.source).is_some_and(|theirs| theirs.is_same_as(wanted));
        let stands_in = best.state == State::Conflict && wants_the_same && finding.state != State::Conflict;
        if finding.state == State::Ready || stands_in {
            best = finding;
        }
    }
    if best.state != State::Conflict {
        return best;
    }

    let Some(holder) = deliveries.iter().find(|delivery| is_named_as_holder(delivery.name, &best.remark)) else {
        return best;
    };
    let name = match holder.set.source.as_str() {
        "" => "the ClusterDeployment".to_owned(),
        name => format!("MultiClusterService {name}"),
    };
    let remark = match wanted_by(&holder.set.source) {
        None => return Finding { state: State::Pending, remark: format!("{name} is giving it up").into(), ..best },
        Some(theirs) if theirs.has_template(&wanted.template) => format!("{name} holds it, with other values"),
        Some(theirs) => format!("{name} holds it, at {}", theirs.template),
    };
    Finding { remark: remark.into(), ..best }
}

/// A conflict's message names a ClusterSummary, whose own name has that of its set.
fn is_named_as_holder(set: &str, message: &str) -> bool {
    let Some((_, summary)) = message.split_once("ClusterSummary ") else { return false };
    let rest = summary.strip_prefix("p--").unwrap_or(summary).strip_prefix(set);
    rest.is_some_and(|rest| rest.starts_with("-capi-") || rest.starts_with("-sveltos-"))
}

fn removals<'a>(services: &Services<'a>, sources: &[ServiceSource<'a>]) -> Vec<Removal<'a>> {
    // A service that gives no namespace may be released in one of its own name.
    let is_for = |service: &Key, release: &Key| {
        service == release || (service.namespace == "default" && *release == Key::new(&service.name, &service.name))
    };
    let is_kept = |release: &Key| {
        let mut listed = sources.iter().flat_map(|source| source.services);
        listed.any(|service| service.action != Action::Uninstall && is_for(&service.id, release))
    };
    let mut removals = Vec::new();
    for delivery in &services.deliveries {
        let source = sources.iter().find(|source| source.name == delivery.set.source);
        let mut leftovers: Vec<&Key> = delivery.releases().filter(|release| !is_kept(release)).collect();
        if !delivery.is_traced && source.is_some_and(|source| source.has_dependencies) {
            let released = delivery.set.services.iter().filter(|service| service.action == Action::Install);
            leftovers.extend(released.map(|service| &service.id).filter(|id| !is_kept(id)));
        }
        leftovers.sort();
        leftovers.dedup();

        let failure = delivery.removal_failure(!leftovers.is_empty());
        // The set of a source that has left the cluster goes in its own time, and matters only if it cannot.
        let is_awaited = source.is_some() && !delivery.set.terminating && !leftovers.is_empty();
        if is_awaited || failure.is_some() {
            removals.push(Removal { delivery: *delivery, releases: leftovers, failure });
        }
    }
    removals
}
