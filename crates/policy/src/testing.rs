//! What this crate's tests share.

use serde_json::Value;
use statline_core::{
    api::policy::DisplayPolicySpec,
    overlay::Crd,
    reconcile::{plan::Choice, view::View},
};

pub fn spec(text: &str) -> DisplayPolicySpec {
    serde_json::from_value(fixtures::yaml(text)).unwrap()
}

/// The view that a policy gives on a CRD.
pub fn view(crd: &Value, policy: &str) -> View {
    let choice = crate::add(&Choice::default(), "widgets.example.com", &spec(policy)).unwrap();
    View::new(&choice, Crd::parse(&crd.to_string()).unwrap().with(&choice.overlay()).unwrap().0.shape().unwrap())
}
