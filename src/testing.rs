//! What the unit tests of several modules share.

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0x57a7), failure_persistence: None, ..Config::default() }
}

pub fn yaml(text: &str) -> Value {
    let options = serde_saphyr::options! { strict_booleans: true };
    serde_saphyr::from_str_with_options(text, options).unwrap_or_else(|error| panic!("{error}"))
}
