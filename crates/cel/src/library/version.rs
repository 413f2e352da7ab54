//! Semantic versions.

use cel::{ExecutionError, common::types::CelBool};

use super::call::{Call, Returned, boolean, integer};
use crate::{native::advice, opaque::Version};

pub fn semver<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let invalid = || advice("the text is not a semantic version; for v1.2.3 or 1.2, write semver(text, true)");
    Ok(Box::new(parse(call)?.ok_or_else(invalid)?))
}

pub fn is_semver<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    boolean(parse(call)?.is_some())
}

pub fn part<'v>(call: &Call<'_, 'v>, part: fn(&semver::Version) -> u64) -> Returned<'v> {
    integer(part(&call.get::<Version>(0)?.0).try_into().map_err(|_| advice("a version's number is out of range"))?)
}

fn parse(call: &Call) -> Result<Option<Version>, ExecutionError> {
    let text = call.text(0)?;
    call.spend(text.len() / 8)?;
    let is_lenient = call.optional::<CelBool>(1)?.is_some_and(|lenient| *lenient.inner());
    let parsed = if is_lenient { normalize(text).parse() } else { text.parse() };
    Ok(parsed.ok().map(|version| Version(semver::Version { build: semver::BuildMetadata::EMPTY, ..version })))
}

/// Drops a `v` and leading zeros, and fills in a missing minor or patch number.
fn normalize(text: &str) -> String {
    let mut parts = Vec::new();
    for part in text.strip_prefix('v').unwrap_or(text).splitn(3, '.') {
        let zeros = part.len() - part.trim_start_matches('0').len();
        let is_zero = zeros > 0 && !part[zeros..].starts_with(|c: char| c.is_ascii_digit());
        parts.push(&part[zeros - usize::from(is_zero)..]);
    }
    parts.resize(3, "0");
    parts.join(".")
}
