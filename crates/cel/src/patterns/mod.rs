//! Regular expressions, as Go reads them.

mod go_syntax;

use std::collections::BTreeMap;

use regex::{Regex, RegexBuilder};

const TOO_LARGE: &str = "the patterns of this expression are too large; use lower repeat counts";
const MOST_STATES: usize = 2048;
/// A search pays one unit a byte for so many states, and at least two.
const STATES_A_UNIT: usize = 8;
/// The sizes, in bytes, that a compiled pattern is tried at, since the crate does not tell what it takes. The last is
/// also all that the patterns of one expression may take together.
const SIZES: [usize; 5] = [4 << 10, 16 << 10, 64 << 10, 256 << 10, 1 << 20];
/// What a search may keep to speed up the next, in bytes.
const CACHE_SIZE: usize = 16 << 10;

/// The regular expressions of one CEL expression, compiled once.
#[derive(Debug, Default)]
pub struct Patterns {
    compiled: BTreeMap<String, Pattern>,
    bytes: usize,
}

#[derive(Debug)]
pub struct Pattern {
    pub regex: Regex,
    pub cost_a_byte: usize,
}

impl Patterns {
    pub fn add(&mut self, pattern: Option<&str>) -> Result<(), String> {
        let pattern = pattern.ok_or("the pattern must be a string literal")?;
        if self.compiled.contains_key(pattern) {
            return Ok(());
        }
        let translation = go_syntax::translate(pattern)?;
        if translation.states > MOST_STATES {
            return Err(TOO_LARGE.to_owned());
        }
        let regex = self.compile(&translation.pattern)?;
        let mut cost_a_byte = translation.states.div_ceil(STATES_A_UNIT).max(2);
        if translation.has_unicode_class {
            cost_a_byte *= 2;
        }
        self.compiled.insert(pattern.to_owned(), Pattern { regex, cost_a_byte });
        Ok(())
    }

    fn compile(&mut self, pattern: &str) -> Result<Regex, String> {
        let room = SIZES[SIZES.len() - 1] - self.bytes;
        for size in SIZES.map(|size| size.min(room)) {
            match RegexBuilder::new(pattern).size_limit(size).dfa_size_limit(CACHE_SIZE).build() {
                Ok(regex) => {
                    self.bytes += size;
                    return Ok(regex);
                }
                Err(regex::Error::CompiledTooBig(_)) => {}
                // The lines before the last repeat the pattern.
                Err(error) => return Err(error.to_string().lines().last().unwrap_or_default().to_owned()),
            }
        }
        Err(TOO_LARGE.to_owned())
    }

    pub fn get(&self, pattern: &str) -> Option<&Pattern> {
        self.compiled.get(pattern)
    }
}
