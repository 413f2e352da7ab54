//! Cells that read related kinds: how they link, and what happens when a kind is missing, forbidden or throttled.

use super::{
    policies::{apply_policy, await_report},
    *,
};

pub const WIDGETS: &str = "widgets.example.com";
const GADGETS: &str = "gadgets.example.com";
const ALL_WIDGETS: &str = "/apis/example.com/v1/widgets";
const ROLE: &str = "/apis/rbac.authorization.k8s.io/v1/clusterroles/statline";

const JOINED: &str = r#"
related:
  - {name: parts, resource: gadgets.example.com, owned: true}
  - {name: pods, resource: pods, selector: self.spec.selector}
  - {name: settings, resource: configmaps, match: {self: "self.spec.?config.orValue('')", other: other.metadata.name}}
  - name: users
    resource: gizmos.example.com
    match: {self: self.metadata.name, other: "other.spec.uses.map(u, u.?name.orValue(''))"}
    allNamespaces: true
fields:
  - {name: parts, type: string, expression: "ratio(size(parts.filter(p, p.status.?readyReplicas.hasValue())), size(parts))"}
  - {name: pods, type: string, expression: "ratio(size(pods.filter(p, p.status.phase == 'Running')), size(pods))"}
  - {name: mode, type: string, expression: "settings[?0].data.mode.orValue('-')"}
  - {name: users, type: string, expression: "users == [] ? '-' : users.map(u, u.metadata.name).join(',')"}
columns: [{name: Parts, field: parts}, {name: Pods, field: pods}, {name: Mode, field: mode}, {name: Users, field: users}]
"#;
const CELLS: &str = "NAME PARTS PODS MODE USERS";

/// An object in the namespace `default`, with `rest` merged into it.
pub fn object(kind: &str, name: &str, rest: &str) -> Value {
    let api_version = if matches!(kind, "Pod" | "ConfigMap" | "ServiceAccount") { "v1" } else { "example.com/v1" };
    let mut object =
        json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": "default"}});
    json_patch::merge(&mut object, &yaml(rest));
    object
}

pub fn plane_with(kinds: &[&str]) -> Plane {
    let plane = Plane::start(BINARY);
    for kind in kinds {
        plane.api.create(&crd(kind, "example.com"));
    }
    plane.await_crds();
    plane
}

pub fn values(policies: Value) -> Value {
    json!({"k0rdent": {"enabled": false}, "admission": {"gracePeriod": "0s"}, "policies": policies})
}

fn pod(name: &str, namespace: &str, app: &str) -> Value {
    let metadata = format!("{{namespace: {namespace}, labels: {{app: {app}}}}}");
    object("Pod", name, &format!("{{metadata: {metadata}, spec: {{containers: [{{name: c, image: i}}]}}}}"))
}

/// A merge patch that makes an object the child of a Widget.
fn owned_by(plane: &Plane, widget: &str) -> Value {
    let uid = plane.api.get(&path(&object("Widget", widget, "{}")))["metadata"]["uid"].take();
    json!({"metadata": {"ownerReferences": [{"apiVersion": "example.com/v1", "kind": "Widget", "name": widget, "uid": uid}]}})
}

