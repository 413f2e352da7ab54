//! Stands in for kcm and Sveltos: makes each of the writes that carry a change to a service.

use crate::tests::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// The ClusterDeployment's own list.
    Own,
    Multi,
    SelfManagement,
}

/// The service `web`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spec {
    major: u8,
    pub(super) values: &'static str,
}

pub(super) const OLD: Spec = Spec { major: 1, values: "size: 1" };
pub(super) const NEW_TEMPLATE: Spec = Spec { major: 2, ..OLD };
pub(super) const NEW_VALUES: Spec = Spec { values: "size: 2", ..OLD };

/// The writes that carry a change, in the order in which the controllers make them.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Hop {
    Edit,
    SetSpec,
    SourceObserved,
    Profile,
    /// kcm copies the new template into its report, beside the old state.
    SetObserved,
    SummarySpec,
    Provisioning,
    ReportProvisioning,
    Configuration,
    Provisioned,
    ReportDeployed,
}
use Hop::*;

pub(super) const HOPS: [Hop; 11] = [
    Edit,
    SetSpec,
    SourceObserved,
    Profile,
    SetObserved,
    SummarySpec,
    Provisioning,
    ReportProvisioning,
    Configuration,
    Provisioned,
    ReportDeployed,
];

pub(super) struct Story {
    pub(super) scene: Scene,
    pub(super) source: Source,
    /// That of the MultiClusterService, and of its set.
    pub(super) name: &'static str,
    pub(super) generation: i64,
    pub(super) now: Timestamp,
}

impl Story {
    /// With `OLD` deployed.
    pub(super) fn new(scene: Scene, source: Source) -> Self {
        let mut story = Self { scene: healthy(scene), source, name: "m", generation: 2, now: now() };
        story.ship(OLD, ..);
        assert_eq!(story.verdict(), "Ready/Ready");
        story
    }

    /// Begins a change, and takes it through some of the hops. The rows are computed after each.
    pub(super) fn ship(&mut self, spec: Spec, hops: impl std::ops::RangeBounds<Hop>) {
        for hop in HOPS.into_iter().filter(|hop| hops.contains(hop)) {
            self.write(hop, spec);
            self.scene.settle_all(self.now);
            self.now += SignedDuration::from_secs(1);
        }
    }

    pub(super) fn write(&mut self, hop: Hop, spec: Spec) {
        self.generation += i64::from(hop == Edit);
        let (generation, version) = (self.generation, format!("{}.0.0", spec.major));
        let template = format!("web-{}-0-0", spec.major);
        let service = json!({"name": "web", "template": template, "values": spec.values});
        let profile = json!({"helmCharts": [
            {"releaseName": "web", "releaseNamespace": "default", "chartVersion": version, "values": spec.values},
        ]});
        match hop {
            Edit => self.source(
                json!({"metadata": {"generation": generation}, "spec": {"serviceSpec": {"services": [service]}}}),
            ),
            SourceObserved => self.source(json!({"status": {"observedGeneration": generation}})),
            SetSpec => {
                let released = json!({"name": "web", "template": template, "values": spec.values, "version": version});
                self.set(json!({"metadata": {"generation": generation}, "spec": {"services": [released]}}));
            }
            Profile => {
                let kind = if self.source == Source::SelfManagement { Kind::ClusterProfile } else { Kind::Profile };
                self.sveltos(kind, "ns", self.name, json!({"spec": profile}));
            }
            SetObserved => {
                let observed = |r#type| json!({"type": r#type, "status": "True", "observedGeneration": generation});
                self.set(json!({"status": {"conditions": (["ServiceSetProfile", "ServiceSetStatusesCollected"].map(observed))}}));
                self.report(json!({"name": "web", "template": template, "version": version}));
            }
            SummarySpec => self.summary(json!({"spec": {"clusterProfileSpec": profile}})),
            Provisioning => self.feature(json!({"status": "Provisioning", "consecutiveFailures": null})),
            Provisioned => {
                self.release(json!({}));
                self.feature(json!({"status": "Provisioned", "lastAppliedTime": self.now, "failureMessage": null}));
            }
            Configuration => {
                self.deployed(json!([{"releaseName": "web", "namespace": "default", "chartVersion": version}]))
            }
            ReportProvisioning => self.report(json!({"state": "Provisioning", "lastStateTransitionTime": self.now})),
            ReportDeployed => self.report(json!({"state": "Deployed", "lastStateTransitionTime": self.now})),
        }
    }

    pub(super) fn row_key(&self) -> (Kind, Key) {
        match self.source {
            Source::Own => (Kind::ClusterDeployment, Key::new("ns", "cd")),
            _ => (Kind::MultiClusterService, Key::new("", self.name)),
        }
    }

    pub(super) fn source(&mut self, mut patch: Value) {
        match self.source {
            Source::Own => {}
            Source::Multi => patch["spec"]["clusterSelector"] = json!({"matchLabels": {"env": "prod"}}),
            Source::SelfManagement => patch["spec"]["serviceSpec"]["provider"] = json!({"selfManagement": true}),
        }
        let (kind, key) = self.row_key();
        self.scene.patch(kind, &key.name, &patch);
    }

