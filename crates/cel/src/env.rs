//! The CEL crate's environment, and the limits on what it is given to parse.

use std::sync::{Arc, LazyLock};

use cel::Env;

/// The longest expression, in characters.
pub const LENGTH_LIMIT: usize = 2048;
/// How deep brackets may nest, and how many operations may be chained. The parser recurses on both.
pub const NESTING_LIMIT: u16 = 32;
/// How deep the tree may be once its macros are expanded.
pub const DEPTH_LIMIT: usize = 100;
/// The longest rule of an owner's that is parsed, in bytes.
pub const RULE_LENGTH_LIMIT: usize = 8192;

pub static ENV: LazyLock<Arc<Env>> = LazyLock::new(|| {
    let mut env = Env::stdlib().with_optional_support(true);
    for extension in [cel::extensions::strings, cel::extensions::lists, cel::extensions::math] {
        env.add_extension(extension).expect("the extensions do not overlap");
    }
    Arc::new(env)
});
