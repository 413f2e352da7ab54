//! Follows one service from its source's spec to the cluster.
//!
//! ```text
//! source --kcm--> ServiceSet --kcm--> Profile --Sveltos--> ClusterSummary --Helm--> ClusterConfiguration
//! ```
//!
//! The first hop that lacks the wanted template or values is the finding. kcm's reports in the ServiceSet run ahead of
//! Sveltos and lag behind it, so they decide only where Sveltos's own objects are out of sight.

use std::borrow::Cow;

use statline_core::{api::meta::Key, source::status::Time};

use super::versions;
use crate::objects::{
    Chart, ClusterSummary, DRY_RUN, Deployed, Feature, Profile, ReleaseTrouble, Service, ServiceReport, ServiceSet,
    ServiceType, SyncMode, is_conflict,
};

/// One ServiceSet, with Sveltos's record of it.
#[derive(Clone, Copy, Debug)]
pub struct Delivery<'a> {
    pub name: &'a str,
    pub set: &'a ServiceSet,
    /// Whether Sveltos deploys it, and its ClusterSummaries can be read.
    pub is_traced: bool,
    pub profile: Option<&'a Profile>,
    pub summary: Option<&'a ClusterSummary>,
    /// `None` where ClusterConfigurations cannot be read.
    pub deployed: Option<&'a [Deployed]>,
}

/// Of several findings on one service, the one with the last state here counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// No ServiceSet has it, as when `dependsOn` holds it back.
    #[default]
    Waiting,
    /// Sveltos only reports what it would do.
    DryRun,
    /// Another profile holds its release.
    Conflict,
    /// Its ServiceSet has another template or other values.
    Outdated,
    /// Its ServiceSet has it as wanted, and a later hop does not.
    Pending,
    /// Sveltos has it, and will not deploy it until somebody changes something.
    Blocked,
    Provisioning,
    /// kcm calls it Deployed, and has not seen this version on the cluster.
    Unconfirmed,
    /// It is deployed, and fails kcm's health checks.
    Unhealthy,
    Failed,
    Ready,
}

/// How one entry for a service stands.
#[derive(Clone, Debug, Default)]
pub struct Finding<'a> {
    pub state: State,
    /// What there is to say about the state.
    pub remark: Cow<'a, str>,
    /// When it came to this state, if an object says.
    pub since: Option<Time>,
    /// The failure is of a template or values that are no longer wanted.
    pub is_of_an_earlier_spec: bool,
    /// A failure of its source's that names no service.
    pub source_failure: Option<&'a str>,
    pub set: Option<&'a ServiceSet>,
    pub report: Option<&'a ServiceReport>,
    /// The version of the chart that Sveltos lists as deployed.
    pub deployed: Option<&'a str>,
    /// It goes by Sveltos's own objects.
    pub is_traced: bool,
}

impl<'a> Finding<'a> {
    pub fn new(state: State, remark: impl Into<Cow<'a, str>>) -> Self {
        Self { state, remark: remark.into(), ..Self::default() }
    }

    fn since(self, since: Option<Time>) -> Self {
        Self { since, ..self }
    }

    pub fn is_trouble(&self) -> bool {
        matches!(self.state, State::Failed | State::Unhealthy)
    }

    /// kcm has yet to put the entry in a ServiceSet.
    pub fn is_unreleased(&self) -> bool {
        matches!(self.state, State::Waiting | State::Outdated)
    }

    /// What is known of what runs on the cluster.
    pub fn running(&self) -> Option<String> {
        if let Some(version) = self.deployed {
            return Some(version.to_owned());
        }
        let report = self.report?;
        let is_confirmed = self.set?.checks_health || self.state == State::Unconfirmed;
        // A report names the template that kcm is working on, which is on the cluster only once it is Deployed.
        let has_arrived = self.state == State::Ready || (self.state == State::Outdated && report.state == "Deployed");
        if has_arrived {
            Some(report.template.to_string())
        } else if is_confirmed && !report.version.is_empty() {
            Some(format!("last confirmed {}", report.version))
        } else if self.is_traced
            && matches!(self.state, State::Conflict | State::Blocked | State::Provisioning | State::Failed)
        {
            // Sveltos lists no release that its last try failed on or did not reach, although Helm may have it.
            Some("unknown".to_owned())
        } else {
            None
        }
    }
}

