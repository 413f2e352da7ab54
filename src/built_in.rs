//! The built-in views. The controller and the commands know them only from here.

use serde_json::Value;
use statline_core::{overlay, source::built_in::Registry};
pub use statline_k0rdent::{CLUSTER_SCOPED, LOOKED_UP, Options, REGIONS, installed_timeout, region_values};

/// The target that the commands show when none is named.
pub const DEFAULT_TARGET: &str = statline_k0rdent::CLUSTER_DEPLOYMENTS;

pub fn views(options: Options) -> Registry {
    let mut views = Vec::new();
    if options.enabled {
        views.extend(statline_k0rdent::views(&options));
    }
    Registry::new(views)
}

/// Small CRDs for the kinds that the built-in views read, with the overlays on.
pub fn stand_ins() -> Result<Vec<Value>, overlay::Error> {
    statline_k0rdent::stand_ins::all()
}
