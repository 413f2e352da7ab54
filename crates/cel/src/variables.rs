//! Named expressions, which others read as `variables.NAME`.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{
    bindings::Bindings,
    check,
    error::{CompileError, EvalError},
    flow::Origins,
    library::Function,
    meter::Budget,
    program::Program,
    value,
};

/// The names that a policy's expressions can read.
pub struct Scope {
    /// `self`, and the lists of related objects.
    objects: Vec<String>,
    /// Each reads only those before it.
    variables: Vec<Variable>,
    functions: &'static [Function],
}

struct Variable {
    /// Such as `variables.ready`.
    name: String,
    program: Program,
    /// The parts of objects that its value may be, of which only what its readers need is cached.
    origins: Origins,
}

impl Scope {
    pub fn new(objects: &[&str], functions: &'static [Function]) -> Self {
        Self { objects: objects.iter().map(|name| name.to_string()).collect(), variables: Vec::new(), functions }
    }

    pub fn declare(&mut self, name: &str, source: &str) -> Result<(), CompileError> {
        let (program, origins) = self.compile_part(source)?;
        self.variables.push(Variable { name: check::variable_name(name), program, origins });
        Ok(())
    }

    pub fn compile(&self, source: &str) -> Result<Program, CompileError> {
        let (mut program, origins) = self.compile_part(source)?;
        program.read_whole(&origins);
        Ok(program)
    }

    pub fn programs_mut(&mut self) -> impl Iterator<Item = &mut Program> {
        self.variables.iter_mut().map(|variable| &mut variable.program)
    }

    /// A program also reads all that its variables read.
    fn compile_part(&self, source: &str) -> Result<(Program, Origins), CompileError> {
        let objects: Vec<&str> = self.objects.iter().map(String::as_str).collect();
        let origins: BTreeMap<&str, &Origins> =
            self.variables.iter().map(|variable| (variable.name.as_str(), &variable.origins)).collect();
        let (mut program, origins) = Program::compile_part(source, &objects, &origins, self.functions)?;
        for variable in &self.variables {
            if !program.variables.contains(&variable.name) {
                continue;
            }
            program.variables.extend(variable.program.variables.iter().cloned());
            for (object, reads) in &variable.program.reads {
                program.reads.entry(object.clone()).or_default().merge(reads);
            }
        }
        Ok((program, origins))
    }

    /// Evaluates the variables that `program` mentions, each once for these bindings, and then `program`. A variable
    /// that fails is an error only where its value is needed.
    pub fn evaluate(
        &self,
        program: &Program,
        bindings: &mut Bindings,
        budget: &mut Budget,
    ) -> Result<Value, EvalError> {
        for variable in &self.variables {
            if program.variables.contains(&variable.name) && !bindings.has(&variable.name) {
                let result = variable.program.run(bindings, budget, value::detach);
                bindings.set_variable(&variable.name, result);
            }
        }
        program.evaluate(bindings, budget)
    }
}
