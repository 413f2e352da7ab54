//! Finds at compile time what the crate finds only when it evaluates, and admits only functions of known cost.

use std::collections::BTreeSet;

use cel::{
    IdedExpr,
    common::ast::{CallExpr, Expr},
};

use super::{CompileError, functions::Patterns, tree};
use crate::text;

const FUNCTIONS: &str = "bool double duration dyn int size string timestamp type uint \
    math.abs math.ceil math.floor math.round math.trunc optional.none optional.of optional.ofNonZeroValue";
const OUR_FUNCTIONS: [(&str, usize); 5] =
    [("condition", 2), ("humanDuration", 1), ("matches", 2), ("ratio", 2), ("shortStatus", 1)];
const METHODS: &str = "charAt contains distinct endsWith flatten format getDate getDayOfMonth getDayOfWeek \
    getDayOfYear getFullYear getHours getMilliseconds getMinutes getMonth getSeconds hasValue indexOf join \
    lastIndexOf lowerAscii max min or orValue replace reverse size slice sort split startsWith substring sum trim \
    upperAscii value";
/// One that is still a call was not given a variable and an expression.
const MACROS: &str = "all exists exists_one filter map optMap sortBy";
const TYPES: &str = "bool bytes double int list map null_type string type uint";
const KEYWORDS: &str = "as break const continue else false for function if import in let loop namespace null package \
    return true var void while";
const NAMESPACES: &str = "cel google lists math optional optional_type sets strings";

/// Whether a list of related objects cannot have this name.
#[allow(dead_code)]
pub fn is_reserved(name: &str) -> bool {
    [KEYWORDS, TYPES, NAMESPACES, "dyn self other oldSelf"].iter().any(|names| lists(names, name))
}

#[derive(Default)]
pub struct Checked {
    pub written: BTreeSet<String>,
    pub patterns: Patterns,
}

pub fn check(tree: &mut IdedExpr, variables: &[&str]) -> Result<Checked, CompileError> {
    let mut checked = Checked::default();
    let scope: Vec<_> = variables.iter().map(|name| name.to_string()).collect();
    checked.visit(tree, &scope)?;
    Ok(checked)
}

fn lists(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|listed| listed == name)
}

/// Macros add names that nobody can type.
fn variables_in(scope: &[String]) -> String {
    let typed: Vec<_> = scope.iter().map(String::as_str).filter(|name| !name.starts_with(['@', '#'])).collect();
    text::one_line(&typed.join(", "), 100)
}

impl Checked {
    fn visit(&mut self, node: &mut IdedExpr, scope: &[String]) -> Result<(), CompileError> {
        self.written.extend(tree::string(node).map(str::to_owned));
        match &mut node.expr {
            Expr::Ident(name) if !scope.contains(name) && !lists(TYPES, name) => {
                return Err(CompileError::UnknownName(name.clone(), variables_in(scope)));
            }
            Expr::Struct(message) => {
                return Err(CompileError::UnknownName(message.type_name.clone(), variables_in(scope)));
            }
            Expr::Unspecified => return Err(CompileError::Unparsable),
            Expr::Select(select) => self.written.extend([select.field.clone()]),
            Expr::Call(call) => self.call(call, scope)?,
            Expr::Comprehension(comprehension) => {
                let bound = [comprehension.iter_var.clone(), comprehension.accu_var.clone()];
                if bound.iter().any(|name| name == "self") {
                    return Err(CompileError::HidesSelf);
                }
                let inner = [scope, &bound].concat();
                // The range and the initial value come first, and do not see the loop's variables.
                return (tree::children(node).into_iter().enumerate())
                    .try_for_each(|(at, child)| self.visit(child, if at < 2 { scope } else { &inner }));
            }
            _ => {}
        }
        tree::children(node).into_iter().try_for_each(|child| self.visit(child, scope))
    }

    /// Also brings `math.abs(x)` and `x.matches(y)` into the form of a plain call.
    fn call(&mut self, call: &mut CallExpr, scope: &[String]) -> Result<(), CompileError> {
        let namespace = call.target.as_deref().and_then(tree::ident).filter(|name| !scope.iter().any(|s| s == name));
        if let Some(namespace) = namespace {
            call.func_name = format!("{namespace}.{}", call.func_name);
            call.target = None;
        }
        if call.func_name == "matches" {
            call.args.splice(..0, call.target.take().map(|target| *target));
        }

        let name = call.func_name.as_str();
        // Operators and what macros expand to have names that nobody can type.
        let is_built_in = name.contains(|c: char| !(c.is_alphanumeric() || "_.".contains(c)));
        match OUR_FUNCTIONS.iter().find(|(ours, _)| *ours == name && call.target.is_none()) {
            Some(&(_, arity)) if call.args.len() != arity => Err(CompileError::Arity(name.to_owned(), arity)),
            Some(("matches", _)) => self.patterns.add(call.args.last().and_then(tree::string)),
            Some(_) => Ok(()),
            None if is_built_in || lists(if call.target.is_some() { METHODS } else { FUNCTIONS }, name) => Ok(()),
            None if call.target.is_some() && lists(MACROS, name) => Err(CompileError::Arity(name.to_owned(), 2)),
            None => Err(CompileError::UnknownFunction(name.to_owned())),
        }
    }
}