    pub(super) fn set(&mut self, mut patch: Value) {
        patch["spec"]["cluster"] = json!(if self.source == Source::SelfManagement { "" } else { "cd" });
        patch["spec"]["multiClusterService"] = json!(if self.source == Source::Own { "" } else { self.name });
        patch["spec"]["provider"] = json!({"name": "ksm-projectsveltos"});
        self.scene.patch(Kind::ServiceSet, self.name, &patch);
    }

    pub(super) fn report(&mut self, patch: Value) {
        let mut report = self.scene.get(Kind::ServiceSet, self.name).unwrap()["status"]["services"][0].clone();
        json_patch::merge(&mut report, &patch);
        self.set(json!({"status": {"services": [report]}}));
    }

    /// Sveltos's namespace and name for the cluster.
    fn cluster(&self) -> (&'static str, &'static str) {
        if self.source == Source::SelfManagement { ("mgmt", "mgmt") } else { ("ns", "cd") }
    }

    /// Patches one of Sveltos's objects, if its kind can be read.
    pub(super) fn sveltos(&mut self, kind: Kind, namespace: &str, name: &str, patch: Value) {
        if self.scene.store.presence(self.scene.need(kind)) != Presence::Listed {
            return;
        }
        let namespace = if is_namespaced(kind) { namespace } else { "" };
        let stored = self.scene.objects.get(&(kind as usize, Key::new(namespace, name)));
        let mut object = stored.cloned().unwrap_or(json!({"metadata": {"namespace": namespace, "name": name}}));
        json_patch::merge(&mut object, &patch);
        self.scene.apply(kind, object);
    }

    pub(super) fn summary_name(&self) -> String {
        format!("p--{}-capi-{}", self.name, self.cluster().1)
    }

    pub(super) fn summary(&mut self, mut patch: Value) {
        let (namespace, cluster) = self.cluster();
        let label = if self.source == Source::SelfManagement { "cluster-profile-name" } else { "profile-name" };
        patch["metadata"]["labels"] =
            json!({format!("projectsveltos.io/{label}"): self.name, "projectsveltos.io/cluster-name": cluster});
        self.sveltos(Kind::ClusterSummary, namespace, &self.summary_name(), patch);
    }

    pub(super) fn feature(&mut self, patch: Value) {
        let place = (Kind::ClusterSummary as usize, Key::new(self.cluster().0, &self.summary_name()));
        let mut feature =
            self.scene.objects.get(&place).map_or(Value::Null, |s| s["status"]["featureSummaries"][0].clone());
        json_patch::merge(&mut feature, &patch);
        feature["featureID"] = json!("Helm");
        self.summary(json!({"status": {"featureSummaries": [feature]}}));
    }

    pub(super) fn release(&mut self, mut release: Value) {
        release["releaseName"] = json!("web");
        self.summary(json!({"status": {"helmReleaseSummaries": [release]}}));
    }

    pub(super) fn deployed(&mut self, charts: Value) {
        let (namespace, cluster) = self.cluster();
        let (list, name) = match self.source {
            Source::SelfManagement => ("clusterProfileResources", "clusterProfileName"),
            _ => ("profileResources", "profileName"),
        };
        let status = json!({list: [{name: self.name, "Features": [{"charts": charts}]}]});
        self.sveltos(Kind::ClusterConfiguration, namespace, &format!("capi--{cluster}"), json!({"status": status}));
    }

    pub(super) fn fail(&mut self, failure: &str) {
        self.release(json!({"failureMessage": failure}));
        let message = format!("chart=web, releaseNamespace=default, releaseName=web: {failure}");
        self.fail_feature(&message);
        self.report(json!({"state": "Failed", "failureMessage": failure, "lastStateTransitionTime": self.now}));
    }

    pub(super) fn fail_feature(&mut self, message: &str) {
        let now = self.now;
        self.feature(
            json!({"status": "Failed", "consecutiveFailures": 1, "failureMessage": message, "lastAppliedTime": now}),
        );
    }

    pub(super) fn row(&mut self) -> Fields {
        self.scene.settle_all(self.now).remove(&self.row_key().1).unwrap()
    }

    pub(super) fn verdict(&mut self) -> String {
        verdict_in(&self.row())
    }

    pub(super) fn errors(&mut self) -> String {
        text(&self.row(), "errorSummary").to_owned()
    }

    pub(super) fn is_ready(&mut self) -> bool {
        self.row().get("readyGeneration") == Some(&json!(self.generation))
    }

    /// Whether the row is a fault that would end a wait.
    pub(super) fn ends_a_wait(&mut self) -> bool {
        let (kind, key) = self.row_key();
        self.verdict().starts_with("Degraded") && !self.scene.compute(kind, &key, self.now).predates_spec
    }

    pub(super) fn wait(&mut self, minutes: i64) {
        self.now += SignedDuration::from_mins(minutes);
    }
}
