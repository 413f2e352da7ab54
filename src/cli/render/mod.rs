//! What kubectl would print.

mod documents;
pub mod table;
pub mod why;

pub use self::documents::{escape_json, yaml};

/// As `kubectl get -o name` has it: `widget.example.com/a`. `resource` is the kind's plural with its group.
pub fn name(kind: &str, resource: &str, name: &str) -> String {
    let group = resource.find('.').map_or("", |dot| &resource[dot..]);
    statline_core::text::one_line(&format!("{}{group}/{name}", kind.to_lowercase()), 1024)
}
