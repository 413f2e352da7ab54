//! From what the user has typed to a kind and an object.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use serde_json::Value;
use statline_core::api::{meta::Key, names};

use super::{Backend, Reader, Target, cluster};
use crate::{
    built_in,
    cluster::{Listing, Pages},
};

/// Some objects of one kind.
pub struct Request {
    /// The name of its CRD.
    pub target: String,
    /// With none, all of them.
    pub names: BTreeSet<String>,
}

/// The short names of the workloads, which no file says.
const SHORT_NAMES: [(&str, &str); 5] = [
    ("deploy", "deployments.apps"),
    ("ds", "daemonsets.apps"),
    ("po", "pods"),
    ("pvc", "persistentvolumeclaims"),
    ("sts", "statefulsets.apps"),
];

fn is_meant(given: &str, crd: &Value) -> bool {
    let known = &crd["spec"]["names"];
    let short_names = known["shortNames"].as_array().into_iter().flatten();
    let aliases = short_names.chain([&known["plural"], &known["singular"], &known["kind"]]);
    let aliases: Vec<String> = aliases.filter_map(Value::as_str).map(str::to_owned).collect();
    names::is_meant(given, &aliases, crd["spec"]["group"].as_str().unwrap_or_default())
}

impl Reader {
    /// The name of the CRD that `given` means.
    pub async fn resolve(&self, given: &str) -> Result<String> {
        if let Some(target) = self.built_in_named(given) {
            return Ok(target.to_owned());
        }
        let mut meant = Vec::new();
        match &self.backend {
            Backend::Cluster(servers) => {
                let discovery = &servers.local.discovery;
                let (core, groups) = tokio::try_join!(discovery.core(servers.since), discovery.groups(servers.since))?;
                meant = [core.names_for(given), groups.names_for(given)].concat();
            }
            Backend::Files(files) => {
                let mut known = files.crd_names();
                known.extend(files.targets(&self.given));
                known.extend(files.kind_names());
                for name in &known {
                    if name == given
                        || SHORT_NAMES.contains(&(given, name))
                        || is_meant(given, &serde_json::from_str(&files.definition(name, None).text)?)
                    {
                        meant.push(name.clone());
                    }
                }
                if meant.is_empty() {
                    let shown = self.shown_targets().await?;
                    let shown = if shown.is_empty() { Vec::from_iter(files.kind_names()) } else { shown };
                    bail!("the files have no kind named {given}; they can show [{}]", shown.join(", "));
                }
            }
        }
        if meant.iter().any(|name| name == given) {
            return Ok(given.to_owned());
        }
        // Of namesakes, such as the many kinds called Cluster, the one with a policy is meant.
        let mut with_policy = Vec::new();
        if meant.len() > 1 {
            for name in &meant {
                with_policy.extend(self.policy(name).await?.map(|_| name.clone()));
            }
        }
        // Failing that, Kubernetes' own kind is, as to kubectl.
        if with_policy.is_empty() {
            with_policy.extend(meant.iter().find(|name| !names::is_custom(name)).cloned());
        }
        match (meant.as_slice(), with_policy.as_slice()) {
            ([only], _) | (_, [only]) => Ok(only.clone()),
            ([], _) => bail!("the cluster has no CRD named {given}"),
            _ => bail!("{given} could be {}; give the whole name", meant.join(" or ")),
        }
    }

    fn built_in_named(&self, given: &str) -> Option<&'static str> {
        let meant = self.known.all().iter().find(|built_in| is_meant(given, &(built_in.stand_in)()));
        meant.map(|built_in| built_in.target)
    }

    /// Takes `KIND/NAME...`, `KIND[,KIND] [NAME...]` and `KIND/`, as kubectl does, and the bare names of
    /// ClusterDeployments.
    pub async fn requests(&self, words: &[String]) -> Result<Vec<Request>> {
        let mut pairs = Vec::new();
        match words.split_first() {
            Some((kinds, names)) if words.iter().all(|word| !word.contains('/')) && self.is_a_kind(kinds).await? => {
                for kind in kinds.split(',') {
                    pairs.extend(names.iter().map(|name| (kind, name.as_str())));
                    pairs.extend(names.is_empty().then_some((kind, "")));
                }
            }
            _ => {
                for word in words {
                    let is_known = word.contains('/') || self.has_default_target().await?;
                    ensure!(is_known, "there is no kind named {word}; for an object, type KIND/{word}");
                    pairs.push(word.split_once('/').unwrap_or((built_in::DEFAULT_TARGET, word)));
                }
            }
        }
        let mut requests: Vec<Request> = Vec::new();
        for (kind, name) in pairs {
            let target = self.resolve(kind).await?;
            match requests.iter_mut().find(|request| request.target == target) {
                Some(request) if name.is_empty() || request.names.is_empty() => request.names.clear(),
                Some(request) => drop(request.names.insert(name.to_owned())),
                None => requests
                    .push(Request { target, names: (!name.is_empty()).then(|| name.to_owned()).into_iter().collect() }),
            }
        }
        Ok(requests)
    }

    /// A ClusterDeployment may be named as a kind is, such as `gateway`. It is then what the word means.
    async fn is_a_kind(&self, word: &str) -> Result<bool> {
        if word.contains(',') {
            return Ok(true);
        }
        if self.resolve(word).await.is_err() {
            return Ok(false);
        }
        let namespace = self.namespace.as_deref();
        Ok(!match &self.backend {
            Backend::Files(files) => {
                files.objects(built_in::DEFAULT_TARGET, namespace).keys().any(|key| key.name == word)
            }
            Backend::Cluster(servers) => {
                let Some(served) = cluster::find(servers, built_in::DEFAULT_TARGET).await? else { return Ok(true) };
                let listing = Listing { fields: Some(format!("metadata.name={word}")), ..served.listing(namespace) };
                Pages::new(&servers.local.client, &listing).has_any().await.unwrap_or(false)
            }
        })
    }

    /// The one object of that name.
    pub fn only<'a>(&self, target: &'a Target, name: &str) -> Result<(&'a Key, &'a str)> {
        let found: Vec<_> = target.objects.iter().filter(|(key, _)| key.name == name).collect();
        match found.as_slice() {
            [(key, json)] => Ok((key, json)),
            [] => match &target.query.namespace {
                Some(namespace) if target.view.shape.namespaced => {
                    bail!("there is no {} {name} in the namespace {namespace}", target.kind())
                }
                _ => bail!("there is no {} {name}", target.kind()),
            },
            several => {
                let namespaces: Vec<&str> = several.iter().map(|(key, _)| key.namespace.as_str()).collect();
                bail!("{name} is in the namespaces {}; choose one with -n", namespaces.join(", "))
            }
        }
    }
}
