//! The health check for Argo CD in config/examples, under Lua 5.1, which is the version that Argo CD embeds.

use super::*;

/// Runs the script on standard input as Argo CD does by default: with `obj`, and with no string or math library.
const RUNNER: &str = r#"
local script = assert(loadstring(io.read("*a")))
setfenv(script, {obj = obj, pairs = pairs, ipairs = ipairs, type = type, tostring = tostring, table = table})
debug.setmetatable("", nil)
local health = script()
io.write(health.status, ": ", health.message)
"#;

/// The health and the message of an object at generation 2, whose status is given in Lua.
fn health(status: &str) -> String {
    run_the_script(2, status)
}

/// The health of an object from a server. The script reads only the scalars of its status.
pub fn health_of(object: &Value) -> String {
    let scalars =
        object["status"].as_object().into_iter().flatten().filter(|(_, one)| one.is_string() || one.is_number());
    let status = Vec::from_iter(scalars.map(|(name, value)| format!("{name} = {value}"))).join(", ");
    let health = run_the_script(object["metadata"]["generation"].as_i64().unwrap(), &format!("{{{status}}}"));
    health.split(':').next().unwrap().to_owned()
}

fn run_the_script(generation: i64, status: &str) -> String {
    let config = yaml(&read(&repository("config/examples/argocd-health.yaml")));
    let script = &config["data"]["resource.customizations.health.k0rdent.mirantis.com_ClusterDeployment"];
    let object = format!("obj = {{metadata = {{generation = {generation}}}, status = {status}}}");
    let mut lua = Command::new(tool("lua5.1"));
    output(lua.args(["-e", &object, "-e", RUNNER]), script.as_str().unwrap()).unwrap()
}

#[test]
fn each_word_has_its_health_in_argo_cd() {
    let words = [
        ("Ready", "Healthy"),
        ("Pending", "Progressing"),
        ("Provisioning", "Progressing"),
        ("Updating", "Progressing"),
        ("Deploying", "Progressing"),
        ("Waiting", "Progressing"),
        ("NoClusters", "Progressing"),
        ("Deleting", "Progressing"),
        ("Unknown", "Progressing"),
        ("Failed", "Degraded"),
        ("Degraded", "Degraded"),
        ("Paused", "Suspended"),
        ("DryRun", "Suspended"),
    ];
    for (word, expected) in words {
        let status = format!("{{shortStatus = '{word}', readyGeneration = 2}}");
        assert_eq!(health(&status), format!("{expected}: {word}"));
    }
}

#[test]
fn argo_cd_waits_on_a_stale_ready_and_on_a_missing_status() {
    let statuses = ["{shortStatus = 'Ready', readyGeneration = 1}", "{shortStatus = 'Ready'}", "{}", "nil"];
    for status in statuses {
        let health = health(status);
        assert!(health.starts_with("Progressing: "), "{status} gives {health}");
    }
}

#[test]
fn argo_cd_shows_the_cause_or_else_the_reason() {
    let failed =
        |cause: &str| format!("{{shortStatus = 'Failed', shortStatusReason = 'Stuck', errorSummary = {cause}}}");
    assert_eq!(health(&failed("'100% of the quota is used'")), "Degraded: 100% of the quota is used");
    assert_eq!(health(&failed("''")), "Degraded: Stuck");
    assert_eq!(health(&failed("nil")), "Degraded: Stuck");
}

#[test]
fn argo_cd_does_not_fail_a_repair_for_the_fault_that_it_mends() {
    let failed = |about| {
        health(&format!("{{shortStatus = 'Failed', shortStatusGeneration = {about}, errorSummary = 'no disk'}}"))
    };
    assert_eq!([failed(1), failed(2)], ["Progressing: Failed before this spec: no disk", "Degraded: no disk"]);
}