impl<'a> Delivery<'a> {
    /// `None` if the set knows nothing of the service. `is_new` says that kcm has yet to act on the entry's source.
    pub fn follow(&self, wanted: &Service, is_new: bool) -> Option<Finding<'a>> {
        let (released, report) = (self.set.released(&wanted.id), self.set.report(&wanted.id));
        let finding = match released {
            Some(released) if released.is_same_as(wanted) => self.follow_released(released, wanted, report),
            Some(released) => {
                // kcm may hold a service at a step of a template chain, and then a failure there is all that shows.
                let held = self.follow_released(released, wanted, report);
                if held.is_trouble() && !is_new {
                    Finding { is_of_an_earlier_spec: true, ..held }
                } else {
                    Finding::new(State::Outdated, outdated(released, wanted))
                }
            }
            None if self.is_traced || self.set.behind || self.set.services.iter().any(|s| s.id == wanted.id) => {
                return None;
            }
            None => self.by_report(wanted, report?),
        };
        let chart = self.summary.and_then(|summary| summary.spec.chart(&wanted.id));
        let deployed = self.deployed_version(chart.map_or(&wanted.id, |chart| &chart.id));
        Some(Finding { set: Some(self.set), report, deployed, is_traced: self.is_traced, ..finding })
    }

    fn deployed_version(&self, release: &Key) -> Option<&'a str> {
        Some(&self.deployed?.iter().find(|deployed| deployed.id == *release)?.version)
    }

    fn follow_released(&self, released: &Service, wanted: &Service, report: Option<&'a ServiceReport>) -> Finding<'a> {
        if let Some(failure) = &self.set.profile_failure
            && self.set.behind
            && !self.set.profile_behind
        {
            let remark = format!("k0rdent cannot write its Profile: {}", failure.message());
            return Finding::new(State::Pending, remark).since(failure.since);
        }
        if self.is_traced {
            return self.by_sveltos(released, wanted, report);
        }
        match report {
            None => Finding::new(State::Pending, "no ServiceSet reports on it yet"),
            Some(_) if self.set.behind => not_passed_on(),
            Some(report) => self.by_report(released, report),
        }
    }

    fn by_report(&self, service: &Service, report: &'a ServiceReport) -> Finding<'a> {
        let trouble = report.trouble.as_deref();
        let remark = || trouble.map_or(format!("it is {}", report.state).into(), |t| Cow::from(t.message.as_str()));
        // With no health rules, a report from v1.12 names no version.
        let is_unconfirmed = report.r#type == ServiceType::Helm
            && self.set.released(&service.id).is_some_and(|released| {
                released.version != report.version && !released.version.is_empty() && !report.version.is_empty()
            });
        let finding = match report.state.as_str() {
            "Deployed" if !service.has_template(&report.template) => {
                let remark = format!("{} is deployed, and {} is wanted", report.template, service.template);
                return Finding::new(State::Outdated, remark);
            }
            "Deployed" if is_unconfirmed => {
                let remark = format!("version {} was last confirmed, and {} is not", report.version, service.template);
                return Finding::new(State::Unconfirmed, remark);
            }
            "Deployed" => Finding::new(State::Ready, ""),
            "Failed" if remark().contains(DRY_RUN) => dry_run(),
            "Failed" if is_conflict(&remark()) => Finding::new(State::Conflict, remark()),
            "Failed" => {
                let is_of_an_earlier_spec = !service.has_template(&report.template);
                Finding { is_of_an_earlier_spec, ..Finding::new(State::Failed, remark()) }
            }
            _ if trouble.is_some_and(|trouble| trouble.is_unhealthy) => Finding::new(State::Unhealthy, remark()),
            _ => Finding::new(State::Provisioning, remark()),
        };
        finding.since(trouble.and_then(|trouble| trouble.since).or(report.since))
    }

    fn by_sveltos(&self, released: &Service, wanted: &Service, report: Option<&'a ServiceReport>) -> Finding<'a> {
        // kcm reorders a set's services, which moves its generation. A report that names the template shows as well
        // that the Profile has it.
        if self.set.profile_behind && report.is_none_or(|report| !released.has_template(&report.template)) {
            return not_passed_on();
        }
        let Some(summary) = self.summary.filter(|summary| !summary.status.terminating) else {
            return Finding::new(State::Pending, "Sveltos has no ClusterSummary for it yet");
        };
        let r#type = report.map_or(ServiceType::Helm, |report| report.r#type);
        let finding = match summary.spec.chart(&released.id) {
            _ if summary.spec.mode == SyncMode::DryRun => dry_run(),
            Some(chart) if self.is_current(chart, released, wanted) => self.by_chart(chart, summary),
            None if r#type != ServiceType::Helm => self.by_feature(summary, r#type),
            _ if self.set.profile_behind => not_passed_on(),
            _ => self.not_taken_up(),
        };

        // Sveltos knows that a chart was applied. Only kcm knows whether its Pods are healthy.
        let unready = report.filter(|report| report.state != "Deployed");
        match (finding.state, unready.and_then(|report| report.trouble.as_deref())) {
            (State::Ready, Some(trouble)) if trouble.is_unhealthy => {
                Finding::new(State::Unhealthy, trouble.message.as_str()).since(trouble.since)
            }
            (State::Provisioning, _) => finding.since(unready.and_then(|report| report.since)),
            _ => finding,
        }
    }

    fn not_taken_up(&self) -> Finding<'a> {
        let spec = self.profile.or(self.summary.map(|summary| &*summary.spec));
        if spec.is_some_and(|spec| spec.mode == SyncMode::OneTime) {
            let remark =
                "its syncMode is OneTime, so Sveltos takes no edit to a cluster that it has served; set Continuous";
            return Finding::new(State::Blocked, remark);
        }
        Finding::new(State::Pending, "Sveltos has not taken up the latest template and values")
    }

    /// Whether the ClusterSummary's chart is what kcm has released.
    fn is_current(&self, chart: &Chart, released: &Service, wanted: &Service) -> bool {
        if chart.uninstall || chart.values != released.values {
            return false;
        }
        match self.profile {
            Some(profile) => profile.chart(&released.id) == Some(chart),
            None => !versions::is_of_another_template(&chart.version, released, wanted),
        }
    }

    fn by_chart(&self, chart: &Chart, summary: &'a ClusterSummary) -> Finding<'a> {
        let deployed = self.deployed_version(&chart.id);
        let is_listed = deployed.is_some_and(|deployed| versions::satisfies(deployed, &chart.version));
        let is_deployed = is_listed || self.deployed.is_none();
        let feature = summary.status.feature(ServiceType::Helm);
        let is_uninstall_failing = self.removal_failure(false).is_some();
        if summary.status.is_blocked {
            // The charts that have no template are not the cause.
            let is_suspect = chart.may_have_templates || summary.spec.charts.iter().all(|one| !one.may_have_templates);
            if is_suspect {
                return unrendered();
            } else if !is_deployed || *feature != Feature::Provisioned {
                return Finding::new(State::Pending, "Sveltos has stopped at another service of the same source");
            }
        }
        let finding = match (summary.status.trouble(&chart.id), feature) {
            (Some(ReleaseTrouble::Conflict(message)), _) => Finding::new(State::Conflict, message.as_str()),
            (_, Feature::Provisioned) if is_deployed => Finding::new(State::Ready, ""),
            (_, Feature::Provisioned) => {
                let deployed = deployed.map_or("nothing".to_owned(), |version| format!("version {version}"));
                return Finding::new(State::Pending, format!("Sveltos lists {deployed} as deployed for it"));
            }
            (Some(ReleaseTrouble::Failure(message)), Feature::AtWork) => {
                Finding::new(State::Provisioning, format!("Sveltos is at work on it, after this failure: {message}"))
            }
            (Some(ReleaseTrouble::Failure(message)), _) => Finding::new(State::Failed, message.as_str()),
            (None, Feature::AtWork) => Finding::new(State::Provisioning, "Sveltos is deploying it"),
            // On each try Sveltos lists anew the releases that it has got through.
            (None, Feature::ReleaseFailed(_)) if summary.status.has_troubles() && is_deployed => {
                Finding::new(State::Ready, "")
            }
            (None, Feature::ReleaseFailed(_)) if summary.status.has_troubles() => {
                Finding::new(State::Provisioning, "Sveltos has stopped at another service of the same source")
            }
            (None, Feature::ReleaseFailed(_)) if is_listed => {
                Finding::new(State::Provisioning, "Sveltos has yet to clear an earlier failure")
            }
            // Sveltos uninstalls last, and lists nothing anew until that is done.
            (None, Feature::Failed(_)) if is_uninstall_failing && is_deployed => Finding::new(State::Ready, ""),
            (None, Feature::Failed(_)) if is_uninstall_failing => {
                Finding::new(State::Provisioning, "Sveltos cannot confirm it until an uninstall succeeds")
            }
            (None, Feature::ReleaseFailed(message) | Feature::Failed(message)) => match self.only_suspect(summary) {
                Some(suspect) if suspect.id == chart.id => Finding::new(State::Failed, message.as_str()),
                Some(_) => Finding::new(State::Ready, ""),
                None => {
                    let remark = "Sveltos fails on its source, and does not say on which service";
                    Finding { source_failure: Some(message), ..Finding::new(State::Blocked, remark) }
                }
            },
        };
        finding.since(summary.applied)
    }

    /// The release that has a failure that names none: the only one, or the only one that Sveltos does not list.
    fn only_suspect(&self, summary: &'a ClusterSummary) -> Option<&'a Chart> {
        let mut suspects: Vec<&Chart> = summary.spec.charts.iter().filter(|chart| !chart.uninstall).collect();
        if suspects.len() > 1 {
            let is_listed = |chart: &Chart| {
                self.deployed_version(&chart.id).is_some_and(|deployed| versions::satisfies(deployed, &chart.version))
            };
            suspects.retain(|chart| !is_listed(chart));
        }
        if let [only] = suspects[..] { Some(only) } else { None }
    }

    /// Why Sveltos cannot apply the set's `policyRefs`. kcm delivers a cluster's cloud credentials that way too.
    pub fn resources_failure(&self) -> Option<&'a str> {
        let summary = self.summary.filter(|summary| summary.spec.has_policy_refs && !summary.status.terminating)?;
        match summary.status.feature(ServiceType::Resource) {
            Feature::Failed(message) | Feature::ReleaseFailed(message) => Some(message),
            Feature::AtWork | Feature::Provisioned => None,
        }
    }

    pub fn is_dry_run(&self) -> bool {
        self.summary.is_some_and(|summary| summary.spec.mode == SyncMode::DryRun)
    }

    /// Kustomize and Resource services have no record of their own, so those of one type share one status.
    fn by_feature(&self, summary: &'a ClusterSummary, r#type: ServiceType) -> Finding<'a> {
        if self.set.profile_behind {
            return not_passed_on();
        }
        if self.profile.is_some_and(|profile| profile.others != summary.spec.others) {
            return self.not_taken_up();
        }
        let finding = match summary.status.feature(r#type) {
            _ if summary.status.is_blocked && summary.spec.charts.is_empty() => unrendered(),
            Feature::AtWork => Finding::new(State::Provisioning, "Sveltos is deploying it"),
            Feature::Provisioned => Finding::new(State::Ready, ""),
            Feature::ReleaseFailed(message) | Feature::Failed(message) => Finding::new(State::Failed, message.as_str()),
        };
        finding.since(summary.applied)
    }

    /// The releases that Sveltos means to install for this set, or lists as deployed. One may come twice.
    pub fn releases(&self) -> impl Iterator<Item = &'a Key> + use<'a> {
        let charts = self.summary.into_iter().flat_map(|summary| &summary.spec.charts);
        let installed = charts.filter(|chart| !chart.uninstall).map(|chart| &chart.id);
        let deployed = self.summary.and(self.deployed).into_iter().flatten().map(|deployed| &deployed.id);
        installed.chain(deployed)
    }

    /// Why Sveltos cannot uninstall something. `has_leftovers` says that it has a release that nobody wants.
    pub fn removal_failure(&self, has_leftovers: bool) -> Option<&'a str> {
        let summary = self.summary?;
        let feature = summary.status.feature(ServiceType::Helm);
        for chart in summary.spec.charts.iter().filter(|chart| chart.uninstall) {
            if let (Some(ReleaseTrouble::Failure(message)), Feature::ReleaseFailed(_)) =
                (summary.status.trouble(&chart.id), feature)
            {
                return Some(message);
            }
        }
        let Feature::Failed(message) = feature else { return None };
        // Helm also uninstalls a release whose atomic install has failed.
        let says_so = message.contains("delete release")
            || (message.contains("uninstall") && !message.contains("uninstalled due to"));
        let must_be = summary.status.terminating || (has_leftovers && summary.spec.charts.is_empty());
        if says_so || must_be { Some(message) } else { None }
    }
}

fn outdated(released: &Service, wanted: &Service) -> String {
    if wanted.has_template(&released.template) {
        "its ServiceSet still has other values".to_owned()
    } else {
        format!("its ServiceSet still has {}, and {} is wanted", released.template, wanted.template)
    }
}

fn not_passed_on() -> Finding<'static> {
    Finding::new(State::Pending, "k0rdent has not acted on the latest spec of its ServiceSet")
}

fn dry_run() -> Finding<'static> {
    Finding::new(State::DryRun, "its syncMode is DryRun, so Sveltos changes nothing")
}

fn unrendered() -> Finding<'static> {
    let remark = "Sveltos keeps trying and deploys nothing, as when a {{ template }} in the values cannot be rendered; \
                  only the log of Sveltos's addon-controller has the error";
    Finding::new(State::Blocked, remark)
}
