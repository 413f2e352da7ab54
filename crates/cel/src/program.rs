//! One expression, from its text to its value.

use std::{
    collections::{BTreeMap, BTreeSet},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use cel::{Context, ExecutionError, IdedExpr, common::value::Val};
use serde_json::Value;

use crate::{
    bindings::Bindings,
    check,
    env::{DEPTH_LIMIT, ENV, LENGTH_LIMIT, NESTING_LIMIT, RULE_LENGTH_LIMIT},
    error::{CompileError, EvalError},
    flow, library,
    meter::{self, Budget},
    patterns::Patterns,
    reads::Reads,
    strict, sugar, tree, value,
};

#[derive(Debug)]
pub struct Program {
    metered: IdedExpr,
    /// The names and strings that the author wrote, which an error may repeat.
    written: BTreeSet<String>,
    functions: BTreeMap<&'static str, &'static library::Function>,
    patterns: Arc<Patterns>,
    pub(super) reads: BTreeMap<String, Reads>,
    /// The variables of its policy that it needs.
    pub(super) variables: BTreeSet<String>,
}

impl Program {
    /// `self` and `other` stand for one object each, and any other of `objects` for a list of objects.
    /// `functions` are the caller's own.
    pub fn compile(
        source: &str,
        objects: &[&str],
        functions: &'static [library::Function],
    ) -> Result<Self, CompileError> {
        let (mut program, origins) = Self::compile_part(source, objects, &BTreeMap::new(), functions)?;
        program.read_whole(&origins);
        Ok(program)
    }

    /// Also gives the parts of objects that its result may be. What is read of those is up to the caller.
    pub(super) fn compile_part(
        source: &str,
        objects: &[&str],
        variables: &BTreeMap<&str, &flow::Origins>,
        functions: &'static [library::Function],
    ) -> Result<(Self, flow::Origins), CompileError> {
        if source.chars().count() > LENGTH_LIMIT {
            return Err(CompileError::TooLong);
        }
        let mut tree = parse(source)?;
        let names: Vec<&str> = objects.iter().chain(variables.keys()).copied().collect();
        let checked = check::check(&mut tree, &names, functions)?;
        let (reads, origins) = flow::trace(&mut tree, objects, variables, functions);
        meter::instrument(&mut tree);
        strict::rewrite(&mut tree);
        let check::Checked { written, functions, patterns, variables, .. } = checked;
        Ok((Self { metered: tree, written, functions, patterns: Arc::new(patterns), reads, variables }, origins))
    }

    pub(super) fn read_whole(&mut self, origins: &flow::Origins) {
        flow::record(&mut self.reads, origins, &Reads::Whole);
    }

    /// `None` if the expression does not mention `variable`.
    pub fn reads(&self, variable: &str) -> Option<&Reads> {
        self.reads.get(variable)
    }

    /// Keeps only which variables it mentions. The parts that it reads of them take as much memory as all the rest.
    pub fn forget_parts(&mut self) {
        for reads in self.reads.values_mut() {
            *reads = Reads::Whole;
        }
    }

    /// Whether its result can change although its variables do not.
    pub fn reads_the_clock(&self) -> bool {
        self.functions.values().any(|function| function.reads_the_clock())
    }

    /// An optional with no value gives null.
    pub fn evaluate(&self, bindings: &Bindings, budget: &mut Budget) -> Result<Value, EvalError> {
        self.run(bindings, budget, value::to_json)
    }

    pub(super) fn run<T>(
        &self,
        bindings: &Bindings,
        budget: &mut Budget,
        convert: fn(&dyn Val) -> Result<T, EvalError>,
    ) -> Result<T, EvalError> {
        let result = budget.metered(|meter| {
            let mut context = Context::with_env(ENV.clone());
            context.set_variable_resolver(bindings);
            meter.register(&mut context);
            strict::register(&mut context, meter);
            let (meter, clock, patterns) = (meter.clone(), bindings.clock.clone(), self.patterns.clone());
            let shared = Arc::new(library::Shared { meter, clock, patterns });
            for function in self.functions.values() {
                function.register(&mut context, shared.clone());
            }
            catch_unwind(AssertUnwindSafe(|| match cel::Value::resolve_val(&self.metered, &context) {
                Ok(value) => convert(value.as_ref()),
                Err(ExecutionError::UndeclaredReference(name)) => Err(bindings.failure_of(&name)),
                Err(error) => Err(EvalError::from_cel(&error, &self.written)),
            }))
        });
        result.ok_or(EvalError::TooCostly)?.unwrap_or(Err(EvalError::Panicked))
    }
}

/// What an owner's validation rule reads of `self` or `oldSelf`. `None` if it does not mention `variable`.
pub fn rule_reads(rule: &str, variable: &str) -> Option<Reads> {
    if rule.len() > RULE_LENGTH_LIMIT {
        return Some(Reads::Whole);
    }
    let Ok(mut tree) = parse(rule) else { return Some(Reads::Whole) };
    let (mut reads, result) = flow::trace(&mut tree, &[variable], &BTreeMap::new(), &[]);
    flow::record(&mut reads, &result, &Reads::Whole);
    let mut reads = reads.remove(variable)?;
    reads.assume_maps();
    Some(reads)
}

fn parse(source: &str) -> Result<IdedExpr, CompileError> {
    let parser = ENV.parser().max_recursion_depth(NESTING_LIMIT).error_recovery_limit(1);
    let parsed = catch_unwind(AssertUnwindSafe(|| parser.parse(source))).map_err(|_| CompileError::Panicked)?;
    let mut tree = parsed?;
    if tree::is_deeper(&mut tree, DEPTH_LIMIT) {
        return Err(CompileError::TooDeep);
    }
    sugar::expand(&mut tree)?;
    if tree::is_deeper(&mut tree, DEPTH_LIMIT) {
        return Err(CompileError::TooDeep);
    }
    Ok(tree)
}
