//! What must hold for every rule of every shipped policy.

use super::*;

/// The policy with each rule's place in its reason, such as `SyncFailedRule3`, so that a row tells which rule matched.
fn numbered(kind: &Kind) -> Value {
    let mut policy = kind.policy.clone();
    for (index, rule) in policy["spec"]["rules"].as_array_mut().into_iter().flatten().enumerate() {
        rule["reason"] = json!(numbered_reason(index, rule));
    }
    policy
}

fn numbered_reason(index: usize, rule: &Value) -> String {
    format!("{}Rule{}", text(&rule["reason"]), index + 1)
}

/// The message of a Stuck object names the rule that timed out.
fn comes_from(status: &Value, reason: &str) -> bool {
    let errors = status["errorSummary"].as_str().unwrap_or_default();
    status["shortStatusReason"] == reason || errors.starts_with(&format!("Still {reason} "))
}

#[test]
fn some_sample_reaches_each_rule_and_each_failed_rule_gives_a_message() {
    let mut faults = Vec::new();
    for kind in catalog() {
        assert!(!kind.rules().is_empty(), "{} has no rules", kind.stem);
        let statuses = Timeline::new(&numbered(&kind), &kind.samples(now())).at(now());
        for (index, rule) in kind.rules().iter().enumerate() {
            let reason = numbered_reason(index, rule);
            let reached: Vec<&Value> = statuses.values().filter(|status| comes_from(status, &reason)).collect();
            // With no message of its own, a Failed rule shows its reason.
            let has_message = |status: &&Value| status["errorSummary"].as_str().is_some_and(|errors| errors != reason);
            if reached.is_empty() {
                faults.push(format!("{}: no sample reaches {reason}", kind.stem));
            } else if rule["word"] == "Failed" && !reached.iter().any(has_message) {
                faults.push(format!("{}: no sample has a message from {reason}", kind.stem));
            }
        }
        for (name, status) in &statuses {
            if status["shortStatusReason"] == "EvaluationFailed" {
                faults.push(format!("{}: a rule fails on {name}", kind.stem));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn after_years_only_a_rule_that_says_never_is_pending() {
    let year = SignedDuration::from_hours(365 * 24);
    let mut faults = Vec::new();
    for kind in catalog() {
        let mut timeline = Timeline::new(&numbered(&kind), &kind.samples(now()));
        timeline.at(now());
        // An object may turn Pending by the clock, and its timeout runs from the look that finds it so.
        timeline.at(now() + year * 20);
        for (name, status) in timeline.at(now() + year * 21) {
            let mut rules = kind.rules().iter().enumerate();
            let may_last =
                rules.any(|(at, rule)| rule["timeout"] == "never" && comes_from(&status, &numbered_reason(at, rule)));
            if status["shortStatus"] == "Pending" && !may_last {
                faults.push(format!("{} {name} is {} for ever", kind.stem, reading(&status)));
            }
        }
    }
    assert_none(&faults);
}
