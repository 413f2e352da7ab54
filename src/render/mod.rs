//! What kubectl would print.

pub mod table;
pub mod why;
