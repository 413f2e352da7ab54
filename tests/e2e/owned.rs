//! `why` follows a fault down to what an object owns. tests/node does the same with a real kubelet.

use super::*;

const NOW: &str = "2026-01-10T12:00:00Z";
const APP: &str = r#"
{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps, namespace: flux, uid: k},
  status: {inventory: {entries: [{id: team_shop_example.com_App}]},
    conditions: [{type: Ready, status: 'False', reason: HealthCheckFailed, message: timeout, lastTransitionTime: '2026-01-10T11:00:00Z'}]}}
---
{apiVersion: example.com/v1, kind: App, metadata: {name: shop, namespace: team, uid: a,
    labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: flux}},
  status: {conditions: [{type: Ready, status: 'False', reason: Creating, message: 'Unready resources: workload'}]}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: shop, namespace: team, uid: d, ownerReferences: [{uid: a}]},
  spec: {replicas: 2}, status: {replicas: 2, updatedReplicas: 2}}
---
{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: shop-1, namespace: team, uid: r, ownerReferences: [{uid: d}]}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: team}, spec: {storageClassName: fast}, status: {phase: Pending}}
---
{apiVersion: v1, kind: Pod, metadata: {name: stranger, namespace: team, ownerReferences: [{uid: other}]}, status: {phase: Failed}}
---
{apiVersion: example.com/v1, kind: Run, metadata: {name: old, namespace: team},
  status: {completionTime: '2026-01-02T00:00:00Z',
    conditions: [{type: Succeeded, status: 'False', reason: Failed, message: a test failed, lastTransitionTime: '2026-01-02T00:00:00Z'}]}}
"#;

fn why(args: &str, pod: &str) -> String {
    let pods = ["a", "b"].map(|name| {
        format!("---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {name}, namespace: team, ownerReferences: [{{uid: r}}]}}, {pod}}}\n")
    });
    let args = Vec::from_iter(["why", "--now", NOW, "-f", "-"].into_iter().chain(args.split(' ')));
    offline(&args, &(APP.to_owned() + &pods.concat())).unwrap()
}

#[test]
fn why_ends_with_the_first_cause_in_what_the_object_owns() {
    let waiting = |more: &str| format!("status: {{containerStatuses: [{{name: web, image: 'shop:2', {more}}}]}}");
    let unschedulable = "status: {conditions: [{type: PodScheduled, status: 'False', message: no node has 9 CPUs}]}";
    for (pod, cause) in [
        (
            waiting("state: {waiting: {reason: ImagePullBackOff, message: not found}}"),
            "Container web cannot pull the image shop:2: not found",
        ),
        (
            waiting(
                "state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled}}",
            ),
            "Container web ended with exit code 137 (OOMKilled)",
        ),
        (waiting("state: {waiting: {reason: CrashLoopBackOff}}"), "Container web keeps crashing"),
        (unschedulable.to_owned(), "no node has 9 CPUs"),
        (
            format!("spec: {{volumes: [{{persistentVolumeClaim: {{claimName: data}}}}]}}, {unschedulable}"),
            "The storage class fast has given it no volume",
        ),
    ] {
        for start in ["kustomization/apps", "app/shop", "deploy/shop"] {
            let why = why(start, &pod);
            assert!(
                why.trim_end().ends_with(cause) && why.contains("(and 1 more like it)") && !why.contains("stranger"),
                "{why}"
            );
        }
    }
    let running = "status: {conditions: [{type: Ready, status: 'True'}]}";
    assert!(!why("app/shop", running).contains("Pod team/"));
    assert_eq!(why("pods --field-selector status.phase=Failed -o name", running), "pod/stranger\n");
}

#[test]
fn a_survey_has_an_object_under_its_owner_and_an_old_run_last() {
    let survey = why("--all", "status: {}");
    let places = ["\nFailed (", "\n    Pending (Creating): 1 x App", "owned by Kustomization flux/apps", "x Run"]
        .map(|part| survey.find(part));
    assert!(places[0].is_some() && places.is_sorted(), "{survey}");
}

#[test]
fn a_fault_below_an_owner_that_says_ready_is_found_with_a_name_and_without() {
    let objects = APP.split("---").skip(1).take(3).collect::<Vec<_>>().join("---").replace("'False'", "'True'");
    let with_pod = |status: &str| {
        format!(
            "{objects}---\n{{apiVersion: v1, kind: Pod, metadata: {{name: a, namespace: team, ownerReferences: [{{uid: r}}]}}, status: {status}}}"
        )
    };
    let broken =
        with_pod("{containerStatuses: [{name: web, image: 'shop:2', state: {waiting: {reason: ImagePullBackOff}}}]}");
    let starting = with_pod("{phase: Pending}");
    for asked in ["--all", "app", "app/shop", "deploy"] {
        let why = |more: &[&str], objects| offline(&[&["why", asked, "--now", NOW, "-f", "-"], more].concat(), objects);
        assert!(why(&[], &broken).unwrap().contains("cannot pull the image shop:2"), "{asked}");
        assert!(why(&["--exit-code"], &broken).unwrap_err().contains("Failed or Degraded"), "{asked}");
        assert!(
            why(&["-o", "name"], &broken).unwrap().lines().map(|name| name.ends_with("/shop")).eq([true]),
            "{asked}"
        );
        assert!(why(&["--exit-code"], &starting).is_ok(), "{asked}");
    }
}
