//! The parts of Flux's HelmRelease that the rules read.

use serde::Deserialize;
use statline_core::api::meta::{Condition, Object};

pub type HelmRelease = Object<HelmReleaseSpec, HelmReleaseStatus>;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct HelmReleaseSpec {
    pub suspend: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HelmReleaseStatus {
    /// -1 until Flux is through with the first spec.
    pub observed_generation: Option<i64>,
    pub conditions: Vec<Condition>,
}
