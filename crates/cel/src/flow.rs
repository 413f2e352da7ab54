//! Follows the parts of each variable through an expression, to find what it [`Reads`].
//!
//! A node's value is described by the places that it may come from. The few operations listed in [`Tracer::call`]
//! only pass values on. Whatever reaches any other operation, or the result, is read whole.

use std::collections::{BTreeMap, BTreeSet};

use cel::{
    IdedExpr,
    common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue, operators},
};

use crate::{
    library::Function,
    reads::{EVERY_KEY, Reads},
    tree,
};

/// The variables that hold one object. Any other holds a list of them.
const OBJECTS: [&str; 3] = ["self", "other", "oldSelf"];
/// The functions whose result is their first argument, or some of its items.
const PASS_ON: [&str; 8] =
    ["@sortByAssociatedKeys", "dyn", "optional.of", "optional.unwrap", "reverse", "slice", "unwrapOpt", "value"];

/// Each choice can double the places that a value comes from. Past this many, or this deep, they are read whole.
const LIMIT: usize = 32;

/// A place in a variable. An optional counts as its value.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    variable: String,
    path: Vec<String>,
    /// The value may be an item of a list at `path`.
    is_item: bool,
    /// How many lists are known to be around the value.
    lists: usize,
}

pub type Origins = BTreeSet<Origin>;

/// What is read of each of `objects` that is mentioned, and where the result may come from.
pub fn trace(
    tree: &mut IdedExpr,
    objects: &[&str],
    variables: &BTreeMap<&str, &Origins>,
    functions: &'static [Function],
) -> (BTreeMap<String, Reads>, Origins) {
    let mut tracer = Tracer { functions, ..Tracer::default() };
    for &name in objects {
        let lists = usize::from(!OBJECTS.contains(&name));
        let origin = Origin { variable: name.to_owned(), path: Vec::new(), is_item: false, lists };
        tracer.scope.push((name.to_owned(), [origin].into()));
    }
    for (&name, &origins) in variables {
        tracer.scope.push((name.to_owned(), origins.clone()));
    }
    let result = tracer.visit(tree);
    (tracer.reads, result)
}

/// Adds `reads` below each of `origins`.
pub fn record<'a>(all: &mut BTreeMap<String, Reads>, origins: impl IntoIterator<Item = &'a Origin>, reads: &Reads) {
    for origin in origins {
        all.entry(origin.variable.clone()).or_default().add(&origin.path, reads);
    }
}

#[derive(Default)]
struct Tracer {
    /// The caller's own.
    functions: &'static [Function],
    /// The innermost name comes last.
    scope: Vec<(String, Origins)>,
    reads: BTreeMap<String, Reads>,
}

impl Tracer {
    fn visit(&mut self, node: &mut IdedExpr) -> Origins {
        let origins = match &mut node.expr {
            Expr::Ident(name) => {
                let bound = self.scope.iter().rfind(|(bound, _)| bound == name);
                bound.map(|(_, origins)| origins.clone()).unwrap_or_default()
            }
            Expr::Select(select) => {
                let operand = self.visit(&mut select.operand);
                let field = field(operand, &select.field);
                self.record(&field, &Reads::default());
                if select.test { Origins::new() } else { field }
            }
            Expr::List(list) => {
                let items = list.elements.iter_mut().flat_map(|item| self.visit(item));
                items.map(|item| Origin { lists: item.lists + 1, ..item }).collect()
            }
            Expr::Comprehension(comprehension) => self.comprehension(comprehension),
            Expr::Call(call) => self.call(call),
            _ => {
                tree::children(node).into_iter().for_each(|child| self.consume(child));
                Origins::new()
            }
        };
        if origins.len() > LIMIT || origins.iter().any(|origin| origin.path.len() > LIMIT) {
            self.record(&origins, &Reads::Whole);
            return Origins::new();
        }
        self.record(&origins, &Reads::default());
        origins
    }

    fn consume(&mut self, node: &mut IdedExpr) {
        let origins = self.visit(node);
        self.record(&origins, &Reads::Whole);
    }

