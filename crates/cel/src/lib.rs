//! CEL with Kubernetes' libraries, made deterministic and bounded.
//!
//! An expression goes through `sugar`, `check`, `flow`, `meter` and `strict`, in that order, to become a [`Program`].

mod bindings;
mod check;
mod env;
mod error;
mod flow;
mod library;
mod meter;
mod native;
pub mod numbers;
mod opaque;
mod patterns;
mod program;
mod reads;
pub mod size;
mod strict;
mod sugar;
mod temporal;
#[cfg(test)]
mod tests;
pub mod text;
mod tree;
mod untyped;
mod value;
mod variables;

pub use self::{
    bindings::Bindings,
    check::is_reserved,
    error::CompileError,
    library::Function,
    meter::Budget,
    program::{Program, rule_reads},
    reads::{EVERY_KEY, ProjectionError, Reads},
    variables::Scope,
};
