//! One object's cells, as a command computes them.

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use serde_json::{Value, json};
use statline_core::{
    api::meta::Key,
    reconcile::view::Input,
    source::{Computed, Fields, GENERATION, Pass, WORD, activity::Activity, standing::Standing},
};

use super::{Reader, Target};
use crate::cli::inspect::report::Report;

pub struct Cells {
    input: Input,
    /// The display fields that the object has.
    pub stored: Fields,
    /// Those that it was computed from.
    previous: Fields,
    pub computed: Computed,
    /// What was computed, if the stored cells have taken its place.
    replaced: Option<Standing>,
}

/// What a wait carries from one version of an object to the next.
pub struct Earlier {
    /// Our own last result, since statline may not be installed to keep it.
    fields: Fields,
    activity: Option<Activity>,
}

impl Cells {
    pub fn as_earlier(&self) -> Earlier {
        Earlier { fields: self.computed.fields.clone(), activity: self.input.activity.as_deref().copied() }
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
        let (mut input, stored) = self.view.read(key, json);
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
        let previous = earlier.map_or_else(|| stored.clone(), |earlier| earlier.fields);
        let computed = self.view.compute(&input, &mut Pass::new(now, &previous));
        let mut computed =
            computed.map_err(|postponed| anyhow!("{} {key} cannot be computed: {postponed:?}", self.kind()))?;

        let mut replaced = None;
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
        Ok(Cells { input, stored, previous, computed, replaced })
    }

    pub fn is_selected(&self, json: &str, cells: &Cells) -> Result<bool> {
        let Some(fields) = &self.fields else { return Ok(true) };
        Ok(fields.matches(&self.object(json, cells)?))
    }

    pub fn report(&self, key: &Key, cells: Cells, now: Timestamp) -> Report {
        let mut explanation = cells.input.explain(&mut Pass::new(now, &cells.previous), &cells.computed);
        // It must not explain another word than the one that is shown.
        if cells.replaced.is_some_and(|computed| computed.reason != Standing::of(&cells.stored).reason) {
            explanation.because = None;
            explanation.causes.clear();
            explanation.times_out_at = None;
        }
        Report::new(self.kind(), key, &cells.stored, cells.computed.fields, explanation)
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
