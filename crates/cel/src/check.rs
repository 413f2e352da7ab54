//! Finds at compile time what the crate finds only when it evaluates, and admits only functions of known cost.

use std::collections::{BTreeMap, BTreeSet};

use cel::{
    IdedExpr,
    common::ast::{CallExpr, Expr},
};

use crate::{
    error::CompileError,
    library::{self, Form, Function},
    patterns::Patterns,
    text, tree,
};

const FUNCTIONS: &str = "bool double duration dyn int size string timestamp type uint \
    math.abs math.ceil math.floor math.round math.trunc optional.none optional.of optional.ofNonZeroValue strings.quote";
const METHODS: &str = "charAt contains distinct endsWith flatten format getDate getDayOfMonth getDayOfWeek \
    getDayOfYear getFullYear getHours getMilliseconds getMinutes getMonth getSeconds hasValue indexOf join \
    lastIndexOf lowerAscii or orValue replace reverse size slice sort split startsWith substring trim \
    upperAscii value";
/// One that is still a call was not given a variable and an expression.
const MACROS: &str = "all exists exists_one existsOne filter map optFlatMap optMap sortBy";
const TRANSFORMS: &str = "transformList transformMap transformMapEntry";
const TYPES: &str = "bool bytes double int list map null_type string type uint";
const KEYWORDS: &str = "as break const continue else false for function if import in let loop namespace null package \
    return true var void while";
const VARIABLES: &str = "variables";
const NAMESPACES: &str = "cel google lists math optional optional_type sets strings";

/// Whether a list of related objects cannot have this name.
pub fn is_reserved(name: &str) -> bool {
    [KEYWORDS, TYPES, NAMESPACES, "dyn self other oldSelf"].iter().any(|names| lists(names, name))
}

pub fn is_keyword(name: &str) -> bool {
    lists(KEYWORDS, name)
}

/// The one identifier that `variables.NAME` becomes.
pub fn variable_name(name: &str) -> String {
    format!("{VARIABLES}.{name}")
}

#[derive(Default)]
pub struct Checked {
    pub callers: &'static [Function],
    pub written: BTreeSet<String>,
    pub functions: BTreeMap<&'static str, &'static Function>,
    pub patterns: Patterns,
    pub variables: BTreeSet<String>,
}

pub fn check(tree: &mut IdedExpr, variables: &[&str], callers: &'static [Function]) -> Result<Checked, CompileError> {
    let mut checked = Checked { callers, ..Checked::default() };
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
        // A related kind or a loop may have taken the name.
        if let Expr::Select(select) = &node.expr
            && !select.test
            && tree::ident(&select.operand) == Some(VARIABLES)
            && !scope.iter().any(|name| name == VARIABLES)
        {
            let name = variable_name(&select.field);
            *node = tree::variable(&name);
            self.variables.insert(name);
        }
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

    /// Also brings `math.abs(x)` and our own methods into the form of a plain call.
    fn call(&mut self, call: &mut CallExpr, scope: &[String]) -> Result<(), CompileError> {
        let namespace = call.target.as_deref().and_then(tree::ident).filter(|name| !scope.iter().any(|s| s == name));
        if let Some(namespace) = namespace {
            call.func_name = format!("{namespace}.{}", call.func_name);
            call.target = None;
        }
        let name = call.func_name.clone();
        let form = if call.target.is_some() { Form::Method } else { Form::Global };
        if let Some(function) = library::find(&name, form, self.callers) {
            return self.library_call(function, call);
        }
        // Operators and what macros expand to have names that nobody can type.
        let is_built_in = name.contains(|c: char| !(c.is_alphanumeric() || "_.".contains(c)));
        match form {
            _ if is_built_in => Ok(()),
            Form::Global if lists(FUNCTIONS, &name) => Ok(()),
            Form::Method if lists(METHODS, &name) => Ok(()),
            Form::Method if lists(MACROS, &name) => Err(CompileError::Arity(name, 2..=2)),
            Form::Method if lists(TRANSFORMS, &name) => Err(CompileError::Arity(name, 3..=4)),
            _ => Err(CompileError::UnknownFunction(name)),
        }
    }

    fn library_call(&mut self, function: &'static Function, call: &mut CallExpr) -> Result<(), CompileError> {
        let receivers = usize::from(call.target.is_some());
        call.args.splice(..0, call.target.take().map(|target| *target));
        if !function.arguments.contains(&call.args.len()) {
            let in_brackets = function.arguments.start() - receivers..=function.arguments.end() - receivers;
            return Err(CompileError::Arity(function.name.to_owned(), in_brackets));
        }
        if matches!(function.name, "find" | "findAll" | "matches") {
            let added = self.patterns.add(tree::string(&call.args[1]));
            added.map_err(|cause| CompileError::Pattern(function.name, cause))?;
        }
        self.functions.insert(function.name, function);
        Ok(())
    }
}
