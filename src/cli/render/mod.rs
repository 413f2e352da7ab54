//! What kubectl would print.

mod documents;
pub mod table;
pub mod why;

pub use self::documents::{escape_json, yaml};
