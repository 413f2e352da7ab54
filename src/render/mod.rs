//! What kubectl would print.

pub mod jsonpath;
pub mod table;
pub mod why;