    /// One pass is enough, because no macro looks into what it has accumulated.
    fn comprehension(&mut self, comprehension: &mut ComprehensionExpr) -> Origins {
        let range = self.visit(&mut comprehension.iter_range);
        self.record_keys(&range);
        let mut accumulated = self.visit(&mut comprehension.accu_init);

        let outer = self.scope.len();
        self.scope.push((comprehension.accu_var.clone(), accumulated.clone()));
        self.scope.push((comprehension.iter_var.clone(), items(range)));
        self.consume(&mut comprehension.loop_cond);
        accumulated.extend(self.visit(&mut comprehension.loop_step));
        self.scope.truncate(outer);

        self.scope.push((comprehension.accu_var.clone(), accumulated));
        let result = self.visit(&mut comprehension.result);
        self.scope.truncate(outer);
        result
    }

    fn call(&mut self, call: &mut CallExpr) -> Origins {
        let mut operands: Vec<_> = call.target.as_deref_mut().into_iter().chain(&mut call.args).collect();
        match (call.func_name.as_str(), operands.as_mut_slice()) {
            (operators::OPT_SELECT | operators::INDEX | operators::OPT_INDEX, [operand, key]) => {
                self.index(operand, key)
            }
            (operators::CONDITIONAL, [condition, a, b]) => {
                self.consume(condition);
                &self.visit(a) | &self.visit(b)
            }
            (operators::ADD | "or" | "orValue", [a, b]) => &self.visit(a) | &self.visit(b),
            (name, [passed, rest @ ..]) if PASS_ON.contains(&name) => {
                rest.iter_mut().for_each(|argument| self.consume(argument));
                self.visit(passed)
            }
            ("first" | "last", [list]) => items(self.visit(list)),
            ("flatten", [list]) => self.visit(list).into_iter().map(flattened).collect(),
            ("hasValue", [optional]) => {
                self.visit(optional);
                Origins::new()
            }
            ("size" | "@keys", [counted]) => {
                let counted = self.visit(counted);
                self.record_keys(&counted);
                Origins::new()
            }
            ("condition", [object, r#type]) => {
                self.consume(r#type);
                let conditions = items(field(field(self.visit(object), "status"), "conditions"));
                self.record(&field(conditions.clone(), "type"), &Reads::Whole);
                conditions
            }
            (name, [object])
                if let Some(reads) = self.functions.iter().find(|f| f.name == name).and_then(Function::reads) =>
            {
                let object = self.visit(object);
                for part in reads {
                    self.record(&part.split('.').fold(object.clone(), field), &Reads::Whole);
                }
                Origins::new()
            }
            (_, operands) => {
                operands.iter_mut().for_each(|operand| self.consume(operand));
                Origins::new()
            }
        }
    }

    fn index(&mut self, operand: &mut IdedExpr, key: &mut IdedExpr) -> Origins {
        let operand = self.visit(operand);
        if let Some(name) = tree::string(key) {
            return field(operand, name);
        }
        if !matches!(key.expr, Expr::Literal(LiteralValue::Int(_))) {
            self.consume(key);
            self.record_keys(&operand);
        }
        items(operand)
    }

    /// Any of `origins` that turns out to be a map is needed with all of its keys.
    fn record_keys(&mut self, origins: &Origins) {
        for origin in origins.iter().filter(|origin| origin.lists == 0) {
            let reads = if origin.is_item || origin.path.is_empty() {
                Reads::Whole
            } else {
                Reads::Parts([(EVERY_KEY.to_owned(), Reads::default())].into())
            };
            self.record([origin], &reads);
        }
    }

    fn record<'a>(&mut self, origins: impl IntoIterator<Item = &'a Origin>, reads: &Reads) {
        record(&mut self.reads, origins, reads);
    }
}

/// A list has no fields, whatever is in it.
fn field(origins: Origins, name: &str) -> Origins {
    let maps = origins.into_iter().filter(|origin| origin.lists == 0);
    maps.map(|map| Origin { path: [map.path, vec![name.to_owned()]].concat(), is_item: false, ..map }).collect()
}

fn items(origins: Origins) -> Origins {
    let item = |origin: Origin| match origin.lists {
        0 => Origin { is_item: true, ..origin },
        lists => Origin { lists: lists - 1, ..origin },
    };
    origins.into_iter().map(item).collect()
}

fn flattened(origin: Origin) -> Origin {
    match origin.lists {
        0 | 1 => Origin { is_item: true, ..origin },
        lists => Origin { lists: lists - 1, ..origin },
    }
}
