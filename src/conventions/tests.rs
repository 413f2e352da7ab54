use super::{Word::*, *};
use crate::testing::yaml;

#[test]
fn each_convention_gives_its_word() {
    for (object, expected) in [
        ("{metadata: {deletionTimestamp: now}, spec: {paused: true}}", Deleting),
        ("{spec: {suspend: true}, status: {phase: Failed}}", Paused),
        ("metadata: {annotations: {example.com/paused: ''}}", Paused),
        ("status: {conditions: [{type: Paused, status: 'True'}]}", Paused),
        ("status: {conditions: [{type: Paused, status: 'False'}, {type: Ready, status: 'True'}]}", Ready),
        ("{metadata: {generation: 2}, status: {observedGeneration: 1, phase: Failed}}", Pending),
        (
            "{metadata: {generation: 2}, status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}}",
            Pending,
        ),
        ("status: {state: CONFIG_ERROR}", Failed),
        ("status: {health: {status: red}}", Failed),
        ("status: {conditions: [{type: Ready, status: 'True'}, {type: Degraded, status: 'True'}]}", Failed),
        ("status: {conditions: [{type: Ready, status: 'True'}, {type: Degraded, status: 'False'}]}", Ready),
        ("status: {conditions: [{type: Ready, status: 'False', reason: InstallFailed}]}", Failed),
        ("status: {conditions: [{type: Ready, status: 'False', reason: Creating}]}", Pending),
        ("status: {conditions: [{type: Ready, status: Unknown}]}", Pending),
        ("status: {conditions: [{type: Ready, status: 'False'}, {type: Ready, status: 'True'}]}", Ready),
        (
            "status: {conditions: [{type: Available, status: 'True'}, {type: Progressing, status: 'True', reason: NewReplicaSetAvailable}]}",
            Ready,
        ),
        ("status: {conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}", Failed),
        ("status: {phase: Upgrading}", Pending),
        ("status: {phase: NotReady}", Pending),
        ("status: {phase: Running}", Ready),
        ("{spec: {replicas: 3}, status: {phase: Running, readyReplicas: 2}}", Pending),
        ("{spec: {replicas: 3}, status: {readyReplicas: 3}}", Ready),
        ("spec: {}", Pending),
        ("status: {colour: purple}", Unknown),
        ("status: {conditions: [7, null, {type: 1}], phase: []}", Unknown),
    ] {
        assert_eq!(short_status(&yaml(object)), expected, "{object}");
    }
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn the_word_mostly_agrees_with_argo_cd_and_rarely_calls_the_unhealthy_ready() {
    let (mut total, mut agreed, mut unhealthy, mut called_ready) = (0, 0, 0, 0);
    for line in std::fs::read_to_string(harness::upstream("argo-cd-health.jsonl")).unwrap().lines() {
        let sample: Value = serde_json::from_str(line).unwrap();
        let (health, word) = (sample["health"].as_str().unwrap(), short_status(&sample["object"]));
        let agrees = matches!(
            (health, word),
            ("Healthy", Ready) | ("Progressing", Pending | Deleting) | ("Degraded", Failed) | ("Suspended", Paused)
        );
        total += 1;
        agreed += u32::from(agrees);
        unhealthy += u32::from(health != "Healthy");
        called_ready += u32::from(health != "Healthy" && word == Ready);
    }
    println!("agrees on {agreed} of {total}; calls {called_ready} of {unhealthy} unhealthy objects Ready");
    assert!(total > 0 && agreed * 100 >= total * 70 && called_ready * 100 <= unhealthy * 5);
}
