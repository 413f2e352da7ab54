//! Does to a copy of a target what the controller does to the cluster.

use anyhow::{Context, Result, anyhow, bail};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Objects, Store, World};
use crate::{
    api::meta::Key,
    client::Listing,
    inspect::{report::Report, selectors::FieldFilter},
    overlay::{Crd, Omission, PrinterColumn, Shape},
    reconcile::{
        plan::{Fitted, Plan},
        view::{Input, View},
    },
    source::{
        Computed, Fields, Pass, WORD,
        registry::{self, Registry},
    },
};

pub struct Target {
    pub view: View,
    /// The columns of plain kubectl.
    pub columns: Vec<PrinterColumn>,
    pub objects: Objects,
    fields: Option<FieldFilter>,
}

/// One object, computed.
pub struct Row {
    pub input: Input,
    /// The display fields that the object has.
    pub stored: Fields,
    /// Those that it was computed from.
    previous: Fields,
    pub computed: Computed,
}

impl World {
    /// With a `name`, only the objects of that name.
    pub async fn target(&mut self, target: &str, name: Option<&str>) -> Result<Target> {
        let definition = self.definition(target).await?;
        self.adopt_settings(&definition.text);
        let policy = self.policy(target).await?;
        let mut plan = Plan::new(target, self.built_in.source(target), policy.as_ref());
        let fitted = plan.fit(&Crd::parse(&definition.text).context(target.to_owned())?, &[], false);
        if let Some(problem) = plan.rejected.or(plan.incomplete) {
            if fitted.as_ref().is_none_or(|fitted| fitted.choice.spec.is_none()) {
                bail!("{target}: the DisplayPolicy is not valid: {}", problem.message);
            }
            self.say(format!(
                "warning: {target}: showing status.applied, as the spec is not valid: {}",
                problem.message
            ));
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

        let objects = self.objects_and_related(target, &view, name).await?;
        if definition.assumed && objects.is_empty() && matches!(self.store, Store::Files(_)) && name.is_none() {
            self.say(format!(
                "The files have no objects of {target}. If its plural is irregular, add its CRD to them."
            ));
        }
        Ok(Target { view, columns: crd.columns(&version), objects, fields: self.fields.clone() })
    }

    /// So that a command gives the word that kubectl does.
    fn adopt_settings(&mut self, crd: &str) {
        let settings = crate::overlay::Crd::parse(crd).map(|mut crd| crd.settings()).unwrap_or_default();
        let installed = registry::installed_timeout(&settings);
        if installed.is_some() && self.installed_timeout.is_none() {
            self.installed_timeout = installed;
            self.built_in = Registry::new(self.rules.options(installed));
        }
    }

    /// A mistyped field would select nothing, or with `!=` everything.
    fn check_field_selector(&self, view: &View, crd: &str) -> Result<()> {
        for path in self.fields.iter().flat_map(FieldFilter::paths) {
            let is_ours = view.fields().iter().any(|field| path.strip_prefix("status.") == Some(&field.name));
            let is_on_the_crd = crd.contains(&format!(r#""jsonPath":".{path}""#));
            if !is_ours && !is_on_the_crd && !matches!(path, "metadata.name" | "metadata.namespace") {
                bail!("field label not supported: {path}");
            }
        }
        Ok(())
    }

    pub async fn objects(&self, target: &str, shape: &Shape) -> Result<Objects> {
        let listing = self.listing(shape, None);
        let objects = match &self.store {
            Store::Files(files) => files.objects(target, listing.namespace.as_deref()),
            Store::Cluster(cluster) => cluster.objects(&listing).await?,
        };
        Ok(self.selected(objects, None))
    }

    /// If there are any objects, the view's related ones are read too, unless they have been.
    async fn objects_and_related(&mut self, target: &str, view: &View, name: Option<&str>) -> Result<Objects> {
        let listing = self.listing(&view.shape, name);
        let namespace = listing.namespace.as_deref();
        let mut unfed = view.related();
        unfed.retain(|related| !self.is_fed(related, namespace));

        let objects = match &self.store {
            Store::Cluster(cluster) => self.selected(cluster.objects_and_related(self, &listing, &unfed).await?, name),
            Store::Files(files) => {
                let objects = self.selected(files.objects(target, namespace), name);
                // Only files must be right; in a cluster, one odd object spoils no other row.
                for (key, json) in &objects {
                    if let Some(error) = view.read(key, json).0.unreadable() {
                        bail!("{} {key}: {error}", view.shape.resource.kind);
                    }
                }
                for related in unfed.iter().filter(|_| !objects.is_empty()) {
                    self.feed(&**related, namespace, &objects).await?;
                }
                objects
            }
        };
        if !objects.is_empty() {
            self.fed.extend(unfed.into_iter().map(|related| (related, listing.namespace.clone())));
        }
        Ok(objects)
    }

    fn listing(&self, shape: &Shape, name: Option<&str>) -> Listing {
        Listing {
            namespace: self.namespace.clone().filter(|_| shape.namespaced),
            fields: name.map(|name| format!("metadata.name={name}")),
            ..Listing::all(shape.resource.clone())
        }
    }

    fn selected(&self, mut objects: Objects, name: Option<&str>) -> Objects {
        objects.retain(|key, _| name.is_none_or(|name| key.name == name));
        objects.retain(|_, json| self.labels.as_ref().is_none_or(|labels| labels.matches(json)));
        objects
    }
}

impl Target {
    pub fn kind(&self) -> &str {
        &self.view.shape.resource.kind
    }

    pub fn has_word(&self) -> bool {
        self.view.fields().iter().any(|field| field.name == WORD)
    }

    pub fn row(&self, key: &Key, json: &str, now: Timestamp) -> Result<Row> {
        self.row_after(None, key, json, now)
    }

    /// `previous` takes the place of the fields that the object has.
    pub fn row_after(&self, previous: Option<Fields>, key: &Key, json: &str, now: Timestamp) -> Result<Row> {
        let (input, stored) = self.view.read(key, json);
        let previous = previous.unwrap_or_else(|| stored.clone());
        let computed = self.view.compute(key, &input, &mut Pass::new(now, &previous));
        let computed =
            computed.map_err(|postponed| anyhow!("{} {key} cannot be computed: {postponed:?}", self.kind()))?;
        Ok(Row { input, stored, previous, computed })
    }

    pub fn is_selected(&self, json: &str, row: &Row) -> Result<bool> {
        let Some(fields) = &self.fields else { return Ok(true) };
        Ok(fields.matches(&self.object(json, row)?))
    }

    pub fn report(&self, key: &Key, row: Row, now: Timestamp) -> Report {
        let explanation = row.input.explain(&mut Pass::new(now, &row.previous), &row.computed);
        Report::new(self.kind(), key, &row.stored, row.computed.fields, explanation)
    }

    /// The object as kubectl would print it, with statline installed.
    pub fn object(&self, json: &str, row: &Row) -> Result<Value> {
        let mut object: Value = serde_json::from_str(json)?;
        for field in self.view.fields() {
            json_patch::merge(&mut object, &json!({ "status": { &field.name: row.computed.fields.get(&field.name) } }));
        }
        json_patch::merge(&mut object, &json!({ "metadata": { "managedFields": null } }));
        Ok(object)
    }
}
