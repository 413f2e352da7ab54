//! Regular expressions, as Go reads them.

use std::collections::BTreeMap;

use cel::{
    ExecutionError,
    common::types::{CelInt, CelList},
};

use super::{Call, Returned, boolean, string};

/// The sizes, in bytes, that a compiled pattern is tried at. What a search costs follows from the smallest that fits.
const SIZES: [usize; 4] = [512, 2048, 8192, 32_768];
/// The same for patterns that need Unicode's tables. The last is also all that one expression may hold of them.
const UNICODE_SIZES: [usize; 4] = [8192, 32_768, 65_536, 262_144];
/// A search keeps a slot for every group at every state.
const UNICODE_GROUP_LIMIT: usize = 8;

/// The regular expressions of one CEL expression, compiled once.
#[derive(Debug, Default)]
pub struct Patterns {
    compiled: BTreeMap<String, Pattern>,
    unicode_bytes: usize,
}

#[derive(Debug)]
struct Pattern {
    engine: Engine,
    cost_a_byte: usize,
}

#[derive(Debug)]
enum Engine {
    /// Far smaller, but it knows only ASCII's cases and classes.
    Small(regex_lite::Regex),
    Unicode(regex::Regex),
}

impl Patterns {
    pub fn add(&mut self, pattern: Option<&str>) -> Result<(), String> {
        let pattern = pattern.ok_or("the pattern must be a string literal")?;
        if self.compiled.contains_key(pattern) {
            return Ok(());
        }
        let translation = Translation::of(pattern);
        let (small, size) =
            smallest(SIZES, |size| regex_lite::RegexBuilder::new(&translation.small).size_limit(size).build())?;
        let mut compiled = Pattern { engine: Engine::Small(small), cost_a_byte: size / 256 };
        if translation.needs_unicode {
            let (regex, size) = smallest(UNICODE_SIZES, |size| {
                regex::RegexBuilder::new(&translation.unicode).size_limit(size).build()
            })?;
            self.unicode_bytes += size;
            if self.unicode_bytes > UNICODE_SIZES[3] || regex.captures_len() > UNICODE_GROUP_LIMIT {
                return Err("the patterns with Unicode classes or cases are too large".to_owned());
            }
            compiled = Pattern { engine: Engine::Unicode(regex), cost_a_byte: compiled.cost_a_byte * 2 };
        }
        self.compiled.insert(pattern.to_owned(), compiled);
        Ok(())
    }
}

fn smallest<T, E: ToString>(sizes: [usize; 4], build: impl Fn(usize) -> Result<T, E>) -> Result<(T, usize), String> {
    let mut failure = String::new();
    for size in sizes {
        match build(size) {
            Ok(regex) => return Ok((regex, size)),
            Err(error) => failure = error.to_string(),
        }
    }
    // The lines before the last repeat the pattern.
    Err(failure.lines().last().unwrap_or_default().to_owned())
}

/// One pattern of Go's, for each engine. In `small` a letter stands in for each Unicode class.
#[derive(Default)]
struct Translation {
    small: String,
    unicode: String,
    needs_unicode: bool,
}

impl Translation {
    fn of(pattern: &str) -> Self {
        let mut translation = Self::default();
        let (mut rest, mut previous, mut in_class) = (pattern, "", false);
        while !rest.is_empty() {
            let (token, after) = rest.split_at(token_length(rest, in_class));
            let follows_class = matches!(previous, r"\d" | r"\D" | r"\s" | r"\S" | r"\w" | r"\W");
            translation.push(if follows_class && token == "-" { r"\-" } else { token }, in_class, after);
            in_class = if in_class { token != "]" } else { token.starts_with('[') };
            (previous, rest) = (token, after);
        }
        let flags = |group: &str| group.chars().take_while(char::is_ascii_alphabetic).any(|flag| flag == 'i');
        let ignores_case = pattern.split("(?").skip(1).any(flags);
        translation.needs_unicode |= ignores_case && (!pattern.is_ascii() || pattern.contains(r"\x"));
        translation
    }

