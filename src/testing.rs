//! What the unit tests of several modules share.

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use crate::{
    api::policy::DisplayPolicySpec,
    overlay::Crd,
    reconcile::{plan::Choice, view::View},
};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0x57a7), failure_persistence: None, ..Config::default() }
}

pub fn yaml(text: &str) -> Value {
    let options = serde_saphyr::options! { strict_booleans: true };
    serde_saphyr::from_str_with_options(text, options).unwrap_or_else(|error| panic!("{error}"))
}

pub fn spec(text: &str) -> DisplayPolicySpec {
    serde_json::from_value(yaml(text)).unwrap()
}

/// A small CRD, with a merge patch to the schema of its status.
pub fn widgets(status: &str) -> Value {
    let mut crd = harness::fixtures::crd("Widget", "example.com");
    json_patch::merge(
        &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"],
        &yaml(status),
    );
    crd
}

/// The view that a policy gives on a CRD.
pub fn view(crd: &Value, policy: &str) -> View {
    let (choice, text) = (Choice::default().with("widgets.example.com", &spec(policy)).unwrap(), crd.to_string());
    View::new(&choice, Crd::parse(&text).unwrap().with(&choice.overlay()).unwrap().0.shape().unwrap())
}
