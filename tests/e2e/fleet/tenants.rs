//! The commands with narrow rights, and beside an install with other settings.

use super::*;

#[test]
fn a_tenant_gets_answers_from_what_can_be_read_and_hears_what_cannot() {
    let plane = standalone();
    create(&plane, &[open_crd("Machine", "cluster.x-k8s.io/v1beta2")]);
    plane.await_crds();
    create(&plane, &sample_fleet());
    let mut starting = deployment("slow", "");
    starting["status"] = status(&[condition("CAPIClusterSummary", "False", "IssuesReported", "no machine yet")]);
    let machine = json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Machine",
        "metadata": {"name": "slow-0", "namespace": "default", "labels": {"cluster.x-k8s.io/cluster-name": "slow"}},
        "status": {"phase": "Provisioning", "conditions": [condition("Ready", "False", "NotReady", "* no capacity\n* no node")]},
    });
    create(&plane, &[starting, cluster("slow", 0, 3), machine]);
    let _running = running(&plane, json!({"k0rdent": {"provisioningTimeout": "5h", "aggregateRoles": true}}));
    until_eq("slow Provisioning 0/3 0/3", || rows(&plane)[3].clone());

    // An hour on, the default timeout would be over.
    let later = format!("--now {:.0}", jiff::Timestamp::now() + jiff::SignedDuration::from_hours(1));
    let why = plane.statline(&format!("why slow {later}")).unwrap();
    assert!(why.contains("slow is Provisioning") && why.contains("    * no capacity\n    * no node"), "{why}");

    plane.kubectl("create serviceaccount tenant");
    plane.kubectl("create role tenant --verb=get,list --resource=clusterdeployments,servicesets");
    plane.kubectl("create rolebinding tenant --role=tenant --serviceaccount=default:tenant");
    let kubeconfig = plane.kubeconfig_for("tenant", &plane.token("default", "tenant"));
    let as_tenant = |args: &str| {
        let mut command = plane.command(BINARY);
        command.args(args.split(' ')).arg("--kubeconfig").arg(&kubeconfig);
        command
    };
    until("the role is in force", || output(&mut as_tenant("preview"), "").is_ok());
    let (table, warnings) = both_outputs(&mut as_tenant("preview"));
    assert_eq!(Table::parse(&table).select("NAME SERVICES NODES")[1..3], ["cluster2 3/5 5/5", "cluster3 2/2 3/3"]);
    for unread in ["the CRD", "DisplayPolicies", "multiclusterservices", "clusters.cluster.x-k8s.io", "stored cells"] {
        assert!(warnings.contains(unread), "{warnings}");
    }
    let (why, _) = both_outputs(&mut as_tenant(&format!("why slow {later}")));
    assert!(why.contains("slow is Provisioning"), "{why}");

    // Only the controller can see this fault.
    plane.api.set_status(&cluster("cluster3", 1, 3));
    until_eq("cluster3 Degraded 2/2 1/3", || rows(&plane)[2].clone());
    assert!(both_outputs(&mut as_tenant("why cluster3")).0.contains("cluster3 is Degraded"));
    assert!(output(&mut as_tenant("why cluster3 --exit-code"), "").is_err());
    let error = output(&mut as_tenant("why -A --all"), "").unwrap_err();
    assert!(error.contains("could not read any kind"));
    assert!(error.contains("use -n in place of -A"), "{error}");

    // No controller aggregates roles here, so the one for tenants is bound as k0rdent's would be.
    let role =
        plane.get("clusterrole -l k0rdent.mirantis.com/aggregate-to-namespace-viewer=true").select("NAME").concat();
    plane.kubectl(&format!("create rolebinding reader --clusterrole={role} --serviceaccount=default:tenant"));
    until("the Machine is in sight", || both_outputs(&mut as_tenant("why slow")).0.contains("no capacity"));
    assert!(output(&mut as_tenant("preview -n kube-system"), "").unwrap_err().contains("forbidden"));
    assert!(both_outputs(&mut as_tenant("why slow")).1.contains("multiclusterservices"));
}

#[test]
fn suggested_values_install_and_give_tables() {
    let plane = Plane::start(BINARY);
    let mut widgets = crd("Widget", "example.com");
    let version = &mut widgets["spec"]["versions"][0];
    version["schema"]["openAPIV3Schema"]["properties"]["status"]["properties"]["replicas"] = json!({"type": "integer"});
    version["additionalPrinterColumns"] = json!([{"name": "Size", "type": "string", "jsonPath": ".spec.size"}]);
    widgets["spec"]["names"]["shortNames"] = json!(["wg"]);
    create(
        &plane,
        &[widgets, crd("Certificate", "cert-manager.io"), crd("Kustomization", "kustomize.toolkit.fluxcd.io")],
    );
    plane.await_crds();
    let status =
        json!({"replicas": 2, "readyReplicas": 1, "conditions": [condition("Ready", "False", "Failed", "no disk")]});
    let metadata = json!({"name": "a", "namespace": "default"});
    plane.api.create(&json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": metadata, "spec": {"size": "L"}, "status": status}));

    let values = yaml(&plane.statline("suggest wg").unwrap());
    assert_eq!(values["policies"].as_array().unwrap()[..2], ["cert-manager", "kustomization"]);
    let _running = running(&plane, values);
    until_eq(["a 1/2 Failed L"], || plane.get("widget").select("NAME READY STATUS SIZE"));
    let why = plane.statline("why Widget/a").unwrap();
    assert!(why.starts_with("Widget default/a is Failed, for "), "{why}");
    assert!(why.contains("\n  - no disk\n") && why.contains("readyRatio"), "{why}");
    assert!(plane.statline("wait wg/a").unwrap_err().contains("a is Failed: no disk"));
    assert_eq!(plane.statline("preview --policy flux").unwrap(), "");
}
