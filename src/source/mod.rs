//! The sources of display fields.

pub mod k0rdent;
pub mod policy;
