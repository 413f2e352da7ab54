//! A DisplayPolicy, checked and compiled into a source of display fields.

pub mod catalog;
mod choice;
mod conform;
pub mod conventions;
mod evaluator;
#[cfg(test)]
mod join_tests;
mod joins;
mod lifecycle;
mod probe;
mod rule;
#[cfg(test)]
mod rule_tests;
mod rules;
mod schema;
mod stuck;
mod subject;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod validate;

use std::sync::Arc;

use serde_json::json;
use statline_cel::{Budget, Function, Program, Reads, Scope};
use statline_core::{
    api::{
        meta::Key,
        policy::{Column, DisplayPolicySpec, Field, FieldType, WriteTo},
    },
    overlay::{FieldSchema, Overlay},
    related::{Kind, Related},
    source::{ERRORS, REASON, Source, Storage, Subject, WORD, status::OVERRIDDEN},
    text,
};

pub use self::{
    choice::{add, group_of, plan},
    probe::Probe,
    schema::paths_not_in,
    validate::Invalid,
};
use self::{joins::Joins, lifecycle::Lifecycle, rules::Rules, subject::Object};

// Each of these may take an expression's budget: the object itself, each field and variable, each rule's `when`, one
// `message` and `since`, and each related kind's link and objects.
const _: () = assert!(
    (1 + 2 * validate::MOST_ENTRIES + validate::MOST_RULES + 2 + 2 * validate::MOST_RELATED) * Budget::EXPRESSION
        <= statline_core::source::BUDGET
);

/// The variable that lists the related kinds that are not there to be read, for rules that can do without one.
const MISSING_KINDS: &str = "missingKinds";

/// What expressions can call besides CEL's and Kubernetes' own functions.
pub static FUNCTIONS: &[Function] = &[
    Function::of_object("conventions", conventions::READS, |object| json!(conventions::guess(object))),
    Function::of_object("shortStatus", conventions::READS, |object| json!(conventions::guess(object).word)),
];

/// Having one proves that the spec is valid.
pub struct Policy {
    overlay: Overlay,
    storage: Storage,
    scope: Scope,
    rules: Rules,
    fields: Vec<CompiledField>,
    /// The built-in fields whose place it takes.
    overridden: Vec<String>,
    /// What is read of `self`.
    reads: Reads,
    joins: Joins,
}

struct CompiledField {
    name: String,
    r#type: FieldType,
    program: Program,
}

