//! From what the user has typed to a kind and an object.

use std::{convert::Infallible, str::FromStr};

use anyhow::{Result, bail};
use serde_json::Value;
use statline_core::api::{meta::Key, names};

use super::{Backend, Reader, Target};
use crate::built_in;

/// `[KIND/]NAME`.
#[derive(Clone)]
pub struct Named {
    pub kind: String,
    pub name: String,
    /// There was no slash, so the name may have been meant as a kind.
    is_bare: bool,
}

impl FromStr for Named {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let (kind, name) = text.split_once('/').unwrap_or((built_in::DEFAULT_TARGET, text));
        Ok(Self { kind: kind.to_owned(), name: name.to_owned(), is_bare: !text.contains('/') })
    }
}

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
            Backend::Cluster(servers) => meant = servers.local.discovery.groups(servers.since).await?.names_for(given),
            Backend::Files(files) => {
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
        if meant.len() > 1 {
            for name in &meant {
                with_policy.extend(self.policy(name).await?.map(|_| name.clone()));
            }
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

    /// The target with the objects of that name. If there is none and the name is a kind's, the error says what to type.
    pub async fn named_target(&self, command: &str, named: &Named) -> Result<Target> {
        let target = self.target(&self.resolve(&named.kind).await?, Some(&named.name)).await;
        let is_found = target.as_ref().is_ok_and(|target| !target.objects.is_empty());
        let name = &named.name;
        if !is_found && named.is_bare && self.resolve(name).await.is_ok() {
            bail!("{name} is a kind: type `statline {command} {name}/` for all of them, or `{name}/NAME` for one");
        }
        target
    }

    /// The one object of that name.
    pub fn only<'a>(&self, target: &'a Target, name: &str) -> Result<(&'a Key, &'a str)> {
        let found: Vec<_> = target.objects.iter().filter(|(key, _)| key.name == name).collect();
        match found.as_slice() {
            [(key, json)] => Ok((key, json)),
            [] => match &self.namespace {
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
