//! The built-in views. The controller and the commands know them only from here.
//!
//! To add one:
//!
//! 1. In a new crate, implement `Source`, which has the overlay and trims an object, and `Subject`, which computes and
//!    explains it. If it reads other kinds, implement `related::Store` and put it in a `RelatedSet` with its needs.
//! 2. Write a small stand-in for each CRD, for commands that cannot read the real one.
//! 3. List the view and its stand-ins here, and give it a flag in `cli/flags.rs`.
//! 4. In the chart, give it a value that sets the flag and make it a target: `values.yaml`, `values.schema.json`,
//!    `deployment.yaml` and `_targets.tpl`.
//! 5. Grant its needs in `rbac.yaml`, `user-roles.yaml` and `config/region.yaml`, and protect the owner's scalar status
//!    fields in `guard-objects.yaml`.
//! 6. Run `make generate`, test it, and give it a page and a line in SECURITY.md.
//!
//! The watches, the writer, admission, the metrics and the commands then serve it. Alerts of its own go into the chart's
//! `monitoring/`.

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
