//! Does to a copy of a target what the controller does to the cluster.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use statline_core::{
    overlay::{Crd, Omission, PrinterColumn, Shape},
    reconcile::{
        plan::{Fitted, StoredPolicy},
        view::View,
    },
    related::{Presence, Related, Selection, Targets},
    source::{WORD, built_in::Registry},
};

use super::{Backend, Objects, Reader, cluster};
use crate::{
    cli::inspect::selectors::FieldFilter,
    cluster::{Listing, watch::load::Load},
};

pub struct Target {
    /// The name of its CRD.
    pub name: String,
    pub view: View,
    /// The columns of plain kubectl.
    pub columns: Vec<PrinterColumn>,
    pub objects: Objects,
    pub(super) fields: Option<FieldFilter>,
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
    /// A target with its objects and theirs. With a `name`, only the objects of that name.
    pub async fn target(&self, target: &str, name: Option<&str>) -> Result<Target> {
        let policy = self.policy(target).await?;
        let mut target = self.plan(target, policy.as_ref()).await?;
        self.fill(&mut target, name).await?;
        Ok(target)
    }

    /// A target with no objects yet.
    pub async fn plan(&self, target: &str, policy: Option<&StoredPolicy>) -> Result<Target> {
        let definition = self.definition(target).await?;
        let mut live = Crd::parse(&definition.text).context(target.to_owned())?;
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
                Omission::ColumnNotFound(column) if definition.assumed => {
                    self.say(format!("The owner's column {column} is left out, because the CRD is not at hand."));
                }
                _ => self.say(format!("warning: {target}: {omission}")),
            }
        }

        let shape = crd.shape().with_context(|| format!("{target} does not serve its storage version"))?;
        let version = crd.preferred_version().unwrap_or_default();
        let view = View::new(&choice, shape);
        self.check_field_selector(&view, &definition.text)?;
        Ok(Target {
            name: target.to_owned(),
            view,
            columns: crd.columns(&version),
            objects: Objects::new(),
            fields: self.fields.clone(),
            is_live: matches!(self.backend, Backend::Cluster(_)),
            is_assumed: definition.assumed,
            listed: None,
            loads: Vec::new(),
        })
    }

    /// A mistyped field would select nothing, or with `!=` everything.
    fn check_field_selector(&self, view: &View, crd: &str) -> Result<()> {
        for path in self.fields.iter().flat_map(FieldFilter::paths) {
            let is_ours = path.strip_prefix("status.").is_some_and(|name| view.computes(name));
            let is_on_the_crd = crd.contains(&format!(r#""jsonPath":".{path}""#));
            if !is_ours && !is_on_the_crd && !matches!(path, "metadata.name" | "metadata.namespace") {
                bail!("field label not supported: {path}");
            }
        }
        Ok(())
    }

    /// Reads the target's objects, and then, if there are any, the related ones. So no related object is older.
    pub async fn fill(&self, target: &mut Target, name: Option<&str>) -> Result<()> {
        let listing = self.listing(&target.view.shape, name);
        let (objects, version) = self.list(&target.name, &listing, name).await?;
        target.objects = objects;
        target.listed = version.map(|version| (listing.clone(), version));
        if !target.is_live {
            target.check_files(self, name)?;
        }
        if target.objects.is_empty() {
            return Ok(());
        }

        let targets = Targets { resource: &target.name, objects: &target.objects };
        let has_all_targets = name.is_none() && self.labels.is_none();
        for related in target.view.related() {
            if self.built_in.lock().as_mut().is_some_and(|built_in| built_in.reuse(&related, &listing.namespace)) {
                continue;
            }
            let load = self.load(&*related, &targets, listing.namespace.as_deref(), has_all_targets).await?;
            if let Some(built_in) = self.built_in.lock().as_mut()
                && !load.is_narrowed
            {
                built_in.complete.push((related.clone(), listing.namespace.clone()));
            }
            target.loads.push((related, load));
        }
        Ok(())
    }

    pub async fn objects(&self, target: &str, shape: &Shape) -> Result<Objects> {
        Ok(self.list(target, &self.listing(shape, None), None).await?.0)
    }

    async fn list(&self, target: &str, listing: &Listing, name: Option<&str>) -> Result<(Objects, Option<String>)> {
        match &self.backend {
            Backend::Cluster(servers) => {
                let (objects, version) = cluster::list(&servers.local, listing, &Selection::All).await?;
                Ok((objects, Some(version)))
            }
            Backend::Files(files) => {
                let mut objects = files.objects(target, listing.namespace.as_deref());
                objects.retain(|key, _| name.is_none_or(|name| key.name == name));
                objects.retain(|_, json| self.labels.as_ref().is_none_or(|labels| labels.matches(json)));
                Ok((objects, None))
            }
        }
    }

    fn listing(&self, shape: &Shape, name: Option<&str>) -> Listing {
        Listing {
            namespace: if shape.namespaced { self.namespace.clone() } else { None },
            labels: self.labels.as_ref().map(|labels| labels.text.clone()),
            fields: name.map(|name| format!("metadata.name={name}")),
            ..Listing::all(shape.resource.clone())
        }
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
    fn check_files(&self, reader: &Reader, name: Option<&str>) -> Result<()> {
        if self.is_assumed && self.objects.is_empty() && name.is_none() {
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