impl Policy {
    /// `built_in` is the overlay that the target has with no policy.
    pub fn compile(target: &str, spec: &DisplayPolicySpec, built_in: &Overlay) -> Result<Self, Invalid> {
        validate::validate(spec, built_in)?;
        let mut scope = scope(spec)?;
        let mut rules = Rules::compile(spec, &scope)?;
        let mut fields = Vec::new();
        for Field { name, r#type, expression, .. } in &spec.fields {
            let program =
                scope.compile(expression).map_err(|error| Invalid::Expression("field", name.clone(), error))?;
            fields.push(CompiledField { name: name.clone(), r#type: *r#type, program });
        }

        let programs: Vec<&Program> = fields.iter().map(|field| &field.program).chain(rules.programs()).collect();
        let joins = Joins::compile(target, &spec.related, &programs)?;
        let mut reads = reads_of("self", &programs).unwrap_or_default();
        reads.merge(&joins.reads_of_self());
        if !rules.is_empty() {
            reads.merge(&Lifecycle::reads());
        }
        let of_fields = fields.iter_mut().map(|field| &mut field.program);
        for program in of_fields.chain(rules.programs_mut()).chain(scope.programs_mut()) {
            program.forget_parts();
        }

        let mut overridden = field_names(spec);
        overridden.retain(|name| built_in.fields.iter().any(|field| field.name == *name));
        let overlay = overlay(spec, &rules, &overridden);
        Ok(Self { overlay, storage: storage(spec), scope, rules, fields, overridden, reads, joins })
    }
}

/// The display fields that a policy defines, by its rules or one by one.
pub fn field_names(spec: &DisplayPolicySpec) -> Vec<String> {
    let named = spec.fields.iter().map(|field| field.name.clone());
    rules::field_names(spec).into_iter().map(str::to_owned).chain(named).collect()
}

fn scope(spec: &DisplayPolicySpec) -> Result<Scope, Invalid> {
    let mut objects = vec!["self", MISSING_KINDS];
    objects.extend(spec.related.iter().map(|related| related.name.as_str()));
    let mut scope = Scope::new(&objects, FUNCTIONS);
    for variable in &spec.variables {
        let declared = scope.declare(&variable.name, &variable.expression);
        declared.map_err(|error| Invalid::Expression("variable", variable.name.clone(), error))?;
    }
    Ok(scope)
}

/// `None` if no program mentions the variable.
fn reads_of(variable: &str, programs: &[&Program]) -> Option<Reads> {
    let mut all: Option<Reads> = None;
    for reads in programs.iter().filter_map(|program| program.reads(variable)) {
        all.get_or_insert_default().merge(reads);
    }
    all
}

fn overlay(spec: &DisplayPolicySpec, rules: &Rules, overridden: &[String]) -> Overlay {
    let mut fields: Vec<FieldSchema> = rules::field_names(spec).into_iter().map(|name| rules.schema(name)).collect();
    fields.extend(spec.fields.iter().map(schema));
    if !overridden.is_empty() {
        fields.push(FieldSchema {
            name: OVERRIDDEN.to_owned(),
            r#type: FieldType::String,
            description: "The built-in values that the DisplayPolicy overrides. statline keeps its timeouts by them."
                .to_owned(),
            selectable: false,
        });
    }
    let is_stored = spec.write_to != Some(WriteTo::None);
    if !is_stored {
        fields.clear();
    }
    let mut overlay = Overlay {
        fields,
        descriptions: spec.descriptions.clone(),
        writes_to_object: spec.write_to == Some(WriteTo::Object),
        ..Overlay::default()
    };
    if is_stored && !rules.is_empty() {
        overlay.selectable_if_possible = vec![WORD.to_owned(), REASON.to_owned()];
    }
    // A layout leaves out the columns of fields that the overlay lacks, and then displaces none of the owner's.
    if spec.columns.iter().any(|column| is_stored || column.field.is_none()) {
        overlay.layouts.push(spec.columns.clone());
    }
    if is_stored && spec.conventions && spec.columns.is_empty() {
        for (name, field, wide) in [("Status", WORD, false), ("Message", ERRORS, true)] {
            overlay.added_columns.push(Column {
                name: name.to_owned(),
                field: Some(field.to_owned()),
                wide,
                ..Column::default()
            });
        }
    }
    if let Some(text) = spec.description.as_ref().filter(|text| !text.is_empty()) {
        overlay.descriptions.insert(String::new(), text.clone());
    }
    overlay
}

fn storage(spec: &DisplayPolicySpec) -> Storage {
    let unstored = if spec.write_to == Some(WriteTo::None) { field_names(spec) } else { Vec::new() };
    Storage { unstored, waits_for_status: spec.wait_for_status }
}

fn schema(field: &Field) -> FieldSchema {
    let description = match &field.description {
        Some(text) if !text.trim().is_empty() => text.clone(),
        _ => format!("Computed by statline as {}", text::one_line(&field.expression, 400)),
    };
    FieldSchema { name: field.name.clone(), r#type: field.r#type, description, selectable: field.selectable }
}

impl Source for Policy {
    fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    fn storage(&self) -> Storage {
        self.storage.clone()
    }

    fn related(&self) -> Option<Arc<dyn Related>> {
        if self.joins.set.needs().is_empty() { None } else { Some(self.joins.set.clone()) }
    }

    fn read(self: Arc<Self>, key: &Key, json: &str, kind: &Kind) -> Box<dyn Subject> {
        Box::new(Object::read(self, key, json, kind))
    }

    fn forget(&self, row: &Key) {
        self.joins.forget(row);
    }
}