/// The open watches on a resource, by the server's own count.
fn watches(plane: &Plane, plural: &str) -> f64 {
    let page = plane.api.get("/metrics");
    let of_watches = page.as_str().unwrap().lines().filter(|line| line.contains(r#"verb="WATCH""#));
    sum_series(
        &Vec::from_iter(of_watches).join("\n"),
        "apiserver_longrunning_requests",
        &format!(r#"resource="{plural}""#),
    )
}

/// The Widgets' table, and every write to them.
struct Rows<'a> {
    plane: &'a Plane,
    watch: Watch,
    writes: usize,
}

impl Rows<'_> {
    /// These rows, and no others, have been written since the last call: each once, and right.
    #[track_caller]
    fn were_written(&mut self, expected: &[&str]) {
        let mut written = Vec::new();
        while written.len() < expected.len() {
            let widget = self.watch.until(|_| true).remove(0);
            let cells = ["parts", "pods", "mode", "users"].map(|name| widget["status"][name].as_str().unwrap_or("?"));
            written.push(format!("{} {}", widget["metadata"]["name"].as_str().unwrap(), cells.join(" ")));
        }
        written.sort();
        assert_eq!(written, expected);
        self.writes += expected.len();
        until_eq(self.writes, || self.plane.writes("widgets"));
    }
}

fn assert_owned_objects_are_followed(plane: &Plane, rows: &mut Rows) {
    let mut part = object("Gadget", "part", &owned_by(plane, "a").to_string());
    create(plane, &[object("Gadget", "orphan", "{}"), part.clone()]);
    rows.were_written(&["a 0/1 0/0 - -"]);
    part["status"] = json!({"readyReplicas": 1});
    plane.api.set_status(&part);
    rows.were_written(&["a 1/1 0/0 - -"]);
    plane.api.patch(&path(&part), &owned_by(plane, "b"));
    rows.were_written(&["a 0/0 0/0 - -", "b 1/1 0/0 - -"]);
    plane.kubectl("delete gadget part");
    rows.were_written(&["b 0/0 0/0 - -"]);
    plane.api.patch(&path(&object("Gadget", "orphan", "{}")), &owned_by(plane, "c"));
    rows.were_written(&["c 0/1 0/0 - -"]);
}

fn assert_selected_objects_are_followed(plane: &Plane, rows: &mut Rows) {
    let moving = pod("moving", "default", "x");
    create(plane, &[pod("elsewhere", "kube-public", "x"), pod("unselected", "default", "none"), moving.clone()]);
    rows.were_written(&["a 0/0 0/1 - -"]);
    plane.api.patch(&format!("{}/status", path(&moving)), &json!({"status": {"phase": "Running"}}));
    rows.were_written(&["a 0/0 1/1 - -"]);
    plane.kubectl("annotate pod moving unread=1");
    plane.kubectl("label pod moving app=y --overwrite");
    rows.were_written(&["a 0/0 0/0 - -", "b 0/0 1/1 - -"]);
    plane.api.create(&pod("staying", "default", "z"));
    rows.were_written(&["b 0/0 1/2 - -"]);
    plane.api.delete(&path(&moving));
    rows.were_written(&["b 0/0 0/1 - -"]);
}

fn assert_matching_objects_are_followed(plane: &Plane, rows: &mut Rows) {
    let config = object("ConfigMap", "shared", "data: {mode: fast}");
    create(plane, &[object("ConfigMap", "unnamed", "data: {mode: other}"), config.clone()]);
    rows.were_written(&["a 0/0 0/0 fast -", "b 0/0 0/1 fast -"]);
    plane.api.delete(&path(&config));
    rows.were_written(&["a 0/0 0/0 - -", "b 0/0 0/1 - -"]);
    plane.api.create(&object("ConfigMap", "shared", "data: {mode: slow}"));
    rows.were_written(&["a 0/0 0/0 slow -", "b 0/0 0/1 slow -"]);

    plane.api.create(&object("Gizmo", "far", "{metadata: {namespace: kube-public}, spec: {uses: [{name: c}, {}]}}"));
    rows.were_written(&["c 0/1 0/0 - far"]);
    let near = object("Gizmo", "near", "spec: {uses: [{name: a}, {name: c}, {name: c}]}");
    plane.api.create(&near);
    rows.were_written(&["a 0/0 0/0 slow near", "c 0/1 0/0 - near,far"]);
    plane.api.patch(&path(&near), &yaml("spec: {uses: [{name: b}, {name: c}]}"));
    rows.were_written(&["a 0/0 0/0 slow -", "b 0/0 0/1 slow near"]);
    plane.api.delete(&path(&near));
    rows.were_written(&["b 0/0 0/1 slow -", "c 0/1 0/0 - far"]);
}

/// `expected` is the table, and the size of each row's `pods`.
fn assert_the_commands_agree(plane: &Plane, expected: ([&str; 3], &str)) {
    let policy = plane.write("policy.yaml", &plane.kubectl(&format!("get displaypolicy {WIDGETS} -o yaml")));
    let dump = plane.write("dump.yaml", &plane.kubectl("get widgets,gadgets,gizmos,pods,configmaps -A -o yaml"));
    for from in [String::new(), format!(" -f {dump}")] {
        let table = plane.statline(&format!("preview {WIDGETS} --policy {policy}{from}")).unwrap();
        assert_eq!(Table::parse(&table).select(CELLS), expected.0, "{from}");
        assert_eq!(plane.statline(&format!("eval size(pods) --policy {policy}{from}")).unwrap(), expected.1, "{from}");
    }
}

#[test]
fn cells_follow_owned_selected_and_matching_objects_and_only_their_rows_are_written() {
    let plane = plane_with(&["Widget", "Gadget", "Gizmo"]);
    let widgets = [
        object("Widget", "a", "spec: {selector: {app: x}, config: shared}"),
        object(
            "Widget",
            "b",
            "spec: {selector: {matchExpressions: [{key: app, operator: In, values: [y, z]}]}, config: shared}",
        ),
        object("Widget", "c", "spec: {selector: {}}"),
    ];
    create(&plane, &widgets);
    for namespace in ["default", "kube-public"] {
        plane.api.create(&object("ServiceAccount", "default", &format!("metadata: {{namespace: {namespace}}}")));
    }
    let (_, statline) = running(&plane, values(json!([{"name": WIDGETS, "spec": yaml(JOINED)}])));
    await_report(&plane, WIDGETS, "Ready", "");
    until_eq(["a 0/0 0/0 - -", "b 0/0 0/0 - -", "c 0/0 0/0 - -"], || plane.get("widget").select(CELLS));

    let mut rows = Rows { plane: &plane, watch: plane.api.watch(ALL_WIDGETS), writes: plane.writes("widgets") };
    assert_owned_objects_are_followed(&plane, &mut rows);
    assert_selected_objects_are_followed(&plane, &mut rows);
    assert_matching_objects_are_followed(&plane, &mut rows);

    // A row that asks for other objects follows those from then on.
    plane.api.patch(&path(&widgets[0]), &yaml("spec: {selector: {app: none}, config: unnamed}"));
    rows.watch.until(|_| true);
    rows.were_written(&["a 0/0 0/1 other -"]);
    create(&plane, &[pod("too-late", "default", "x"), pod("second", "default", "none")]);
    rows.were_written(&["a 0/0 0/2 other -"]);

    admission::await_webhook(&plane, &statline, &path(&widgets[0]));
    let answer = owner::replace_status(&plane.api, &plane.api.get(&path(&widgets[0])), &json!({"readyReplicas": 1}));
    assert_eq!(answer.unwrap()["status"], yaml("{readyReplicas: 1, parts: 0/0, pods: 0/2, mode: other, users: '-'}"));

    let table = ["a 0/0 0/2 other -", "b 0/0 0/1 slow -", "c 0/1 0/0 - far"];
    assert_eq!(plane.get("widget").select(CELLS), table);
    assert_the_commands_agree(&plane, (table, "2\n1\n0\n"));

    let policy = format!("/apis/statline.dev/v1alpha1/displaypolicies/{WIDGETS}");
    let mut fewer = yaml(JOINED);
    for list in ["related", "fields", "columns"] {
        fewer[list].as_array_mut().unwrap().pop();
    }
    for (spec, of_gizmos, users) in [(fewer, 0.0, "(no USERS)"), (yaml(JOINED), 1.0, "far")] {
        plane.api.patch(&policy, &json!({"spec": spec}));
        await_report(&plane, WIDGETS, "Ready", "");
        until_eq([1.0, of_gizmos], || [watches(&plane, "gadgets"), watches(&plane, "gizmos")]);
        until_eq([format!("0/1 {users}")], || plane.get("widget c").select("PARTS USERS"));
    }
    plane.api.delete(&policy);
    until_eq([0.0, 0.0], || [watches(&plane, "gadgets"), watches(&plane, "gizmos")]);
}

/// A policy with one field that counts the related kind, and one that does not read it.
fn counting(resource: &str) -> String {
    format!(
        "{{related: [{{name: others, resource: {resource}, match: {{self: self.metadata.name, other: other.spec.of}}}}],
          fields: [{{name: count, type: integer, expression: size(others)}}, {{name: size, type: integer, expression: self.spec.size}}],
          columns: [{{name: Count, field: count}}]}}"
    )
}

