//! The flags of the built-in sources.

use jiff::SignedDuration;

use crate::source::registry::Options;

/// The settings that decide what a cell says, so every command that computes one takes them.
#[derive(clap::Args, Clone, Default)]
pub struct Rules {
    /// How long a start, a change or a service may show no progress before that counts as a failure [default: 30m]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    provisioning_timeout: Option<SignedDuration>,
}

impl Rules {
    /// For a command, which has every built-in view. `installed` is the controller's timeout, where it can be read.
    pub fn options(&self, installed: Option<SignedDuration>) -> Options {
        let default = Options::default();
        let provisioning_timeout = self.provisioning_timeout.or(installed).unwrap_or(default.provisioning_timeout);
        Options { provisioning_timeout, full_messages: true, ..default }
    }
}

/// Which built-in views the controller runs.
#[derive(clap::Args)]
pub struct Views {
    #[command(flatten)]
    rules: Rules,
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
            k0rdent: self.k0rdent,
            multi_cluster_services: self.multi_cluster_services && !is_scoped,
            full_messages: false,
            ..self.rules.options(None)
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
