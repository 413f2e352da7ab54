//! Recorded rollouts, against Helm's own records in the clusters, replayed as their README says.

use std::collections::BTreeSet;

use super::*;

/// What really runs.
#[derive(Default)]
struct Truth {
    /// Helm's latest record, by cluster and release.
    releases: BTreeMap<(String, String), Value>,
    /// Each release that each MultiClusterService has ever listed.
    listed: BTreeMap<Key, BTreeSet<String>>,
}

impl Truth {
    fn is_done(&mut self, scene: &Scene, key: &Key) -> bool {
        let spec = &scene.objects[&(Kind::MultiClusterService as usize, key.clone())]["spec"];
        let services = spec["serviceSpec"]["services"].as_array().cloned().unwrap_or_default();
        let listed = self.listed.entry(key.clone()).or_default();
        listed.extend(services.iter().map(|service| service["name"].as_str().unwrap().to_owned()));
        let selector = serde_json::from_value(spec["clusterSelector"].clone()).unwrap();
        let selector = related::Query::of_selector(&selector).unwrap();

        for cluster in scene.keys(Kind::ClusterDeployment) {
            let labels = &scene.objects[&(Kind::ClusterDeployment as usize, cluster.clone())]["metadata"]["labels"];
            if !selector.matches(&related::Tags::of_labels(&serde_json::from_value(labels.clone()).unwrap())) {
                continue;
            }
            for name in listed.iter() {
                let record = self.releases.get(&(cluster.name.to_string(), name.clone()));
                let is_right = match services.iter().find(|service| service["name"] == *name) {
                    Some(service) => record.is_some_and(|record| runs(record, service)),
                    None => record.is_none_or(|record| record["status"] == "gone"),
                };
                if !is_right {
                    return false;
                }
            }
        }
        true
    }
}

fn runs(record: &Value, service: &Value) -> bool {
    let version = record["chart"].as_str().unwrap_or_default().replace('.', "-");
    record["status"] == "deployed"
        && service["template"].as_str().unwrap().ends_with(&format!("-{version}"))
        && record["values"] == service["values"].as_str().map_or(Value::Null, yaml)
}

/// For how many seconds one row was each of these in one step.
#[derive(Debug, Default)]
struct Spans {
    falsely_ready: f64,
    late: f64,
    /// A fault that would end a wait.
    failing: f64,
    verdicts: BTreeSet<String>,
}

fn replay(mut scene: Scene, lines: &[Value], skipped: &[Kind]) -> BTreeMap<String, Spans> {
    let (mut truth, mut step) = (Truth::default(), None);
    let mut spans: BTreeMap<String, Spans> = BTreeMap::new();
    for (line, next) in lines.iter().zip(lines.iter().skip(1).map(Some).chain([None])) {
        step = line["step"].as_str().or(step);
        if let Some(record) = line.get("truth") {
            let [cluster, release] = ["cluster", "release"].map(|name| record[name].as_str().unwrap().to_owned());
            truth.releases.insert((cluster, release), record.clone());
        } else if kind_of(&line["object"]).is_some_and(|kind| !skipped.contains(&kind)) {
            scene.replay(line);
        }
        let (at, Some(step)) = (time(&line["at"]), step) else { continue };
        // The last state stands for good.
        let seconds = next.map_or(600.0, |next| time(&next["at"]).duration_since(at).as_secs_f64());
        let rows = scene.settle_all(at);
        for key in scene.keys(Kind::MultiClusterService) {
            let (word, is_done) = (text(&rows[&key], "shortStatus"), truth.is_done(&scene, &key));
            let spans = spans.entry(format!("{step} {key}")).or_default();
            spans.verdicts.insert(verdict_in(&rows[&key]));
            match (word, is_done) {
                ("Ready", false) => spans.falsely_ready += seconds,
                ("Ready" | "Deleting", _) | (_, false) => {}
                (_, true) => spans.late += seconds,
            }
            if word == "Degraded" && !scene.compute(Kind::MultiClusterService, &key, at).predates_spec {
                spans.failing += seconds;
            }
        }
    }
    spans
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn every_step_is_within_its_bounds_with_and_without_profiles() {
    for skipped in [&[][..], &[Kind::Profile]] {
        let mut spans = BTreeMap::new();
        for lines in recorded("rollouts").values() {
            spans.extend(replay(Scene::empty(), lines, skipped));
        }
        for (row, spans) in &spans {
            println!("{row}: {spans:.1?}");
            assert!(spans.falsely_ready <= 2.0 && spans.late <= 30.0, "{row}: {spans:?}");
        }
        for (row, verdict) in [
            ("first-rollout obs", "Waiting/WaitingForDependency"),
            ("upgrade-fails-on-one obs", "Degraded/ServiceFailed"),
            ("bad-values obs", "Degraded/ServiceFailed"),
            ("remove-service obs", "Degraded/ServiceRemovalFailed"),
            ("conflict rogue", "Degraded/ServiceConflict"),
        ] {
            assert!(spans[row].verdicts.contains(verdict), "{row}: {:?}", spans[row]);
            assert_eq!(spans[row].failing > 1.0, verdict.starts_with("Degraded"), "{row}: {:?}", spans[row]);
        }
        for row in ["first-rollout base", "upgrade obs", "values-only obs", "conflict base", "v12-upgrade obs"] {
            assert!(spans[row].verdicts.iter().all(|verdict| !verdict.starts_with("Degraded")), "{row}");
        }
        // The step begins a moment before the fix is written.
        assert!(spans["mend-values obs"].failing < 0.5, "{:?}", spans["mend-values obs"]);
    }
}
