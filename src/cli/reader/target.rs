//! Does to a copy of a target what the controller does to the cluster.

use std::{
    collections::BTreeSet,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use anyhow::{Context, Result, bail};
use statline_core::{
    api::{meta::Key, policy::WriteTo},
    overlay::{Crd, Omission, PrinterColumn, Shape},
    reconcile::{plan::Fitted, view::View},
    related::{Presence, Related, Selection, Targets},
    source::{WORD, built_in::Registry},
};

use super::{
    Backend, Objects, Reader,
    cells::stored_cells,
    cluster,
    rules::{Basis, Rules, RulesFor},
};
use crate::{
    cli::inspect::selectors::{FieldFilter, LabelFilter},
    cluster::{Listing, watch::load::Load},
};

/// What the API server lets a user select Pods by.
const POD_FIELDS: [&str; 7] = [
    "spec.nodeName",
    "spec.restartPolicy",
    "spec.schedulerName",
    "spec.serviceAccountName",
    "status.nominatedNodeName",
    "status.phase",
    "status.podIP",
];

pub struct Target {
    /// The name of its CRD.
    pub name: String,
    pub view: View,
    /// The columns of plain kubectl.
    pub columns: Vec<PrinterColumn>,
    pub objects: Objects,
    pub query: Query,
    pub basis: Basis,
    /// Some of its words may be guesses.
    pub has_conventions: bool,
    /// It is on a cluster, where an installed statline may be keeping its cells.
    pub(super) is_live: bool,
    is_assumed: bool,
    /// Its list, and the version that a watch can go on from.
    pub listed: Option<(Listing, String)>,
    pub loads: Vec<(Arc<dyn Related>, Load)>,
}

/// The built-in views, and those of their related sets that hold all of a namespace, or with `None` all.
pub struct BuiltIn {
    registry: Registry,
    complete: Vec<(Arc<dyn Related>, Option<String>)>,
}

impl Reader {
    /// What the command's flags select. With `names`, only the objects of those names.
    pub fn query(&self, names: impl IntoIterator<Item = String>) -> Query {
        let (namespace, labels, fields) = (self.namespace.clone(), self.labels.clone(), self.fields.clone());
        Query { namespace, labels, fields, names: names.into_iter().collect() }
    }

    /// A target with its objects and theirs.
    pub async fn target(&self, name: &str, query: &Query, wanted: RulesFor) -> Result<Target> {
        let mut target = self.plan(name, self.rules(name, wanted).await?, query, wanted).await?;
        self.read_objects(&mut target).await?;
        // The installed policy is not known, so what it has stored is better than any other rules.
        let is_a_fallback = matches!(target.basis, Basis::ShippedPolicy | Basis::Conventions);
        let has_cells = target.objects.values().any(|json| stored_cells(json).contains_key(WORD));
        if is_a_fallback && has_cells && self.policies_are_hidden.load(Relaxed) {
            let cells = self.plan(name, Rules::conventions(Basis::StoredCells, wanted), query, wanted).await?;
            return Ok(Target { objects: target.objects, listed: target.listed, ..cells });
        }
        self.read_related(&mut target).await?;
        Ok(target)
    }

    /// Says which rules were taken, unless the user has chosen them.
    pub fn say_basis(&self, target: &Target) {
        if !matches!(target.basis, Basis::GivenPolicy | Basis::BuiltInView)
            && (target.is_live || target.basis != Basis::InstalledPolicy)
        {
            self.say(format!("{} are judged by {}.", target.name, target.basis.in_words()));
        }
    }

    /// A target with no objects yet.
    async fn plan(
        &self,
        target: &str,
        Rules { basis, mut policy }: Rules,
        query: &Query,
        wanted: RulesFor,
    ) -> Result<Target> {
        let definition = self.definition(target).await?;
        let mut live = Crd::parse(&definition.text).context(target.to_owned())?;
        if definition.is_hidden && (wanted == RulesFor::Table || basis == Basis::BuiltInView) {
            self.say(format!(
                "warning: you may not read the CRD {target}, so its installed columns and settings are not known."
            ));
        }
        if basis == Basis::BuiltInView && self.policies_are_hidden.load(Relaxed) {
            self.say("warning: you may not read DisplayPolicies, so only one given with --policy counts.".to_owned());
        }
        if let Some(spec) = policy.as_mut().and_then(|policy| policy.spec.as_mut()) {
            // A command can judge a kind in which the controller could store nothing.
            let is_for_any_kind = spec.for_group || matches!(basis, Basis::Conventions | Basis::StoredCells);
            if is_for_any_kind && spec.write_to != Some(WriteTo::None) && !live.has_status_subresource() {
                (spec.for_group, spec.write_to) = (false, Some(WriteTo::Object));
            }
            if wanted == RulesFor::Table
                && basis == Basis::GivenPolicy
                && !definition.assumed
                && !self.shipped.contains(target)
                && !self.is_built_in(target)
            {
                for path in statline_policy::paths_not_in(&serde_json::from_str(&definition.text)?, spec) {
                    self.say(format!("warning: {target}: the policy reads {path}, which the CRD's schema lacks."));
                }
            }
        }
        let policy = policy.as_ref();
        let mut source = None;
        if self.is_built_in(target) {
            // With the controller's settings, a command gives the word that kubectl does.
            let make = || BuiltIn {
                registry: crate::built_in::views(self.view_flags.options(&live.settings())),
                complete: Vec::new(),
            };
            source = self.built_in.lock().get_or_insert_with(make).registry.source(target);
        }

        let mut plan = statline_policy::plan(target, source, policy);
        let fitted = plan.fit(&live, &[], false);
        if let Some(problem) = plan.rejected.or(plan.incomplete) {
            let message = problem.message;
            if fitted.as_ref().is_none_or(|fitted| fitted.choice.spec.is_none()) {
                bail!("{target}: the DisplayPolicy is not valid: {message}");
            }
            self.say(format!("warning: {target}: showing status.applied, as the spec is not valid: {message}"));
        }
        let Fitted { choice, mut crd, omissions, .. } = fitted.context("no overlay fits the CRD")?;
        for omission in omissions {
            match omission {
                Omission::PathNotFound { .. } | Omission::NotSelectable(_) if definition.assumed => {}
                Omission::ColumnNotFound(_) if wanted == RulesFor::Word => {}
                Omission::ColumnNotFound(column) if definition.assumed => {
                    self.say(format!("The owner's column {column} is left out, because the CRD is not at hand."));
                }
                _ => self.say(format!("warning: {target}: {omission}")),
            }
        }

        let shape = crd.shape().with_context(|| format!("{target} does not serve its storage version"))?;
        let version = crd.preferred_version().unwrap_or_default();
        let view = View::new(&choice, shape);
        query.check_field_selector(&view, &definition.text)?;
        Ok(Target {
            name: target.to_owned(),
            view,
            columns: crd.columns(&version),
            objects: Objects::new(),
            query: query.clone(),
            basis,
            has_conventions: choice.spec.is_some_and(|spec| spec.conventions),
            is_live: matches!(self.backend, Backend::Cluster(_)),
            is_assumed: definition.assumed,
            listed: None,
            loads: Vec::new(),
        })
    }

    async fn read_objects(&self, target: &mut Target) -> Result<()> {
        let listing = target.query.listing(&target.view.shape);
        let (objects, version) = self.list(&target.name, &listing, &target.query).await?;
        target.objects = objects;
        target.listed = version.map(|version| (listing, version));
        if target.is_live { Ok(()) } else { target.check_files(self) }
    }

    /// They are read after the target's own objects, so that none is older.
    async fn read_related(&self, target: &mut Target) -> Result<()> {
        if target.objects.is_empty() {
            return Ok(());
        }
        let namespace = target.query.listing(&target.view.shape).namespace;
        let has_all_targets = target.query.names.is_empty() && target.query.labels.is_none();
        for related in target.view.related() {
            if self.built_in.lock().as_mut().is_some_and(|built_in| built_in.reuse(&related, &namespace)) {
                continue;
            }
            let load = self.load(&*related, &target.as_targets(), namespace.as_deref(), has_all_targets).await?;
            if let Some(built_in) = self.built_in.lock().as_mut()
                && !load.is_narrowed
            {
                built_in.complete.push((related.clone(), namespace.clone()));
            }
            target.loads.push((related, load));
        }
        Ok(())
    }

    pub async fn objects(&self, target: &str, shape: &Shape) -> Result<Objects> {
        let query = self.query([]);
        Ok(self.list(target, &query.listing(shape), &query).await?.0)
    }

    async fn list(&self, target: &str, listing: &Listing, query: &Query) -> Result<(Objects, Option<String>)> {
        let (mut objects, version) = match &self.backend {
            Backend::Cluster(servers) => {
                let (objects, version) = cluster::list(&servers.local, listing, &Selection::All).await?;
                (objects, Some(version))
            }
            Backend::Files(files) => {
                let mut objects = files.objects(target, listing.namespace.as_deref());
                objects.retain(|_, json| query.labels.as_ref().is_none_or(|labels| labels.matches(json)));
                (objects, None)
            }
        };
        objects.retain(|key, _| query.has(key));
        Ok((objects, version))
    }
}

/// Which objects of a kind a command is about.
#[derive(Clone, Default)]
pub struct Query {
    pub namespace: Option<String>,
    /// With none, any name will do.
    pub names: BTreeSet<String>,
    pub labels: Option<LabelFilter>,
    pub fields: Option<FieldFilter>,
}

impl Query {
    pub fn has(&self, key: &Key) -> bool {
        self.names.is_empty() || self.names.contains(key.name.as_str())
    }

    /// The server selects by one name only. Several share a list and a watch of all.
    pub fn field_selector(names: &BTreeSet<String>) -> Option<String> {
        names.first().filter(|_| names.len() == 1).map(|name| format!("metadata.name={name}"))
    }

    fn listing(&self, shape: &Shape) -> Listing {
        Listing {
            namespace: if shape.namespaced { self.namespace.clone() } else { None },
            labels: self.labels.as_ref().map(|labels| labels.text.clone()),
            fields: Self::field_selector(&self.names),
            ..Listing::all(shape.resource.clone())
        }
    }

    /// A mistyped field would select nothing, or with `!=` everything.
    fn check_field_selector(&self, view: &View, crd: &str) -> Result<()> {
        for path in self.fields.iter().flat_map(FieldFilter::paths) {
            let is_ours = path.strip_prefix("status.").is_some_and(|name| view.computes(name));
            let is_on_the_crd = crd.contains(&format!(r#""jsonPath":".{path}""#));
            let is_a_pod_s = view.shape.resource.plural == "pods" && POD_FIELDS.contains(&path);
            if !is_ours && !is_on_the_crd && !is_a_pod_s && !matches!(path, "metadata.name" | "metadata.namespace") {
                bail!("field label not supported: {path}");
            }
        }
        Ok(())
    }
}

impl BuiltIn {
    /// Whether `related` has all that `namespace` takes. If not, it is about to be filled anew.
    fn reuse(&mut self, related: &Arc<dyn Related>, namespace: &Option<String>) -> bool {
        self.complete.retain(|(other, within)| !Arc::ptr_eq(other, related) || within == namespace);
        self.complete.iter().any(|(other, _)| Arc::ptr_eq(other, related))
    }
}

impl Target {
    pub fn kind(&self) -> &str {
        &self.view.shape.resource.kind
    }

    pub fn as_targets(&self) -> Targets<'_> {
        Targets { resource: &self.name, objects: &self.objects, are_named: !self.query.names.is_empty() }
    }

    pub fn has_word(&self) -> bool {
        self.view.computes(WORD)
    }

    /// A related kind that the user may not list.
    pub fn forbidden(&self) -> Option<String> {
        for related in self.view.related() {
            for (need, presence) in related.presences() {
                if presence == Presence::Forbidden {
                    return Some(need.to_string());
                }
            }
        }
        None
    }

    /// Only files must be right; in a cluster, one odd object spoils no other row.
    fn check_files(&self, reader: &Reader) -> Result<()> {
        let has_objects = matches!(&reader.backend, Backend::Files(files) if files.has(&self.name));
        if self.is_assumed && !has_objects && self.query.names.is_empty() {
            let target = &self.name;
            reader.say(format!(
                "The files have no objects of {target}. If its plural is irregular, add its CRD to them."
            ));
        }
        for (key, json) in &self.objects {
            if let Some(error) = self.view.read(key, json).0.unreadable() {
                bail!("{} {key}: {error}", self.kind());
            }
        }
        Ok(())
    }
}
