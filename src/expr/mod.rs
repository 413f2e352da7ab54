//! CEL, made deterministic and bounded. Nothing else imports `cel`.

mod check;
mod error;
mod functions;
mod meter;
mod reads;
mod strict;
#[cfg(test)]
mod tests;
mod tree;
mod value;

use std::{
    collections::BTreeSet,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, LazyLock},
};

use cel::{Context, Env, IdedExpr};
use serde_json::Value;

use self::meter::Meter;
pub use self::{
    error::{CompileError, EvalError},
    reads::Reads,
    value::Subject,
};

/// The longest expression, in characters.
const LENGTH_LIMIT: usize = 2048;
/// How deep brackets may nest, and how many operations may be chained. The parser recurses on both.
const NESTING_LIMIT: u16 = 32;

static ENV: LazyLock<Arc<Env>> = LazyLock::new(|| {
    let mut env = Env::stdlib().with_optional_support(true);
    for extension in [cel::extensions::strings, cel::extensions::lists, cel::extensions::math] {
        env.add_extension(extension).expect("the extensions do not overlap");
    }
    Arc::new(env)
});

#[derive(Debug)]
pub struct Program {
    metered: IdedExpr,
    /// The names and strings that the author wrote, which an error may repeat.
    written: BTreeSet<String>,
    patterns: Arc<functions::Patterns>,
    reads: Reads,
}

impl Program {
    pub fn compile(source: &str) -> Result<Self, CompileError> {
        if source.chars().count() > LENGTH_LIMIT {
            return Err(CompileError::TooLong);
        }
        let parser = ENV.parser().max_recursion_depth(NESTING_LIMIT).error_recovery_limit(1);
        let parsed = catch_unwind(AssertUnwindSafe(|| parser.parse(source))).map_err(|_| CompileError::Panicked)?;
        let mut tree = parsed.map_err(CompileError::from)?;
        let check::Checked { written, patterns } = check::check(&mut tree)?;
        let reads = Reads::of(&mut tree);
        meter::instrument(&mut tree);
        strict::rewrite(&mut tree);
        Ok(Self { metered: tree, written, patterns: Arc::new(patterns), reads })
    }

    pub fn reads(&self) -> &Reads {
        &self.reads
    }

    /// An optional with no value gives null.
    pub fn evaluate(&self, subject: &Subject) -> Result<Value, EvalError> {
        let meter = Meter::full();
        let mut context = Context::with_env(ENV.clone());
        context.set_variable_resolver(subject);
        meter.register(&mut context);
        strict::register(&mut context, &meter);
        functions::register(&mut context, &meter, &self.patterns);

        let result = catch_unwind(AssertUnwindSafe(|| match cel::Value::resolve_val(&self.metered, &context) {
            Ok(value) => value::to_json(value.as_ref()),
            Err(error) => Err(EvalError::from_cel(&error, &self.written)),
        }));
        // `||` and `exists` swallow errors, so a result proves nothing about the budget.
        if meter.is_empty() { Err(EvalError::TooCostly) } else { result.unwrap_or(Err(EvalError::Panicked)) }
    }
}
