//! The flags of the built-in sources.

use std::{collections::BTreeMap, path::PathBuf, str::FromStr};

use anyhow::{Result, ensure};
use jiff::SignedDuration;

use crate::built_in::{self, Options};

/// The settings that decide what a cell says, so every command that computes one takes them.
#[derive(clap::Args, Clone, Default)]
pub struct ViewFlags {
    /// How long a start, a change or a service may show no progress before that counts as a failure [default: 30m]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    provisioning_timeout: Option<SignedDuration>,

    /// Read the Cluster API and Sveltos objects of this k0rdent region with this kubeconfig. Repeat it for each
    #[arg(long = "region", value_name = "NAME=KUBECONFIG")]
    regions: Vec<RegionFlag>,
}

#[derive(Clone)]
pub struct RegionFlag {
    pub name: String,
    pub kubeconfig: PathBuf,
}

impl FromStr for RegionFlag {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('=') {
            Some((name, file)) if !name.is_empty() && !file.is_empty() => {
                Ok(Self { name: name.to_owned(), kubeconfig: file.into() })
            }
            _ => Err("expected a Region's name and a file, such as west=west.kubeconfig"),
        }
    }
}

impl ViewFlags {
    /// For a command, which has every built-in view. `installed` are the controller's settings, where they can be read.
    pub fn options(&self, installed: &BTreeMap<String, String>) -> Options {
        let default = Options::default();
        let timeout = self.provisioning_timeout.or(built_in::installed_timeout(installed));
        Options {
            provisioning_timeout: timeout.unwrap_or(default.provisioning_timeout),
            full_messages: true,
            regions: self.regions.iter().map(|region| region.name.clone()).collect(),
            ..default
        }
    }

    pub fn regions(&self) -> Result<&[RegionFlag]> {
        for (index, region) in self.regions.iter().enumerate() {
            let is_repeated = self.regions[..index].iter().any(|earlier| earlier.name == region.name);
            ensure!(!is_repeated, "--region names {} twice", region.name);
        }
        Ok(&self.regions)
    }
}

/// Which built-in views the controller runs.
#[derive(clap::Args)]
pub struct Views {
    #[command(flatten)]
    pub view_flags: ViewFlags,
    /// Show the built-in view of k0rdent's ClusterDeployments
    #[arg(long, value_name = "BOOL", default_value_t = true, action = clap::ArgAction::Set)]
    k0rdent: bool,
    /// Show the built-in view of k0rdent's MultiClusterServices too. An instance with a scope has none.
    #[arg(long, value_name = "BOOL", default_value_t = true, action = clap::ArgAction::Set)]
    multi_cluster_services: bool,
}

impl Views {
    pub fn options(&self, is_scoped: bool) -> Options {
        Options {
            enabled: self.k0rdent,
            multi_cluster_services: self.multi_cluster_services && !is_scoped,
            full_messages: false,
            ..self.view_flags.options(&BTreeMap::new())
        }
    }
}

pub fn duration(text: &str) -> Result<SignedDuration, &'static str> {
    let parsed = if text == "0" { Some(SignedDuration::ZERO) } else { text.parse::<SignedDuration>().ok() };
    let sensible = SignedDuration::ZERO..=SignedDuration::from_hours(24 * 365);
    parsed
        .filter(|duration| sensible.contains(duration))
        .ok_or("expected a duration such as 500ms, 2s or 1h30m, up to a year")
}
