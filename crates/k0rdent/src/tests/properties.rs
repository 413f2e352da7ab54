use fastrand::Rng;
use proptest::prelude::*;

use super::*;

fn pick(rng: &mut Rng, words: &'static str) -> &'static str {
    rng.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
}

fn services(rng: &mut Rng) -> Value {
    let service = |rng: &mut Rng| {
        let state = pick(rng, "Deployed Deployed Failed Provisioning Odd");
        json!({"name": pick(rng, "a b c"), "namespace": pick(rng, " default x"), "disable": rng.u8(..8) == 0, "state": state, "failureMessage": pick(rng, "e1 e2")})
    };
    (0..rng.u8(..5)).map(|_| service(rng)).collect()
}

fn profile(rng: &mut Rng) -> Value {
    json!({"helmCharts": [{"releaseName": pick(rng, "a b c"), "chartVersion": pick(rng, "1.0.0 1.0.0 2.0.0")}]})
}

fn object(rng: &mut Rng, kind: Kind) -> Value {
    let count = |rng: &mut Rng| rng.choice([None, Some(-1), Some(0), Some(2), Some(3), Some(i32::MAX)]).unwrap();
    let counters = |rng: &mut Rng| json!({"readyReplicas": count(rng), "desiredReplicas": count(rng)});
    match kind {
        Kind::ServiceSet => json!({
            "spec": {"cluster": pick(rng, "cd cd other"), "multiClusterService": pick(rng, " cd n1 n2"), "services": services(rng)},
            "status": {"services": services(rng)},
        }),
        Kind::MultiClusterService => {
            let selectors = [
                "{}",
                "matchLabels: {env: prod}",
                "matchLabels: {env: dev}",
                "matchExpressions: [{key: env, operator: Exists}]",
            ];
            let selector = yaml(rng.choice(selectors).unwrap());
            json!({"spec": {"clusterSelector": selector, "keepServicesOnSelectorMismatch": rng.bool(), "serviceSpec": {"services": services(rng)}}})
        }
        Kind::Cluster => json!({
            "metadata": {"labels": {"helm.toolkit.fluxcd.io/name": pick(rng, "cd other")}},
            "status": {"controlPlane": counters(rng), "workers": counters(rng), "conditions": conditions("Available=True ScalingUp=False")},
        }),
        Kind::SveltosCluster => json!({
            "metadata": {"labels": {"helm.toolkit.fluxcd.io/name": pick(rng, "cd other")}},
            "spec": {"paused": rng.u8(..4) == 0},
            "status": {"ready": rng.bool(), "connectionStatus": pick(rng, "Healthy Down")},
        }),
        Kind::Region => {
            json!({"status": {"conditions": conditions(pick(rng, "Ready=True Ready=False/ConfigurationError"))}})
        }
        Kind::Profile | Kind::ClusterProfile => json!({"spec": profile(rng)}),
        Kind::ClusterSummary => json!({
            "metadata": {"labels": {"projectsveltos.io/profile-name": pick(rng, "cd n1 n2")}},
            "spec": {"clusterName": pick(rng, "cd cd other"), "clusterProfileSpec": profile(rng)},
            "status": {"featureSummaries": [{"featureID": "Helm", "status": pick(rng, "Provisioned Provisioned Failed")}]},
        }),
        Kind::ClusterConfiguration => {
            let features = json!([{"charts": [{"releaseName": pick(rng, "a b c"), "chartVersion": "1.0.0"}]}]);
            json!({
                "metadata": {"labels": {"projectsveltos.io/cluster-name": "cd"}},
                "status": {"profileResources": [{"profileName": pick(rng, "cd n1 n2"), "Features": features}]},
            })
        }
        Kind::HelmRelease => {
            json!({"metadata": {"generation": 2}, "status": {"observedGeneration": rng.choice([1, 2, 2, 2])}})
        }
        _ => {
            json!({"spec": {"clusterName": pick(rng, "cd n1"), "replicas": count(rng)}, "status": {"readyReplicas": count(rng)}})
        }
    }
}

fn shuffle_lists(rng: &mut Rng, value: &mut Value) {
    match value {
        Value::Array(items) => rng.shuffle(items),
        Value::Object(object) => object.values_mut().for_each(|value| shuffle_lists(rng, value)),
        _ => {}
    }
}

/// A random change or deletion of an object that is no ClusterDeployment.
fn change(rng: &mut Rng, scene: &mut Scene) -> Vec<Touch> {
    let (kind, name) = (*rng.choice(Kind::OF_A_CLUSTER).unwrap(), pick(rng, "cd n1 n2"));
    if rng.u8(..4) == 0 {
        return scene.remove(kind, &Key::new(if is_namespaced(kind) { "ns" } else { "" }, name));
    }
    scene.put(kind, name, object(rng, kind))
}

fn history(rng: &mut Rng) -> Scene {
    let specs = ["A", "TemplateReady"].map(|name| format!("{name}={}", pick(rng, "True True True True False Unknown")));
    let mut scene = scene().and(&specs.join(" ")).wanting(&services(rng).to_string());
    if rng.u8(..4) == 0 {
        scene = scene.cd("status: {region: n1}");
    }
    for _ in 0..rng.u8(..50) {
        change(rng, &mut scene);
    }
    scene
}

/// The cells of each MultiClusterService.
fn rollouts(scene: &Scene) -> BTreeMap<Key, Fields> {
    let keys = scene.objects.keys().filter(|(kind, _)| *kind == Kind::MultiClusterService as usize);
    keys.map(|(_, key)| (key.clone(), scene.compute(Kind::MultiClusterService, key, now()).fields)).collect()
}

proptest! {
    #![proptest_config(fixtures::seeded(300))]

    #[test]
    fn ready_never_exceeds_total(seed: u64) {
        let fields = history(&mut Rng::with_seed(seed)).fields();
        let number = |name: &str| fields.get(name).and_then(Value::as_i64).unwrap_or(0);
        prop_assert!((0..=number("totalServices")).contains(&number("readyServices")), "{fields:?}");
        prop_assert!((0..=number("totalNodes")).contains(&number("readyNodes")), "{fields:?}");
    }

    #[test]
    fn the_order_of_lists_and_events_changes_nothing(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (lived, mut listed) = (history(rng), Scene::empty());
        let mut objects = Vec::from_iter(lived.objects.clone());
        rng.shuffle(&mut objects);
        for ((kind, _), mut object) in objects {
            shuffle_lists(rng, &mut object);
            listed.apply(Kind::ALL[kind], object);
        }
        prop_assert_eq!(lived.fields(), listed.fields());
        prop_assert_eq!(rollouts(&lived), rollouts(&listed));
    }

    #[test]
    fn a_change_that_alters_a_cell_touches_its_row(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let mut scene = history(rng);
        for _ in 0..8 {
            let (before, rollouts_before, objects) = (scene.fields(), rollouts(&scene), scene.objects.clone());
            let touches = change(rng, &mut scene);
            prop_assert!(scene.fields() == before || of_clusters(touches.clone()).iter().any(includes_cd));
            for (key, cells) in rollouts(&scene) {
                // A target's own change comes from its own watch.
                let place = (Kind::MultiClusterService as usize, key.clone());
                let is_touched = objects.get(&place) != scene.objects.get(&place)
                    || touches.iter().any(|touch| touch.target != super::super::CLUSTER_DEPLOYMENTS && [Touched::All, Touched::One(key.clone())].contains(&touch.rows));
                prop_assert!(is_touched || rollouts_before[&key] == cells, "{key}: {cells:?} {:?}", rollouts_before[&key]);
            }
        }
    }
}
