//! From what the user has typed to a kind and an object.

use std::{convert::Infallible, str::FromStr};

use anyhow::{Result, bail};
use serde_json::Value;

use super::{Store, Target, World};
use crate::{
    api::{meta::Key, names},
    client::discovery,
    source::registry,
};

/// `[KIND/]NAME`.
#[derive(Clone)]
pub struct Named {
    pub kind: String,
    pub name: String,
}

impl FromStr for Named {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let (kind, name) = text.split_once('/').unwrap_or((registry::DEFAULT_TARGET, text));
        Ok(Self { kind: kind.to_owned(), name: name.to_owned() })
    }
}

fn is_meant(given: &str, crd: &Value) -> bool {
    let known = &crd["spec"]["names"];
    let short_names = known["shortNames"].as_array().into_iter().flatten();
    let aliases = short_names.chain([&known["plural"], &known["singular"], &known["kind"]]);
    let aliases: Vec<String> = aliases.filter_map(Value::as_str).map(str::to_owned).collect();
    names::is_meant(given, &aliases, crd["spec"]["group"].as_str().unwrap_or_default())
}

impl World {
    /// The name of the CRD that `given` means.
    pub async fn resolve(&self, given: &str) -> Result<String> {
        if let Some(built_in) = self.built_in.all().iter().find(|built_in| is_meant(given, &(built_in.stand_in)())) {
            return Ok(built_in.target.to_owned());
        }
        let mut meant = Vec::new();
        match &self.store {
            Store::Cluster(cluster) => meant = discovery::names_for(&cluster.client, given).await?,
            Store::Files(files) => {
                let mut known = files.crd_names();
                known.extend(self.default_targets());
                for name in &known {
                    if name == given || is_meant(given, &serde_json::from_str(&files.definition(name, None).text)?) {
                        meant.push(name.clone());
                    }
                }
                if meant.is_empty() {
                    bail!(
                        "the files have no policy for a CRD named {given}; they can show [{}]",
                        self.default_targets().join(", ")
                    );
                }
            }
        }
        if meant.iter().any(|name| name == given) {
            return Ok(given.to_owned());
        }
        // Of namesakes, such as the many kinds called Cluster, the one with a policy is meant.
        let mut with_policy = Vec::new();
        for name in meant.iter().filter(|_| meant.len() > 1) {
            with_policy.extend(self.policy(name).await?.map(|_| name.clone()));
        }
        match (meant.as_slice(), with_policy.as_slice()) {
            ([only], _) | (_, [only]) => Ok(only.clone()),
            ([], _) => bail!("the cluster has no CRD named {given}"),
            _ => bail!("{given} could be {}; give the whole name", meant.join(" or ")),
        }
    }

    /// The one object of that name.
    pub fn only<'a>(&self, target: &'a Target, name: &str) -> Result<(&'a Key, &'a str)> {
        let found: Vec<_> = target.objects.iter().filter(|(key, _)| key.name == name).collect();
        match found.as_slice() {
            [(key, json)] => Ok((key, json)),
            [] => match self.namespace.as_ref().filter(|_| target.view.shape.namespaced) {
                Some(namespace) => bail!("there is no {} {name} in the namespace {namespace}", target.kind()),
                None => bail!("there is no {} {name}", target.kind()),
            },
            several => {
                let namespaces: Vec<&str> = several.iter().map(|(key, _)| key.namespace.as_str()).collect();
                bail!("{name} is in the namespaces {}; choose one with -n", namespaces.join(", "))
            }
        }
    }
}
