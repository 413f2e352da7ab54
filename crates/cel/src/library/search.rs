//! The functions that search with a regular expression.

use cel::{
    ExecutionError,
    common::types::{CelInt, CelList},
};

use super::call::{Call, Returned, boolean, string};
use crate::patterns::Pattern;

fn pattern<'a>(call: &Call<'a, '_>) -> Result<&'a Pattern, ExecutionError> {
    call.shared.patterns.get(call.text(1)?).ok_or_else(|| call.misapplied())
}

fn pay(call: &Call, pattern: &Pattern, text: &str) -> Result<(), ExecutionError> {
    call.spend((text.len() + 1).saturating_mul(pattern.cost_a_byte))
}

/// Up to `limit` matches. Each search is paid for first, and may read to the end of the text.
fn search<'a>(call: &Call<'a, '_>, limit: usize) -> Result<Vec<&'a str>, ExecutionError> {
    let (text, pattern) = (call.text(0)?, pattern(call)?);
    let mut matches = pattern.regex.find_iter(text);
    let mut found = Vec::new();
    let mut from = 0;
    while found.len() < limit {
        pay(call, pattern, &text[from..])?;
        let Some(next) = matches.next() else { break };
        from = next.end();
        found.push(next.as_str());
    }
    Ok(found)
}

pub fn matches<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let (text, pattern) = (call.text(0)?, pattern(call)?);
    pay(call, pattern, text)?;
    boolean(pattern.regex.is_match(text))
}

pub fn find<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    string(search(call, 1)?.concat())
}

pub fn find_all<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let limit = call.optional::<CelInt>(2)?.and_then(|limit| usize::try_from(*limit.inner()).ok());
    let found = search(call, limit.unwrap_or(usize::MAX))?;
    Ok(Box::new(CelList::from(found.into_iter().map(string).collect::<Result<Vec<_>, _>>()?)))
}
