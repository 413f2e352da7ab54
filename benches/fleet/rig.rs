//! A control plane with the fleet and the chart on it.

use harness::{Api, Plane, Pod, Release, fixtures, owner, repository, sum_series, until_eq, upstream};
use serde_json::{Value, json};

use crate::{
    load,
    model::{self, Member},
    probes::await_count,
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_statline");
/// kubectl's page size.
pub const PAGE: usize = 500;

pub struct Rig {
    pub plane: Plane,
    pub release: Release,
    /// A client with statline's own ServiceAccount, so that the server treats both alike.
    pub bare: Api,
    pub members: Vec<Member>,
    /// How many services the first MultiClusterService wants beyond its three.
    pub extra: usize,
}

impl Rig {
    /// With every object in the one cluster.
    pub fn local(clusters: usize) -> Self {
        let members: Vec<Member> = (0..clusters).map(Member::new).collect();
        let plane = plane_with_crds();
        load::fleet(&plane, &members, |member| [member.managed_objects(), member.hosted_objects()].concat());
        Self::install(plane, members, &[])
    }

    /// `regions` are the chart's value.
    pub fn install(plane: Plane, members: Vec<Member>, regions: &[Value]) -> Self {
        plane.api.create(&model::large_crd());
        (1..3).for_each(|source| plane.api.create(&model::multi_cluster_service(source, 0)));
        let k0rdent = json!({ "provisioningTimeout": "24h", "regions": regions });
        let release = plane.install(&json!({ "k0rdent": k0rdent, "admission": { "gracePeriod": "0s" } }));
        let bare = Api::new(&plane.url(), &plane.token(&release.name, &release.name));
        Self { plane, release, bare, members, extra: 0 }
    }

    pub fn path(&self, index: usize) -> String {
        format!("{}/{}", fixtures::DEPLOYMENTS, self.members[index].name)
    }

    /// Starts statline, and waits until it has looked at every cluster.
    pub fn start(&self) -> Pod {
        let pod = self.release.pod(&self.plane);
        self.await_synced(&pod);
        pod
    }

    pub fn await_synced(&self, pod: &Pod) {
        await_count("statline is listing", 1, || pod.metric("statline_synced", "") as usize);
        await_count("statline is computing", self.members.len(), || pod.metric("statline_clusters", "") as usize);
    }

    /// Replaces a status as the owner does, and returns how many seconds the write took.
    pub fn write_as_owner(&self, index: usize, note: &str) -> f64 {
        loop {
            let (read, status) = (self.plane.api.get(&self.path(index)), self.members[index].status(note));
            let started = std::time::Instant::now();
            match owner::replace_status(&self.plane.api, &read, &status) {
                Err((409, _)) => {}
                reply => return reply.map(|_| started.elapsed().as_secs_f64()).expect("the owner's write succeeds"),
            }
        }
    }

    pub fn edit_multi_cluster_service(&self, spec: &Value) {
        self.plane.api.patch(&harness::path(&model::multi_cluster_service(1, 0)), &json!({ "spec": spec }));
    }

    /// The patches of ClusterDeployments and of CRDs that the server has seen, refused ones too. The owner uses PUT.
    pub fn patches(&self) -> usize {
        let page = self.plane.api.get("/metrics");
        let lines = page.as_str().unwrap_or_default().lines().filter(|line| line.contains(r#"verb="PATCH""#));
        let patches = Vec::from_iter(lines).join("\n");
        let count = |resource| sum_series(&patches, "apiserver_request_total", &format!(r#"resource="{resource}""#));
        (count("clusterdeployments") + count("customresourcedefinitions")) as usize
    }

    /// The patches that follow from `cause`. A new ClusterDeployment, once filled in, shows that no more are queued.
    pub fn patches_after(&self, cause: impl FnOnce()) -> usize {
        let before = self.patches();
        cause();
        let mut marker = fixtures::deployment("marker", "");
        marker.as_object_mut().and_then(|marker| marker.remove("status"));
        self.plane.api.create(&marker);
        until_eq("Pending", || self.plane.api.get(&harness::path(&marker))["status"]["shortStatus"].take());
        self.plane.api.delete(&harness::path(&marker));
        await_count("counting", before + 1, || self.patches());
        self.patches() - before - 1
    }

    /// Hands over each page of a list, as text.
    pub fn list(&self, collection: &str, mut each: impl FnMut(&str)) {
        #[derive(serde::Deserialize)]
        struct Page {
            metadata: Value,
        }
        let mut token = String::new();
        loop {
            let page = self.bare.text("GET", &format!("{collection}?limit={PAGE}&continue={token}"), "", String::new());
            let page = page.unwrap_or_else(|error| panic!("{collection}: {error:?}"));
            each(&page);
            match serde_json::from_str::<Page>(&page).expect("a list").metadata["continue"].as_str() {
                Some(next) if !next.is_empty() => token = next.to_owned(),
                _ => return,
            }
        }
    }

    /// How many rows say what the model says.
    pub fn right_rows(&self) -> usize {
        let mut shown: Vec<String> = Vec::new();
        self.list(fixtures::DEPLOYMENTS, |page| {
            let page: Value = page.parse().expect("a list");
            shown.extend(page["items"].as_array().into_iter().flatten().map(model::shown));
        });
        shown.iter().zip(&self.members).filter(|(shown, member)| **shown == member.row(self.extra)).count()
    }
}

/// It has every kind that statline reads.
pub fn plane_with_crds() -> Plane {
    let plane = Plane::start_with(BINARY, &[]);
    if std::env::var_os("STATLINE_UPSTREAM").is_some() {
        ["k0rdent-v1.11.4", "cluster-api"].iter().for_each(|folder| plane.apply_crds(&upstream(folder)));
        plane.apply_crds(&upstream("others/helmreleases.yaml"));
    } else {
        plane.apply_crds(&repository("crds/standalone"));
        plane.statline("restore").expect("the overlay comes off");
        plane.api.create(&fixtures::open_crd("HelmRelease", "helm.toolkit.fluxcd.io/v2"));
    }
    fixtures::sveltos_crds().iter().for_each(|crd| plane.api.create(crd));
    plane.api.create(&fixtures::open_crd("SveltosCluster", "lib.projectsveltos.io/v1beta1"));
    for (kind, group) in [("Region", "k0rdent.mirantis.com"), ("ClusterProfile", "config.projectsveltos.io")] {
        let mut crd = fixtures::open_crd(kind, &format!("{group}/v1beta1"));
        crd["spec"]["scope"] = json!("Cluster");
        plane.api.create(&crd);
    }
    plane.await_crds();
    plane
}

/// Stops a replica cleanly, so that the next need not wait for its Lease.
pub fn stop(mut pod: Pod) {
    pod.signal("TERM");
    assert!(pod.wait().success(), "{}", pod.log());
}
