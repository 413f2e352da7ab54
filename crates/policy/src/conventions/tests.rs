use fixtures::yaml;
use serde_json::json;

use super::{Word::*, *};

fn short_status(object: &Value) -> Word {
    guess(object).word
}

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

/// Conditions are written `Type=Status/Reason`, and then come any other members of the status.
fn word(conditions: &str, more: &str) -> Word {
    let mut status = yaml(&format!("{{{more}}}"));
    let condition = |text: &str| {
        let parts: Vec<_> = text.split(['=', '/']).collect();
        json!({"type": parts[0], "status": parts[1], "reason": parts.get(2)})
    };
    status["conditions"] = conditions.split_whitespace().map(condition).collect();
    short_status(&json!({ "status": status }))
}

#[test]
fn a_negation_turns_a_reason_or_a_type() {
    for (conditions, expected) in [
        ("Ready=True Active=True Fallback=False/NoFallbackFound", Ready),
        ("Ready=True Active=False/NotActive Fallback=False/NoFallbackFound", Ready),
        ("Ready=True Active=True Fallback=True/FallbackExists", Failed),
        ("Ready=True Spare=False/NoSpareFound", Ready),
        ("Ready=True/CertificateNotExpired", Ready),
        ("Ready=True/SyncedWithoutErrors", Ready),
        ("Ready=True/FailureNotDetected", Ready),
        ("Ready=False/NotReadyTimeout", Failed),
        ("Ready=False/SecretNotFound", Failed),
        ("Ready=False/DoesNotExist Issuing=True", Pending),
        ("NotReady=True/InvalidResourceException", Failed),
        ("NotReady=True/Creating", Pending),
        ("Ready=True NotReady=False", Ready),
        ("Ready=True NetworkUnavailable=False DiskPressure=False/KubeletHasNoDiskPressure", Ready),
        ("Ready=True DiskPressure=True", Failed),
        ("QuotaReserved=False/Pending", Pending),
        ("Seated=False/Pending", Pending),
        ("Scheduled=True", Unknown),
        ("Available=False Degraded=False", Pending),
    ] {
        assert_eq!(word(conditions, ""), expected, "{conditions}");
    }
}

#[test]
fn a_good_sign_at_the_top_does_not_hide_the_others() {
    for (conditions, more, expected) in [
        ("Ready=True", "clusters: 2/3", Pending),
        ("Ready=True", "clusters: 3/3, used: 1/8", Ready),
        ("", "ready: 3/3", Ready),
        ("Ready=True", "instances: 3, readyInstances: 2", Pending),
        ("Ready=True", "members: [{state: Running}, {state: Failed}]", Failed),
        ("Ready=True", "listeners: [{conditions: [{type: Conflicted, status: 'True'}]}]", Failed),
        ("Ready=True", "members: [{ready: true}, {ready: false}]", Unknown),
        ("Ready=True", "failedNamespaces: [a]", Failed),
        ("Ready=True", "failedNodes: 2", Unknown),
        ("Ready=True", "history: [{status: failed}], lastRun: {phase: Failed}", Ready),
        ("Ready=True/PartiallyApplied", "", Unknown),
        ("Ready=True Synced=False", "", Unknown),
        ("InstallSucceeded=True Ready=False", "startTime: now", Failed),
        ("", "phase: PartiallyFailed", Failed),
        ("", "phase: Running, startedAt: now, nodes: [{phase: Failed}]", Pending),
        ("", "phase: Succeeded, startedAt: now, progress: 2/3, nodes: [{phase: Failed}]", Ready),
        ("ACK.ResourceSynced=True ACK.Terminal=True", "", Failed),
        ("Ready=True Terminal=False TerminalReady=True", "", Ready),
        ("", "state: attached, robustness: faulted", Failed),
        ("Faulted=True", "state: attached", Failed),
        ("", "state: attached, robustness: degraded", Unknown),
        ("Ready=True", "replication: LINK_BROKEN", Unknown),
        ("Ready=True", "message: 'failed to renew the lease: 403'", Unknown),
        ("Ready=True", "message: no errors, summary: '0 failed', previousOutcome: Failed", Ready),
        (
            "Ready=True",
            "failurePolicy: Fail, logLevel: error, revision: error-pages-5d, url: 'https://dead.example'",
            Ready,
        ),
        ("", "valid: true", Ready),
        ("", "valid: false, validationError: no such chart", Failed),
    ] {
        assert_eq!(word(conditions, more), expected, "{conditions} {more}");
    }
}

#[test]
fn a_pod_gets_the_word_that_kubectl_suggests() {
    let container = |state: &str| {
        format!("startTime: now, containerStatuses: [{{state: {state}, lastState: {{terminated: {{reason: Error}}}}}}]")
    };
    for (conditions, phase, state, expected) in [
        ("PodScheduled=True Ready=True", "Running", "{running: {startedAt: now}}", Ready),
        ("Ready=False/ContainersNotReady", "Pending", "{waiting: {reason: ContainerCreating}}", Pending),
        ("Ready=False/ContainersNotReady", "Running", "{waiting: {reason: CrashLoopBackOff}}", Failed),
        (
            "Initialized=True/PodCompleted Ready=False/PodCompleted",
            "Succeeded",
            "{terminated: {reason: Completed}}",
            Ready,
        ),
        ("Ready=False/PodFailed", "Failed", "{terminated: {reason: OOMKilled}}", Failed),
    ] {
        assert_eq!(word(conditions, &format!("phase: {phase}, {}", container(state))), expected, "{state}");
    }
}

