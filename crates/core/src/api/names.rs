//! The names that kubectl takes for a kind.

/// Whether `given` is one of `aliases`, alone or followed by the start of `group`, perhaps with a version between.
pub fn is_meant(given: &str, aliases: &[String], group: &str) -> bool {
    let (alias, rest) = given.split_once('.').unwrap_or((given, ""));
    let is_version = |text: &str| text.strip_prefix('v').is_some_and(|n| n.starts_with(|c: char| c.is_ascii_digit()));
    let group_start = match rest.split_once('.') {
        Some((version, group_start)) if is_version(version) => group_start,
        _ => rest,
    };
    !alias.is_empty() && aliases.iter().any(|known| known.eq_ignore_ascii_case(alias)) && group.starts_with(group_start)
}

/// Whether a plural with its group, or a group after a dot, may be a CRD's. charts/statline/templates/_policies.tpl
/// has the same rule.
pub fn is_custom(name: &str) -> bool {
    let group = name.split_once('.').map_or("", |(_, group)| group);
    let is_own = |start: &str| {
        !start.contains('.') || [".apiserver", ".authorization", ".metrics"].iter().any(|end| start.ends_with(end))
    };
    group.contains('.') && !group.strip_suffix(".k8s.io").is_some_and(is_own)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_is_named_as_to_kubectl() {
        let aliases = ["widgets", "widget", "wg"].map(str::to_owned);
        for given in ["wg", "Widget", "widgets.example.com", "widget.example", "widgets.v1beta1.example.com"] {
            assert!(is_meant(given, &aliases, "example.com"), "{given}");
        }
        for given in ["", "w", "widgets.other.com", "example.com"] {
            assert!(!is_meant(given, &aliases, "example.com"), "{given}");
        }
    }
}
