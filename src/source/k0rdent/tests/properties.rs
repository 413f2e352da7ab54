use std::collections::BTreeMap;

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

/// A scene after a random history of changes and deletions, and the objects that are left.
fn history(rng: &mut Rng) -> (Scene, Vec<(Kind, &'static str, Value)>) {
    let specs = ["A", "B", "TemplateReady"]
        .map(|name| format!("{name}={}", pick(rng, "True True True True True False Unknown")));
    let mut scene =
        scene().conditions(&format!("HelmReleaseReady=True {}", specs.join(" "))).wanting(&services(rng).to_string());
    let mut left = BTreeMap::new();
    for _ in 0..rng.u8(..30) {
        let (kind, name) = (rng.choice(Kind::ALL).unwrap(), pick(rng, "cd n1 n2"));
        if rng.u8(..4) == 0 {
            scene.fleet.apply(kind, &Key::new("ns", name), None).unwrap();
            left.remove(&(kind.name(), name));
        } else {
            let object = object(rng, kind);
            scene.put(kind, name, object.clone());
            left.insert((kind.name(), name), (kind, name, object));
        }
    }
    (scene, left.into_values().collect())
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn ready_never_exceeds_total(seed: u64) {
        let fields = history(&mut Rng::with_seed(seed)).0.fields();
        prop_assert!(fields.ready_services <= fields.total_services, "{fields:?}");
        prop_assert!(fields.ready_nodes <= fields.total_nodes && fields.ready_nodes.unwrap_or(0) >= 0, "{fields:?}");
    }

    #[test]
    fn the_order_of_lists_and_events_changes_nothing(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (lived, mut objects) = history(rng);
        let mut listed = Scene { cd: lived.cd.clone(), ..scene() };
        shuffle_lists(rng, &mut listed.cd);
        rng.shuffle(&mut objects);
        for (kind, name, mut object) in objects {
            shuffle_lists(rng, &mut object);
            listed.put(kind, name, object);
        }
        prop_assert_eq!(lived.fields(), listed.fields());
    }

    #[test]
    fn a_change_that_alters_a_cell_touches_its_cluster(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (mut scene, _) = history(rng);
        for kind in Kind::ALL {
            let before = scene.fields();
            let touched = scene.put(kind, pick(rng, "cd n1 n2"), object(rng, kind));
            prop_assert!(scene.fields() == before || touched.iter().any(|touched| touched.includes(&scene.deployment())));
        }
    }
}
