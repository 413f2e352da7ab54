//! The parts that are read of the types of k0rdent, Cluster API, Flux and Sveltos.
//!
//! Doc comments on these types are the text of `kubectl explain` in the stand-in CRDs.

pub mod cluster_api;
pub mod flux;
pub mod k0rdent;
pub mod sveltos;
#[cfg(test)]
mod tests;