#[test]
fn a_current_failure_shows_through_a_stale_observed_generation() {
    for (generation, status, seen, expected) in [
        (json!(2), "False", 2, Failed),
        (json!(2), "False", 1, Pending),
        (json!(2), "True", 2, Pending),
        // Where our own writes raise the generation, the object comes without it.
        (Value::Null, "True", 1, Ready),
    ] {
        let reason = if status == "True" { "Applied" } else { "BuildFailed" };
        let mut conditions =
            vec![json!({"type": "Ready", "status": status, "reason": reason, "observedGeneration": seen})];
        if status == "False" {
            conditions.push(json!({"type": "Reconciling", "status": "True", "reason": "ProgressingWithRetry", "observedGeneration": 2}));
        }
        let object = json!({"metadata": {"generation": generation}, "status": {"observedGeneration": 1, "conditions": conditions}});
        assert_eq!(short_status(&object), expected, "{object}");
    }
}

#[test]
fn the_answer_comes_from_the_cause_and_not_from_its_symptom() {
    for (status, expected) in [
        (
            "conditions: [{type: Available, status: 'False', reason: NoPodReady, message: 'shard 0: pod failed'},
                {type: Reconciled, status: 'False', reason: ReconciliationFailed, message: no secret named a}]",
            "Failed ReconciliationFailed no secret named a",
        ),
        (
            "conditions: [{type: Ready, status: 'False', reason: Creating},
                {type: Synced, status: 'False', reason: ReconcileError, message: 'create failed: no quota'}]",
            "Failed ReconcileError create failed: no quota",
        ),
        (
            "{phase: Failed, message: see the conditions, conditions: [{type: Bound, status: 'False', reason: BindFailed, message: no disk}]}",
            "Failed BindFailed no disk",
        ),
        ("{state: CONFIG_ERROR, message: no such port}", "Failed ConfigError no such port"),
        ("{phase: Failed, conditions: {Ready: 1}, error: {message: no such port}}", "Failed Failed no such port"),
        ("{phase: Failed, error: {code: 7}}", "Failed Failed "),
        ("{ready: true, errors: [the key is too short]}", "Failed Failed the key is too short"),
        (
            "members: [{state: {waiting: {reason: ErrImagePull, message: no such tag}}}]",
            "Failed ErrImagePull no such tag",
        ),
        ("conditions: [{type: Ready, status: 'False', reason: Stuck, message: for now}]", "Failed Failed for now"),
        ("conditions: [{type: Ready, status: 'False', reason: Creating, message: 1 of 3}]", "Pending Creating 1 of 3"),
        (
            "conditions: [{type: Ready, status: Unknown, message: '2 done, 0 failed'}]",
            "Pending NotReady 2 done, 0 failed",
        ),
        (
            "conditions: [{type: Succeeded, status: Unknown, reason: Started, message: 1 failed}]",
            "Pending Running 1 failed",
        ),
        ("conditions: [{type: Ready, status: 'True'}]", "Ready Ready "),
        ("phase: Running", "Ready LooksReady "),
        ("users: 0", "Unknown NoEvidence "),
    ] {
        let Guess { word, reason, message, .. } = Guess::of_lasting(&json!({"status": yaml(status)}));
        assert_eq!(format!("{word:?} {reason} {}", message.unwrap_or_default()), expected, "{status}");
    }
}

#[test]
fn a_deletion_is_blamed_on_no_fault_from_before_it() {
    let cause = |message: &str, time: &str| {
        let failed = json!({"type": "Synced", "status": "False", "reason": "ReconcileError", "message": message, "lastTransitionTime": time});
        guess(&json!({"metadata": {"deletionTimestamp": "2026-01-02T00:00:00Z"}, "status": {"conditions": [failed]}}))
            .message
            .map(String::from)
    };
    assert_eq!(cause("no quota", "2026-01-01T00:00:00Z"), None);
    assert_eq!(cause("it is in use", "2026-01-03T00:00:00Z").unwrap(), "it is in use");
    assert_eq!(cause("delete failed: it is in use", "2026-01-01T00:00:00Z").unwrap(), "delete failed: it is in use");
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn the_word_mostly_agrees_with_argo_cd_and_rarely_calls_the_unhealthy_ready() {
    let (mut total, mut agreed, mut unhealthy, mut called_ready) = (0, 0, 0, 0);
    for line in std::fs::read_to_string(fixtures::upstream("argo-cd-health.jsonl")).unwrap().lines() {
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
    assert!(total > 0 && agreed * 100 >= total * 80 && called_ready * 100 <= unhealthy * 3);
}

#[test]
fn a_name_in_a_message_is_no_sign_and_a_workload_that_is_not_made_yet_is_no_fault() {
    for (reason, message, expected) in [
        ("NoPodReady", "shard 0: pod prometheus-crash-0: containers with unready status: [prometheus]", Pending),
        ("NoPodReady", "deployment error-budget is not ready", Pending),
        ("NoPodReady", "waiting for team/failures", Pending),
        ("NoPodReady", "pod web-0: back-off pulling the image", Failed),
        ("NoPodReady", "pod web-0: 0/3 nodes: insufficient cpu", Failed),
        ("StatefulSetNotFound", "shard 0: statefulset default/prometheus-main not found", Pending),
        ("SecretNotFound", "", Failed),
    ] {
        let available = json!({"type": "Available", "status": "False", "reason": reason, "message": message});
        let object = json!({"spec": {"replicas": 1}, "status": {"availableReplicas": 0, "conditions": [available]}});
        assert_eq!(short_status(&object), expected, "{reason}: {message}");
    }
}
