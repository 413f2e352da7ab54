//! Text as it appears in a table cell.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;
pub use statline_cel::text::{age, one_line, steers_terminal};

/// Replaces `name` where it is a word of its own, or the start of one such as `name-md-0`.
pub fn replace_name(text: &str, name: &str, with: &str) -> String {
    let mut result = String::new();
    let mut done = 0;
    for (start, _) in text.match_indices(name) {
        let end = start + name.len();
        let is_inside =
            text[..start].ends_with(char::is_alphanumeric) || text[end..].starts_with(char::is_alphanumeric);
        if !is_inside {
            result += &text[done..start];
            result += with;
            done = end;
        }
    }
    result + &text[done..]
}

/// `3/5`.
pub fn ratio(part: impl std::fmt::Display, whole: impl std::fmt::Display) -> String {
    format!("{part}/{whole}")
}

/// Replaces what a cloud's API adds to an error to tell one call from the next.
pub fn without_request_ids(text: &str) -> Cow<'_, str> {
    static ID: LazyLock<Regex> = LazyLock::new(|| {
        let label =
            r"(?:request|correlation|trace|tracking|activity|host)[ _-]?id[\\\x22':= ]{1,6}|\breq-|failure message: ";
        Regex::new(&format!(r"(?i)({label})[a-z+/=_-]*[0-9][a-z0-9+/=_-]{{7,}}")).expect("the pattern is valid")
    });
    ID.replace_all(text, "$1<id>")
}

/// One line of at most `limit` characters. A chain of wrapped errors ends with its cause, so the middle goes.
pub fn both_ends(text: &str, limit: usize) -> String {
    const GAP: &str = " ... ";
    let line = one_line(text, 32_768);
    let Some((first, _)) = line.split_once(": ").filter(|_| line.chars().count() > limit) else {
        return one_line(&line, limit);
    };
    let start = if first.len() < limit / 3 { format!("{first}:") } else { String::new() };
    let room = limit.saturating_sub(start.len() + GAP.len());
    let mut links = line.match_indices(": ").map(|(at, separator)| &line[at + separator.len()..]);
    // The last link may be too long by itself, or a mere detail of the one before it.
    let end = links.clone().find(|end| end.len() <= room).filter(|end| end.len() > room / 4);
    let end = end.or_else(|| links.by_ref().take_while(|end| end.len() > room).last()).unwrap_or(&line);
    let skips_nothing = end.len() + first.len() + 2 >= line.len() && !start.is_empty();
    if skips_nothing { one_line(&line, limit) } else { one_line(&format!("{start}{GAP}{end}"), limit) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_tries_of_one_call_read_the_same() {
        for form in ["RequestID: ID, api error", "request id: ID", r#"{"correlationId":"ID"}"#, "(Request-ID: req-ID)"]
        {
            let [a, b] = ["1f6c2e0a-77aa-4c", "ab90d113-0c1d-42"].map(|id| {
                form.replace(": ID", &format!(": {id}"))
                    .replace("-ID)", &format!("-{id})"))
                    .replace("\"ID", &format!("\"{id}"))
            });
            assert!(a != b && without_request_ids(&a) == without_request_ids(&b), "{a}");
        }
        let about_an_object = "subnet 1f6c2e0a-77aa-4c not found; request id: missing";
        assert_eq!(without_request_ids(about_an_object), about_an_object);
    }

    #[test]
    fn a_long_chain_of_errors_keeps_its_start_and_its_cause() {
        let wrapped = |cause: &str| format!("create failed: {}{cause}", "cannot call the provider: ".repeat(9));
        let short = both_ends(&wrapped("the quota of 5 VPCs is used up"), 80);
        assert_eq!(short, "create failed: ... cannot call the provider: the quota of 5 VPCs is used up");
        let long = both_ends(&wrapped(&"é denied ".repeat(30)), 80);
        assert!(long.starts_with("create failed: ... é denied") && long.chars().count() == 80, "{long}");
        assert_eq!(both_ends("a: b", 80), "a: b");
    }
}
