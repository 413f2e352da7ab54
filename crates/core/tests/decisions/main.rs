//! Events in, decisions out. These tests need real policies, so they stand outside the crate.

mod admission;
mod keeper;
mod overlay;
mod plan;
mod report;
mod time;
mod unrest;
mod writer;

use fixtures::{widgets, yaml};
use serde_json::Value;
use serde_json::json;
use statline_core::api::meta::Key;
use statline_core::{
    api::policy::DisplayPolicySpec,
    overlay::Crd,
    reconcile::{plan::Choice, view::View},
};

const RATIO: &str = "fields: [{name: ratio, type: string, expression: 'ratio(self.status.ready, self.spec.replicas)'}]";

fn key() -> Key {
    Key::new("ns", "a")
}

fn spec(text: &str) -> DisplayPolicySpec {
    serde_json::from_value(yaml(text)).unwrap()
}

/// The view that a policy gives on a CRD.
fn view(crd: &Value, policy: &str) -> View {
    let choice = statline_policy::add(&Choice::default(), "widgets.example.com", &spec(policy)).unwrap();
    View::new(&choice, Crd::parse(&crd.to_string()).unwrap().with(&choice.overlay()).unwrap().0.shape().unwrap())
}
