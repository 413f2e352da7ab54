//! What the server lets statline's account change, with the chart's default values and a policy.
//!
//! That the guards allow every overlay and write is shown by all other tests, which run under them.

use super::*;

const WIDGETS: &str = "widgets.example.com";
const VERSION: &str = "/spec/versions/0";
const SCHEMA: &str = "/spec/versions/0/schema/openAPIV3Schema";

struct Account<'a> {
    plane: &'a Plane,
    api: Api,
}

impl Account<'_> {
    /// The administrator may make the change, so only the guard can be what stops statline.
    #[track_caller]
    fn may_not(&self, method: &str, path: &str, change: &str) {
        let (path, body) = (format!("{path}?dryRun=All"), yaml(change));
        self.plane.api.must(method, &path, &body);
        until_eq(format!("refused: {change}"), || match self.api.call(method, &path, &body) {
            Err((_, why)) if why.contains("statline may") => format!("refused: {change}"),
            Err((_, why)) => why,
            Ok(_) => "allowed".to_owned(),
        });
    }

    #[track_caller]
    fn may(&self, path: &str, change: &str) {
        self.api.patch(&format!("{path}?dryRun=All"), &yaml(change));
    }
}

#[test]
fn the_account_can_change_only_what_is_statline_s() {
    let plane = standalone();
    let mut widgets = crd("Widget", "example.com");
    let leaf = "{type: object, required: [leaf], properties: {leaf: {type: string, maxLength: 9}}}";
    let deep = format!("{{type: array, items: {{type: object, additionalProperties: {leaf}}}}}");
    widgets["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"]["deep"] =
        yaml(&deep);
    plane.api.create(&widgets);
    plane.await_crds();
    let mut cluster = deployment("a", "");
    cluster["status"]["region"] = json!("west");
    let widget = yaml(
        "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a, namespace: default}, spec: {a: 1}, status: {readyReplicas: 1}}",
    );
    create(&plane, &[cluster.clone(), widget.clone()]);
    let spec =
        yaml("{fields: [{name: size, type: integer, expression: '1'}], descriptions: {spec.deep.leaf: A leaf.}}");
    let (release, pod) = running(&plane, json!({"policies": [{"name": WIDGETS, "spec": spec}]}));
    until_eq(["True"], || plane.get("displaypolicy").select("READY"));
    until("the cells are there", || plane.api.get(&path(&cluster))["status"]["shortStatus"].is_string());
    until("the rights are kept", || {
        plane.kubectl("get clusterrole statline-cleanup -o yaml").contains("widgets/status")
    });
    drop(pod);

    let account = Account { plane: &plane, api: Api::new(&plane.url(), &plane.token("statline", "statline")) };
    in_objects(&account, &path(&cluster), &path(&widget));
    in_a_crd(&account);
    in_the_release(&account);

    // The rights that it keeps to a dropped policy's kind are guarded too.
    release.upgrade(&plane, &json!({}));
    account.may(&format!("{}/status", path(&widget)), "status: {size: null}");
    account.may_not("PATCH", &format!("{}/status", path(&widget)), "status: {conditions: []}");
}

fn in_objects(account: &Account, cluster: &str, widget: &str) {
    let (cluster, widget) = (format!("{cluster}/status"), format!("{widget}/status"));
    for change in [
        "status: {conditions: null}",
        "status: {conditions: []}",
        "[{op: replace, path: /status/conditions/0/status, value: 'False'}]",
        "status: {observedGeneration: 7}",
        "status: {region: east}",
        "status: null",
    ] {
        account.may_not("PATCH", &cluster, change);
    }
    account.may(&cluster, "status: {shortStatus: Other, nodesRatio: null}");
    account.may_not("PATCH", &widget, "status: {readyReplicas: 2}");
    // As after a restore from a backup.
    account.plane.api.patch(&format!("{widget}?fieldManager=backup"), &yaml("status: {size: 5}"));
    account.may(&widget, "status: {size: 1}");
}

