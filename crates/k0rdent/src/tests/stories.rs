//! The life of a cluster of each shape, step by step as the controllers write it.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Standalone,
    /// k0smotron runs the control plane, and reports no rollout of it.
    Hosted,
    /// A managed control plane and a MachinePool, which the Cluster's conditions leave out.
    Pool,
    /// Only the ClusterDeployment, its HelmRelease and its ServiceSets are here.
    Regional,
    /// A standalone cluster in a region that has a kubeconfig.
    InReadRegion,
}

struct Life {
    shape: Shape,
    scene: Scene,
    now: Timestamp,
    generation: i64,
    story: &'static str,
}

impl Life {
    /// Merges a patch and conditions. A condition's time moves only when its status does.
    fn write(&mut self, kind: Kind, specs: &str, patch: &str) {
        let is_machinery = matches!(kind, Kind::Cluster | Kind::MachinePool);
        if is_machinery && self.shape == Shape::Regional {
            return;
        }
        let object = self.scene.get(kind, "cd").cloned();
        let mut all =
            object.as_ref().and_then(|object| object["status"]["conditions"].as_array().cloned()).unwrap_or_default();
        for mut new in conditions(specs).as_array().unwrap().clone() {
            let kept = all.iter().find(|old| old["type"] == new["type"] && old["status"] == new["status"]);
            new["lastTransitionTime"] = kept.map_or(json!(self.now), |old| old["lastTransitionTime"].clone());
            new["message"] = new["reason"].clone();
            all.retain(|old| old["type"] != new["type"]);
            all.push(new);
        }
        let mut patch = yaml(&format!("{{{patch}}}"));
        patch["status"]["conditions"] = json!(all);
        if object.is_none() {
            patch["metadata"]["creationTimestamp"] = json!(self.now);
            patch["metadata"]["labels"] = json!({"helm.toolkit.fluxcd.io/name": "cd"});
        }
        self.scene.patch(kind, "cd", &patch);
    }

    fn summary(&mut self, spec: &str) {
        self.write(Kind::ClusterDeployment, &format!("CAPIClusterSummary={spec}"), "");
    }

    /// Conditions that only Machines of a MachineDeployment give rise to.
    fn machinery(&mut self, specs: &str) {
        if self.shape != Shape::Pool {
            self.write(Kind::Cluster, specs, "");
        }
    }

    fn workers(&mut self, ready: i32, existing: i32, desired: i32) {
        if self.shape == Shape::Pool {
            let status = format!(
                "readyReplicas: {existing}, replicas: {existing}, deprecated: {{v1beta1: {{readyReplicas: {ready}}}}}"
            );
            self.write(
                Kind::MachinePool,
                "",
                &format!("spec: {{clusterName: cd, replicas: {desired}}}, status: {{{status}}}"),
            );
        } else {
            let workers = format!("readyReplicas: {ready}, replicas: {existing}, desiredReplicas: {desired}");
            self.write(Kind::Cluster, "", &format!("status: {{workers: {{{workers}}}}}"));
        }
    }

    fn service(&mut self, template: &str, state: &str) {
        let service = format!("name: web, template: {template}");
        let report = format!("{service}, state: {state}, lastStateTransitionTime: '{}'", self.now);
        let set = format!(
            "spec: {{cluster: cd, services: [{{{service}}}]}}, status: {{provider: {{ready: true}}, services: [{{{report}}}]}}"
        );
        self.write(Kind::ServiceSet, "", &set);
    }

    fn word(&mut self) -> Fields {
        self.scene.settle(Kind::ClusterDeployment, &Key::new("ns", "cd"), self.now)
    }

    /// Checks the word, and lets `seconds` pass.
    #[track_caller]
    fn is(&mut self, word: &str, seconds: i64) {
        let fields = self.word();
        assert_eq!(text(&fields, "shortStatus"), word, "{:?}, {}: {fields:?}", self.shape, self.story);
        assert_eq!(fields.get("readyGeneration"), (word == "Ready").then_some(&json!(self.generation)));
        self.now += SignedDuration::from_secs(seconds);
    }

