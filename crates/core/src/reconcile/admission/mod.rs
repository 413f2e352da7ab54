//! The patches that admission adds to an owner's write. When in doubt it adds nothing.
//!
//! Validation comes after the webhook and `failurePolicy` does not cover that, so a bad patch would fail the write.

mod crd;
mod object;

pub use self::{
    crd::crd,
    object::{Base, Mode, Write, base, object},
};

#[derive(Debug, Default, PartialEq)]
pub struct Admitted {
    /// Whether values were carried over from the stored object, and not computed.
    pub carried: bool,
    pub patch: Option<String>,
    /// With the patch the write changes the object, so the server stores a new version unless it refuses the write.
    pub is_a_change: bool,
    /// The object has display fields after the write.
    pub has_fields: bool,
}