    /// To Go `\d`, `\w`, `\s` and `\b` are ASCII, `\<` is a bracket, and a class holds no class or operator.
    fn push(&mut self, token: &str, in_class: bool, after: &str) {
        let (small, unicode) = match (token, in_class) {
            (r"\d", _) => (token, "[0-9]"),
            (r"\D", _) => (token, "[^0-9]"),
            (r"\w", _) => (token, "[0-9A-Za-z_]"),
            (r"\W", _) => (token, "[^0-9A-Za-z_]"),
            (r"\s", true) => (r"\t\n\f\r ", r"\t\n\f\r "),
            (r"\s", false) => (r"[\t\n\f\r ]", r"[\t\n\f\r ]"),
            (r"\S", true) => (r"\v\S", r"[^\t\n\f\r ]"),
            (r"\S", false) => (r"[^\t\n\f\r ]", r"[^\t\n\f\r ]"),
            (r"\b", false) => (token, r"(?-u:\b)"),
            (r"\B", false) => (token, r"(?-u:\B)"),
            (r"\<", _) => ("<", "<"),
            (r"\>", _) => (">", ">"),
            ("[", true) => (r"\[", r"\["),
            ("&", true) => (r"\&", r"\&"),
            ("~", true) => (r"\~", r"\~"),
            ("(", false) if !after.starts_with('?') => (token, "(?:"),
            _ if token.starts_with(r"\p") || token.starts_with(r"\P") => {
                self.needs_unicode = true;
                (r"\d", token)
            }
            _ => (token, token),
        };
        self.small.push_str(small);
        self.unicode.push_str(unicode);
    }
}

fn token_length(rest: &str, in_class: bool) -> usize {
    let characters = |count: usize| rest.chars().take(count).map(char::len_utf8).sum();
    let through = |end: &str| rest.find(end).map(|at| at + end.len());
    match rest.as_bytes() {
        [b'\\', b'p' | b'P', b'{', ..] => through("}").unwrap_or(rest.len()),
        [b'\\', b'p' | b'P', ..] => characters(3),
        [b'\\', ..] => characters(2),
        [b'[', b':', ..] if in_class => through(":]").unwrap_or(1),
        // A bracket that comes first in a class does not close it.
        [b'[', b'^', b']', ..] if !in_class => 3,
        [b'[', b']', ..] if !in_class => 2,
        _ => characters(1),
    }
}

impl Pattern {
    fn of<'a>(call: &Call<'a, '_>) -> Result<&'a Self, ExecutionError> {
        call.shared.patterns.compiled.get(call.text(1)?).ok_or_else(|| call.misapplied())
    }

    /// Up to `limit` matches. Each search is paid for first, and may read to the end of the text.
    fn search<'t>(&self, call: &Call, text: &'t str, limit: usize) -> Result<Vec<&'t str>, ExecutionError> {
        let mut ranges: Box<dyn Iterator<Item = _>> = match &self.engine {
            Engine::Small(regex) => Box::new(regex.find_iter(text).map(|found| found.range())),
            Engine::Unicode(regex) => Box::new(regex.find_iter(text).map(|found| found.range())),
        };
        let (mut found, mut from) = (Vec::new(), 0);
        while found.len() < limit {
            self.pay(call, &text[from..])?;
            let Some(range) = ranges.next() else { break };
            from = range.end;
            found.push(&text[range]);
        }
        Ok(found)
    }

    fn pay(&self, call: &Call, text: &str) -> Result<(), ExecutionError> {
        call.spend((text.len() + 1).saturating_mul(self.cost_a_byte))
    }
}

pub fn matches<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let (text, pattern) = (call.text(0)?, Pattern::of(call)?);
    pattern.pay(call, text)?;
    match &pattern.engine {
        Engine::Small(regex) => boolean(regex.is_match(text)),
        Engine::Unicode(regex) => boolean(regex.is_match(text)),
    }
}

pub fn find<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    string(Pattern::of(call)?.search(call, call.text(0)?, 1)?.concat())
}

pub fn find_all<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let limit = call.optional::<CelInt>(2)?.and_then(|limit| usize::try_from(*limit.inner()).ok());
    let found = Pattern::of(call)?.search(call, call.text(0)?, limit.unwrap_or(usize::MAX))?;
    Ok(Box::new(CelList::from(found.into_iter().map(string).collect::<Result<Vec<_>, _>>()?)))
}
