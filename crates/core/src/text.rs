//! Text as it appears in a table cell.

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
