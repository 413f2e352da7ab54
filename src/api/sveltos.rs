//! The parts of a SveltosCluster that the rules read.

use serde::Deserialize;

use super::meta::{Object, Unread};

pub type SveltosCluster = Object<Unread, SveltosClusterStatus>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SveltosClusterStatus {
    pub ready: bool,
    /// Healthy or Down.
    pub connection_status: String,
    pub failure_message: String,
}
