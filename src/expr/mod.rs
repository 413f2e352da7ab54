//! CEL, made deterministic and bounded. Nothing else imports `cel`.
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
mod tree;
mod untyped;
mod value;
mod variables;

pub use self::{
    bindings::Bindings,
    check::is_reserved,
    error::CompileError,
    meter::Budget,
    program::{Program, rule_reads},
    reads::{ProjectionError, Reads},
    variables::Scope,
};