    /// As [`Life::is`], for a step that is not the last. If nothing followed, it would have to end in `frozen`.
    #[track_caller]
    fn works(&mut self, word: &str, frozen: &str, seconds: i64) {
        self.is(word, seconds);
        let mut copy = self.scene.copy();
        for minutes in [45, 46, 90, 600] {
            let at = self.now + SignedDuration::from_mins(minutes);
            let fields = copy.settle(Kind::ClusterDeployment, &Key::new("ns", "cd"), at);
            let is_right = frozen.contains(text(&fields, "shortStatus")) && !text(&fields, "errorSummary").is_empty();
            assert!(is_right, "{:?}, {}, frozen for {minutes}m: {fields:?}", self.shape, self.story);
        }
    }

    fn helm(&mut self, spec: &str, observed: i64) {
        self.write(Kind::HelmRelease, &format!("Ready={spec}"), &format!("status: {{observedGeneration: {observed}}}"));
        self.write(Kind::ClusterDeployment, &format!("HelmReleaseReady={spec}"), "");
    }

    fn start(shape: Shape) -> Self {
        let scene = if shape == Shape::InReadRegion { Scene::in_region("west") } else { Scene::empty() };
        let mut life = Self { shape, scene, now: now(), generation: 1, story: "start" };
        let spec = "serviceSpec: {services: [{name: web, template: web-1}]}";
        life.write(Kind::ClusterDeployment, "", &format!("metadata: {{generation: 1}}, spec: {{{spec}}}"));
        life.works("Pending", "Failed", 1);
        let region = if shape == Shape::Regional { "eu" } else { "''" };
        let status = format!("status: {{observedGeneration: 1, region: {region}}}");
        life.write(Kind::ClusterDeployment, "TemplateReady=True CredentialReady=True", &status);
        life.works("Provisioning", "Failed", 1);
        life.write(Kind::HelmRelease, "", "metadata: {generation: 1}");
        life.helm("Unknown/Progressing", -1);
        life.works("Provisioning", "Failed", 2);

        let control_plane = match shape {
            Shape::Hosted => "K0smotronControlPlane",
            Shape::Pool => "AzureASOManagedControlPlane",
            _ => "K0sControlPlane",
        };
        let down = "Available=False/NotAvailable ControlPlaneInitialized=False RemoteConnectionProbe=False/ProbeFailed";
        life.write(Kind::Cluster, down, &format!("spec: {{controlPlaneRef: {{kind: {control_plane}}}}}"));
        life.workers(0, 0, 2);
        life.machinery("ScalingUp=True RollingOut=False ScalingDown=False");
        life.helm("True/InstallSucceeded", 1);
        life.works("Provisioning", "Failed", 10);
        life.summary("False/IssuesReported");
        life.works("Provisioning", "Failed", 600);
        life.write(Kind::Cluster, "ControlPlaneInitialized=True RemoteConnectionProbe=True", "");
        life.workers(1, 2, 2);
        life.machinery("ScalingUp=False");
        life.works("Provisioning", "Failed", 300);
        life.workers(2, 2, 2);
        life.write(Kind::Cluster, "Available=True", "");
        life.works("Provisioning", "Failed Degraded", 10);
        life.summary("True/InfoReported");
        life.works("Deploying", "Degraded", 5);
        life.service("web-1", "Provisioning");
        life.works("Deploying", "Degraded", 30);
        life.service("web-1", "Deployed");
        life.is("Ready", 60);
        life
    }

    /// The user's edit, up to the moment at which Helm applies it.
    fn edit(&mut self, story: &'static str) {
        self.story = story;
        self.generation += 1;
        let generation = self.generation;
        self.write(Kind::ClusterDeployment, "", &format!("metadata: {{generation: {generation}}}"));
        self.works("Updating", "Degraded", 1);
        // kcm copies the old Ready under the new generation.
        self.write(Kind::HelmRelease, "", &format!("metadata: {{generation: {generation}}}"));
        self.write(Kind::ClusterDeployment, "", &format!("status: {{observedGeneration: {generation}}}"));
        self.works("Updating", "Degraded", 1);
        self.helm("Unknown/Progressing", generation - 1);
        self.works("Updating", "Degraded", 2);
    }

    fn scale_up(&mut self) {
        self.edit("scale-up");
        self.workers(2, 2, 3);
        self.machinery("ScalingUp=True Available=False/WorkersNotAvailable");
        self.helm("True/UpgradeSucceeded", self.generation);
        // Of a regional cluster, nothing here shows yet that there is work to do.
        if self.shape == Shape::Regional {
            self.is("Updating", 40);
        } else {
            self.works("Updating", "Degraded", 3);
        }
        self.workers(2, 3, 3);
        self.machinery("ScalingUp=False");
        if self.shape != Shape::Pool {
            self.summary("False/IssuesReported");
        }
        self.works("Updating", "Degraded", 400);
        self.workers(3, 3, 3);
        self.machinery("Available=True");
        if self.shape != Shape::Pool {
            self.works("Updating", "Degraded", 10);
            self.summary("True/InfoReported");
        }
        self.is("Ready", 60);
    }