fn in_a_crd(account: &Account) {
    let crd = format!("{CRDS}/{WIDGETS}");
    let spec = format!("{SCHEMA}/properties/spec");
    let status = format!("{SCHEMA}/properties/status");
    let deepest = format!("{spec}/properties/deep/items/additionalProperties");
    let set = |path: &str, value: &str| format!("[{{op: add, path: {path}, value: {value}}}]");
    let remove = |path: &str| format!("[{{op: remove, path: {path}}}]");
    let anything = "{type: object, x-kubernetes-preserve-unknown-fields: true}";
    for change in [
        "metadata: {ownerReferences: [{apiVersion: v1, kind: Namespace, name: gone, uid: u}]}".to_owned(),
        "metadata: {finalizers: [example.com/a]}".to_owned(),
        "metadata: {labels: {a: b}}".to_owned(),
        "metadata: {annotations: {a: b}}".to_owned(),
        "spec: {names: {shortNames: [w]}}".to_owned(),
        "spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}}}}".to_owned(),
        set(&format!("{VERSION}/served"), "false"),
        set(&format!("{VERSION}/deprecated"), "true"),
        remove(&format!("{VERSION}/subresources")),
        set("/spec/versions/-", &format!("{{name: v2, served: true, storage: false, schema: {{openAPIV3Schema: {anything}}}}}")),
        set(SCHEMA, "{type: object}"),
        set(SCHEMA, "{type: object, example: statline.dev/v2/added}"),
        set(&spec, "{type: object}"),
        set(&spec, anything),
        remove(&spec),
        remove(&format!("{status}/properties/readyReplicas")),
        set(&format!("{status}/required"), "[size]"),
        set(&format!("{status}/x-kubernetes-validations"), "[{rule: 'false'}]"),
        set(&format!("{status}/properties/unmarked"), "{type: string}"),
        set(&format!("{status}/properties/size/default"), "1"),
        set(&format!("{status}/properties/size/maximum"), "1"),
        // It could remove the property next.
        set(&format!("{status}/properties/readyReplicas/example"), "statline.dev/v2/field"),
        remove(&format!("{deepest}/required")),
        set(&format!("{deepest}/properties/leaf/maxLength"), "1"),
    ] {
        account.may_not("PATCH", &crd, &change);
    }
    for change in [
        "metadata: {annotations: {statline.dev/stand-back: '{}', statline.dev/other: a}}".to_owned(),
        set(&format!("{status}/properties/more"), "{type: string, example: statline.dev/v2/field}"),
        remove(&format!("{status}/properties/size")),
        set(&format!("{deepest}/description"), "Text."),
    ] {
        account.may(&crd, &change);
    }
}

fn in_the_release(account: &Account) {
    for change in [
        "[{op: replace, path: /webhooks/0/rules/0/resources, value: [secrets]}]",
        "[{op: replace, path: /webhooks/0/failurePolicy, value: Fail}]",
        "[{op: replace, path: /webhooks/0/clientConfig/service/name, value: other}]",
        "[{op: replace, path: /webhooks/0/name, value: other.statline.dev}]",
        "[{op: remove, path: /webhooks/1/matchConditions}]",
        "[{op: remove, path: /webhooks/1}]",
        "metadata: {annotations: {a: b}}",
    ] {
        account.may_not("PATCH", admission::WEBHOOKS, change);
    }

    let role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/statline-cleanup";
    account.may_not("PATCH", role, "metadata: {labels: {rbac.authorization.k8s.io/aggregate-to-view: 'true'}}");
    account.may_not("PATCH", role, "rules: [{apiGroups: [example.com], resources: [widgets], verbs: [watch]}]");
    let more = yaml("rules: [{apiGroups: [''], resources: [secrets], verbs: [list]}]");
    assert!(account.api.call("PATCH", role, &more).unwrap_err().1.contains("not currently held"));
    account.may(role, "rules: []");

    let leases = "/apis/coordination.k8s.io/v1/namespaces/statline/leases";
    let refusal = account.api.call("POST", leases, &yaml("metadata: {name: another}")).unwrap_err().1;
    assert!(refusal.contains("statline may create only its own Lease"), "{refusal}");
}