fn await_status(plane: &Plane, object: &Value, status: &str) {
    until_eq(yaml(status), || plane.api.get(&path(object))["status"].take());
}

#[test]
fn a_kind_that_is_missing_or_forbidden_is_named_and_holds_back_only_the_fields_that_read_it() {
    let plane = plane_with(&["Widget", "Gadget"]);
    let (widget, gadget) = (object("Widget", "w", "spec: {size: 1}"), object("Gadget", "g", "spec: {size: 1}"));
    create(&plane, &[widget.clone(), gadget.clone(), object("ConfigMap", "g", "{}")]);
    let rights = json!([{"name": WIDGETS, "related": [{"resource": "gizmos.example.com"}]}, {"name": GADGETS}]);
    let _running = running(&plane, values(rights));

    apply_policy(&plane, WIDGETS, &counting("gizmos.example.com"));
    apply_policy(&plane, GADGETS, &counting("configmaps").replace("other.spec.of", "other.metadata.name"));
    await_report(&plane, WIDGETS, "RelatedNotFound", "gizmos.example.com");
    await_report(&plane, GADGETS, "Forbidden", r#"{apiGroups: [""], resources: [configmaps], verbs: [list, watch]}"#);
    await_status(&plane, &widget, "size: 1");
    await_status(&plane, &gadget, "size: 1");
    let dump = plane.write("dump.yaml", &plane.kubectl("get widgets,displaypolicies -o yaml"));
    for from in [String::new(), format!(" -f {dump}")] {
        let shown = yaml(&plane.statline(&format!("preview {WIDGETS} -o json{from}")).unwrap());
        assert_eq!(shown["items"][0]["status"], json!({"size": 1}), "{from}");
    }

    let grant = |verb: &str| {
        let rule = json!({"apiGroups": [""], "resources": ["configmaps"], "verbs": [verb]});
        plane.api.patch(ROLE, &json!([{"op": "add", "path": "/rules/-", "value": rule}]));
    };
    let lists = || {
        let page = plane.api.get("/metrics");
        let labels = r#"resource="configmaps",scope="cluster",subresource="",verb="LIST""#;
        sum_series(page.as_str().unwrap(), "apiserver_request_duration_seconds_count", labels)
    };
    let (lists_before, writes) = (lists(), plane.writes("gadgets"));
    grant("list");

    // Meanwhile the other target goes on, and its related kind comes and goes.
    plane.api.create(&crd("Gizmo", "example.com"));
    await_status(&plane, &widget, "{count: 0, size: 1}");
    await_report(&plane, WIDGETS, "Ready", "");
    plane.api.create(&object("Gizmo", "one", "spec: {of: w}"));
    await_status(&plane, &widget, "{count: 1, size: 1}");
    plane.kubectl("delete crd gizmos.example.com");
    await_report(&plane, WIDGETS, "RelatedNotFound", "gizmos.example.com");
    await_status(&plane, &widget, "size: 1");

    until("a list has been allowed, and its watch refused", || lists() > lists_before);
    plane.api.patch(&path(&gadget), &json!({"spec": {"size": 2}}));
    await_status(&plane, &gadget, "size: 2");
    until_eq(writes + 1, || plane.writes("gadgets"));
    grant("watch");
    await_status(&plane, &gadget, "{count: 1, size: 2}");
    await_report(&plane, GADGETS, "Ready", "");
}

#[test]
fn a_whole_number_divides_as_a_double_in_a_target_and_in_a_related_object() {
    let plane = Plane::start(BINARY);
    let mut documents = Vec::new();
    for kind in ["Widget", "Gadget"] {
        let mut crd = crd(kind, "example.com");
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"] =
            yaml("{weight: {type: number}}");
        plane.api.create(&crd);
        documents.push(crd);
    }
    plane.await_crds();
    let objects = [object("Widget", "a", "spec: {weight: 3}"), object("Gadget", "b", "spec: {weight: 5, of: a}")];
    create(&plane, &objects);
    let spec = yaml(
        "
        related: [{name: others, resource: gadgets.example.com, match: {self: self.metadata.name, other: other.spec.of}}]
        fields:
          - {name: own, type: string, expression: string(self.spec.weight / 2)}
          - {name: other, type: string, expression: 'string(others[0].spec.weight / 2)'}
        columns: [{name: Own, field: own}, {name: Other, field: other}]
        ",
    );
    let _running = running(&plane, values(json!([{"name": WIDGETS, "spec": spec}])));
    await_status(&plane, &objects[0], "{own: '1.5', other: '2.5'}");

    documents.extend(objects);
    documents.push(json!({
        "apiVersion": "statline.dev/v1alpha1", "kind": "DisplayPolicy", "metadata": {"name": WIDGETS}, "spec": spec,
    }));
    let dump = plane.write("dump.json", &json!({"apiVersion": "v1", "kind": "List", "items": documents}).to_string());
    for source in [WIDGETS.to_owned(), format!("-f {dump}")] {
        let table = plane.statline(&format!("preview {source}")).unwrap();
        assert_eq!(Table::parse(&table).select("OWN OTHER"), ["1.5 2.5"], "{source}");
    }
}

#[test]
fn with_every_third_list_page_refused_a_thousand_rows_become_right_and_preview_ends() {
    let plane = plane_with(&["Widget", "Gadget"]);
    let name = |n: usize| format!("w{n:03}");
    let widgets = (0..1000).map(|n| object("Widget", &name(n), "spec: {size: 1}"));
    let gadgets = (0..1000).step_by(4).map(|n| object("Gadget", &name(n), &format!("spec: {{of: {}}}", name(n))));
    let mut objects: Vec<Value> = widgets.chain(gadgets).collect();
    // At this size a page holds fewer than 100.
    for object in &mut objects {
        object["metadata"]["annotations"] = json!({"padding": "x".repeat(10_500)});
    }
    std::thread::scope(|scope| {
        for part in objects.chunks(320) {
            scope.spawn(|| create(&plane, part));
        }
    });
    let expected: Vec<String> = (0..1000).map(|n| format!("{} {}", name(n), u8::from(n % 4 == 0))).collect();

    let release = plane.install(&values(json!([{"name": WIDGETS, "spec": yaml(&counting(GADGETS))}])));
    let token = plane.token(&release.name, &release.name);
    let throttle = Throttle::start(&plane, &token);
    let mut deployment = release.deployment(&plane);
    let variables = deployment["spec"]["template"]["spec"]["containers"][0]["env"].as_array_mut().unwrap();
    variables.push(json!({"name": "KUBECONFIG", "value": throttle.kubeconfig}));
    let _statline = Pod::start(&plane, &deployment, &release.cluster_ip(&plane));
    await_report(&plane, WIDGETS, "Ready", "");
    assert_eq!(plane.get("widget").select("NAME COUNT"), expected);
    assert!(throttle.patient_retries(ALL_WIDGETS) >= 4);
    assert!(throttle.patient_retries("/apis/example.com/v1/gadgets") >= 1);

    let throttle = Throttle::start(&plane, "admin");
    let table = plane.statline(&format!("preview {WIDGETS} -A --kubeconfig {}", throttle.kubeconfig)).unwrap();
    assert_eq!(Table::parse(&table).select("NAME COUNT"), expected);
    assert_eq!((throttle.served_and_refused(ALL_WIDGETS), throttle.patient_retries(ALL_WIDGETS)), ((11, 5), 5));
}
