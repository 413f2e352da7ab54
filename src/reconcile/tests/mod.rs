//! Events in, decisions out.

mod admit;
mod keep;
mod plan;
mod report;
mod rows;
mod time;
mod unrest;

use serde_json::{Value, json};

use crate::{
    api::meta::Key,
    testing::{spec, view, widgets, yaml},
};

const RATIO: &str = "fields: [{name: ratio, type: string, expression: 'ratio(self.status.ready, self.spec.replicas)'}]";

fn key() -> Key {
    Key::new("ns", "a")
}
