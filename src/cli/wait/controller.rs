//! Watches for signs of life from the installed controller, whose cells a wait may have to believe.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use k8s_openapi::{
    api::{
        authorization::v1::{SelfSubjectRulesReview, SelfSubjectRulesReviewSpec},
        coordination::v1::Lease,
    },
    apimachinery::pkg::apis::meta::v1::MicroTime,
};
use kube::{Api, Client, api::PostParams};
use statline_core::{api::meta::Key, gate::Liveness};

use crate::cluster::{self, Error};

const PERIOD: Duration = Duration::from_secs(1);
/// The chart grants everybody this path, with the Lease's namespace and name after it. A user can always ask for their
/// own rights, so that is how one with no other right finds the Lease.
const SIGNPOST: &str = "/statline.dev/lease/";

pub struct Leases {
    /// `None` until they have been looked for.
    renewals: Option<BTreeMap<Key, Renewal>>,
    polled: Option<Instant>,
}

/// The holder's clock need not agree with ours, so only a change of its time counts.
#[derive(Default)]
struct Renewal {
    time: Option<MicroTime>,
    changed: Option<Instant>,
}

/// Parses `NAMESPACE/NAME`.
pub fn lease(text: &str) -> Result<Key, &'static str> {
    match text.split_once('/') {
        Some((namespace, name)) if !namespace.is_empty() && !name.is_empty() => Ok(Key::new(namespace, name)),
        _ => Err("expected NAMESPACE/NAME, such as statline/statline"),
    }
}

impl Leases {
    /// With none `given`, they are those of every release of the chart.
    pub fn new(given: Option<Key>) -> Self {
        Self { renewals: given.map(|key| BTreeMap::from([(key, Renewal::default())])), polled: None }
    }

    /// Returns whether it has looked.
    pub async fn poll(&mut self, client: &Client) -> bool {
        if self.polled.is_some_and(|at| at.elapsed() < PERIOD) {
            return false;
        }
        self.polled = Some(Instant::now());
        if self.renewals.as_ref().is_none_or(BTreeMap::is_empty) {
            let found = find(client).await.unwrap_or_default();
            self.renewals = Some(found.into_iter().map(|key| (key, Renewal::default())).collect());
        }
        for (key, renewal) in self.renewals.iter_mut().flatten() {
            let api: Api<Lease> = Api::namespaced(client.clone(), &key.namespace);
            let Ok(lease) = cluster::timed(api.get(&key.name)).await else { continue };
            let Some(time) = lease.spec.and_then(|spec| spec.renew_time) else { continue };
            if renewal.time.replace(time.clone()).is_some_and(|before| before != time) {
                renewal.changed = Some(Instant::now());
            }
        }
        true
    }

    /// Nothing says which release keeps an object, so all of them must be alive.
    pub fn liveness(&self) -> Liveness {
        let oldest = self.renewals.iter().flatten().map(|(_, renewal)| renewal.changed).min();
        oldest.map_or(Liveness::NotFound, Liveness::Found)
    }
}

async fn find(client: &Client) -> Result<Vec<Key>, Error> {
    let spec = SelfSubjectRulesReviewSpec { namespace: Some(client.default_namespace().to_owned()) };
    let review = SelfSubjectRulesReview { spec, ..SelfSubjectRulesReview::default() };
    let answer = cluster::timed(Api::all(client.clone()).create(&PostParams::default(), &review)).await?;
    let rules = answer.status.map(|status| status.non_resource_rules).unwrap_or_default();
    let paths = rules.into_iter().flat_map(|rule| rule.non_resource_urls.unwrap_or_default());
    Ok(paths.filter_map(|path| lease(path.strip_prefix(SIGNPOST)?).ok()).collect())
}
