//! One object's cells, as a command computes them.

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use serde_json::{Value, json};
use statline_cel::Reads;
use statline_core::{
    api::meta::Key,
    reconcile::view::Input,
    source::{
        Computed, ERRORS, Fields, GENERATION, Pass, READY_GENERATION, REASON, SINCE, WORD, activity::Activity,
        explanation::Explanation, standing::Standing,
    },
};

use super::{Basis, Reader, Target};
use crate::cli::inspect::{lineage::Lineage, report::Report};

pub struct Cells {
    input: Input,
    /// The display fields that the object has.
    pub stored: Fields,
    /// Those that it was computed from.
    previous: Fields,
    pub computed: Computed,
    /// What was computed, if the stored cells have taken its place.
    replaced: Option<Standing>,
    first_look: Timestamp,
}

/// What a wait carries from one version of an object to the next.
pub struct Earlier {
    /// Our own last result, since statline may not be installed to keep it.
    fields: Fields,
    activity: Option<Activity>,
    first_look: Timestamp,
}

/// The fields that mean the same under any policy, as the object has them.
pub fn stored_cells(json: &str) -> Fields {
    let paths = [WORD, REASON, SINCE, ERRORS, GENERATION, READY_GENERATION].map(|name| format!("status.{name}"));
    let object = Reads::of_paths(&paths.each_ref().map(String::as_str)).project(json).unwrap_or_default();
    object["status"].as_object().cloned().unwrap_or_default()
}

impl Cells {
    pub fn as_earlier(&self) -> Earlier {
        Earlier { fields: self.computed.fields.clone(), activity: self.input.activity, first_look: self.first_look }
    }

    pub fn owner_has_written(&self) -> bool {
        self.input.owner_has_written()
    }

    /// Whether the stored cells have taken the place of the computed ones.
    pub fn are_the_stored_ones(&self) -> bool {
        self.replaced.is_some()
    }
}

impl Target {
    pub fn cells(
        &self,
        reader: &Reader,
        key: &Key,
        json: &str,
        earlier: Option<Earlier>,
        now: Timestamp,
    ) -> Result<Cells> {
        let (mut input, mut stored) = self.view.read(key, json);
        if let Some(activity) = &mut input.activity {
            let before = earlier.as_ref().and_then(|earlier| earlier.activity);
            if let Some(before) = &before {
                activity.follow(before);
            }
            // An installed statline has seen the order of the writes that came before our first look.
            match stored.get(GENERATION).and_then(Value::as_i64) {
                Some(about) if about == activity.generation => activity.owner_has_written = true,
                Some(about) if about < activity.generation && before.is_none() => activity.owner_has_written = false,
                _ => {}
            }
        }
        let first_look = earlier.as_ref().map_or(now, |earlier| earlier.first_look);
        let previous = earlier.map_or_else(|| stored.clone(), |earlier| earlier.fields);
        let computed = self.view.compute(&input, &mut Pass::new(now, &previous));
        let mut computed =
            computed.map_err(|postponed| anyhow!("{} {key} cannot be computed: {postponed:?}", self.kind()))?;

        let mut replaced = None;
        if self.basis == Basis::StoredCells {
            stored = stored_cells(json);
            if stored.contains_key(WORD) {
                computed.fields.clone_from(&stored);
                (replaced, computed.is_evident) = (Some(Standing::default()), false);
            }
        }
        if let Some(region) = &computed.unread_region
            && self.is_live
        {
            let mut consequence = "its clusters are judged only by what this cluster has";
            if stored.contains_key(WORD) && !computed.is_evident {
                replaced = Some(Standing::of(&std::mem::replace(&mut computed.fields, stored.clone())));
                consequence = "the stored cells are used for what is there";
            }
            reader
                .say(format!("The region {region} is not read, so {consequence}. Give --region {region}=KUBECONFIG."));
        }
        if replaced.is_none() && self.controller_knows_better(&stored, &computed) {
            replaced = Some(Standing::of(&std::mem::replace(&mut computed.fields, stored.clone())));
            reader.say(format!("The stored cells are used, since you may not read all that {} depend on.", self.name));
        }
        Ok(Cells { input, stored, previous, computed, replaced, first_look })
    }

    /// It may read what the user may not. But it may be down, so a fault or work that is in sight ends its Ready.
    fn controller_knows_better(&self, stored: &Fields, computed: &Computed) -> bool {
        let has_our_rules = self.is_live && matches!(self.basis, Basis::BuiltInView | Basis::InstalledPolicy);
        if !has_our_rules || !stored.contains_key(WORD) || computed.is_evident || self.forbidden().is_none() {
            return false;
        }
        let seen = Standing::of(&computed.fields);
        !Standing::of(stored).is_ready() || seen.is_ready() || seen.status == "Unknown"
    }

    pub fn is_selected(&self, json: &str, cells: &Cells) -> Result<bool> {
        let Some(fields) = &self.query.fields else { return Ok(true) };
        Ok(fields.matches(&self.object(json, cells)?))
    }

    pub fn report(&self, key: &Key, json: &str, cells: Cells, now: Timestamp) -> Report {
        let mut explanation = cells.input.explain(&mut Pass::new(now, &cells.previous), &cells.computed);
        // It must not explain another word than the one that is shown.
        if cells.replaced.as_ref().is_some_and(|computed| computed.reason != Standing::of(&cells.stored).reason) {
            explanation.because = None;
            explanation.causes.clear();
            explanation.times_out_at = None;
        }
        if self.basis == Basis::StoredCells && cells.stored.contains_key(WORD) {
            explanation = Explanation::default();
        }
        let mut report = Report::new(self.kind(), key, &cells.stored, cells.computed.fields, explanation);
        report.resource = self.name.clone();
        // Where nothing says when a word began, it is dated from our first look, which says nothing of the object.
        let is_made_up = |since: &mut Timestamp| since.as_second() == cells.first_look.as_second();
        if report.standing.since.take_if(is_made_up).is_some() {
            report.fields.remove(SINCE);
            report.is_new_to_us = true;
        }
        report.judged_by = self.basis;
        report.lineage = Lineage::of(json);
        report
    }

    /// The object with its display fields, also those that are not stored.
    pub fn object(&self, json: &str, cells: &Cells) -> Result<Value> {
        let mut object: Value = serde_json::from_str(json)?;
        json_patch::merge(&mut object, &json!({ "metadata": { "managedFields": null } }));
        for name in self.view.names() {
            json_patch::merge(&mut object, &json!({ "status": { name: cells.computed.fields.get(name) } }));
        }
        Ok(object)
    }
}
