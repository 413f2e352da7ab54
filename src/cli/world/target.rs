//! Does to a copy of a target what the controller does to the cluster.

use anyhow::{Context, Result, anyhow, bail};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Objects, Store, World};
use crate::{
    api::meta::Key,
    client::Listing,
    overlay::{Crd, Omission, PrinterColumn, Shape},
    reconcile::{
        plan::{Fitted, Plan},
        view::{Input, View},
    },
    source::{Computed, Fields, Pass},
};

pub struct Target {
    pub view: View,
    /// The columns of plain kubectl.
    pub columns: Vec<PrinterColumn>,
    pub objects: Objects,
    /// Only files must be right; in a cluster, one odd object spoils no other row.
    is_strict: bool,
}

/// One object, computed.
pub struct Row {
    pub input: Input,
    /// The display fields that the object has.
    pub stored: Fields,
    pub computed: Computed,
}

impl World {
    /// With a `name`, only the objects of that name.
    pub async fn target(&mut self, target: &str, name: Option<&str>) -> Result<Target> {
        let definition = self.definition(target).await?;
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

        let objects = self.objects(target, &view.shape, name).await?;
        if definition.assumed && objects.is_empty() && matches!(self.store, Store::Files(_)) && name.is_none() {
            self.say(format!(
                "The files have no objects of {target}. If its plural is irregular, add its CRD to them."
            ));
        }
        let namespace = self.namespace.clone().filter(|_| view.shape.namespaced);
        for related in view.related().into_iter().filter(|_| !objects.is_empty()) {
            self.feed(&related, namespace.as_deref(), &objects).await?;
            self.fed.push((related, namespace.clone()));
        }
        let is_strict = matches!(self.store, Store::Files(_));
        Ok(Target { view, columns: crd.columns(&version), objects, is_strict })
    }

    pub async fn objects(&self, target: &str, shape: &Shape, name: Option<&str>) -> Result<Objects> {
        let namespace = self.namespace.clone().filter(|_| shape.namespaced);
        let mut objects = match &self.store {
            Store::Files(files) => files.objects(target, namespace.as_deref()),
            Store::Cluster(cluster) => {
                let fields = name.map(|name| format!("metadata.name={name}"));
                cluster.objects(&Listing { namespace, fields, ..Listing::all(shape.resource.clone()) }).await?
            }
        };
        objects.retain(|key, _| name.is_none_or(|name| key.name == name));
        Ok(objects)
    }
}

impl Target {
    pub fn kind(&self) -> &str {
        &self.view.shape.resource.kind
    }

    pub fn row(&self, key: &Key, json: &str, now: Timestamp) -> Result<Row> {
        let (input, stored) = self.view.read(key, json);
        if let Some(error) = input.unreadable().filter(|_| self.is_strict) {
            bail!("{} {key}: {error}", self.kind());
        }
        let computed = self.view.compute(key, &input, &mut Pass::new(now, &stored));
        let computed =
            computed.map_err(|postponed| anyhow!("{} {key} cannot be computed: {postponed:?}", self.kind()))?;
        Ok(Row { input, stored, computed })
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