    /// With surge, and for longer than the timeout.
    fn rollout(&mut self) {
        self.edit("rollout");
        self.machinery("RollingOut=True");
        self.helm("True/UpgradeSucceeded", self.generation);
        if self.shape == Shape::Pool {
            self.workers(2, 3, 3);
            self.works("Updating", "Degraded", 900);
        } else {
            for _ in 0..3 {
                self.workers(3, 4, 3);
                self.machinery("ScalingDown=True");
                self.summary("False/IssuesReported");
                self.works("Updating", "Degraded", 900);
                self.workers(3, 3, 3);
                self.machinery("ScalingDown=False");
                // Between two machines a regional cluster shows no sign of the rollout, so its summary stays False.
                if self.shape == Shape::Regional {
                    break;
                }
                self.summary("True/InfoReported");
                self.works("Updating", "Degraded", 20);
            }
        }
        self.workers(3, 3, 3);
        self.machinery("RollingOut=False");
        self.summary("True/InfoReported");
        self.is("Ready", 60);
    }

    fn service_upgrade(&mut self) {
        self.story = "service upgrade";
        self.generation += 1;
        let spec = "serviceSpec: {services: [{name: web, template: web-2}]}";
        self.write(
            Kind::ClusterDeployment,
            "",
            &format!("metadata: {{generation: {}}}, spec: {{{spec}}}", self.generation),
        );
        self.works("Updating", "Degraded", 1);
        self.write(Kind::ClusterDeployment, "", &format!("status: {{observedGeneration: {}}}", self.generation));
        self.works("Deploying", "Degraded", 5);
        self.service("web-2", "Provisioning");
        self.works("Deploying", "Degraded", 60);
        self.service("web-2", "Deployed");
        self.is("Ready", 60);
    }

    fn outage(&mut self) {
        self.story = "outage";
        self.write(Kind::Cluster, "RemoteConnectionProbe=False/ProbeFailed Available=False/NotAvailable", "");
        if self.shape != Shape::Regional {
            self.works("Degraded", "Degraded", 30);
        }
        self.summary("False/RemoteConnectionProbe");
        self.works("Degraded", "Degraded", 300);
        self.write(Kind::Cluster, "RemoteConnectionProbe=True Available=True", "");
        self.summary("True/InfoReported");
        self.is("Ready", 60);
    }

    fn deletion(&mut self) {
        self.story = "deletion";
        self.write(Kind::ClusterDeployment, "", &format!("metadata: {{deletionTimestamp: '{}'}}", self.now));
        self.works("Deleting", "Deleting", 1);
        self.write(Kind::ClusterDeployment, "Deleting=True/WaitingForClusterDeletion", "");
        self.scene.remove(Kind::Cluster, &Key::new("ns", "cd"));
        self.works("Deleting", "Deleting", 1);
        assert_eq!(text(&self.word(), "errorSummary"), "WaitingForClusterDeletion");
    }
}

#[test]
fn ordinary_work_is_no_fault_and_none_lasts_for_ever() {
    let stories = [Life::outage, Life::scale_up, Life::outage, Life::rollout, Life::service_upgrade, Life::deletion];
    for shape in [Shape::Standalone, Shape::Hosted, Shape::Pool, Shape::Regional, Shape::InReadRegion] {
        // Each story follows hard on the last, and then each comes after a quiet day.
        for quiet in [0, 86_400] {
            let mut life = Life::start(shape);
            for story in stories {
                life.is("Ready", quiet);
                story(&mut life);
            }
        }
    }
}

#[test]
fn the_time_of_a_word_moves_only_with_the_word() {
    let mut life = Life::start(Shape::Standalone);
    let since = life.word()["shortStatusSince"].clone();
    life.is("Ready", 3600);
    life.service("web-1", "Deployed");
    life.scene = life.scene.copy();
    assert_eq!(life.word()["shortStatusSince"], since);
    life.service("web-1", "Failed");
    assert_eq!(life.word()["shortStatusSince"], json!(life.now));
}
