//! What it takes to add a function to the crate.

use cel::{
    Context, ExecutionError, FunctionContext,
    common::{
        ast::{CallExpr, Expr},
        types::{CelString, Kind},
        value::{CowVal, Val},
    },
};

use crate::tree;

pub type Outcome<'c, 'v> = Result<CowVal<'c, 'v>, ExecutionError>;
type Function = Box<dyn for<'c, 'v> Fn(&mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> + Send + Sync>;

/// Marks an error whose text is ours, and so quotes no object.
pub const ADVICE: &str = "@advice";

pub fn define(
    context: &mut Context,
    name: &str,
    function: impl for<'c, 'v> Fn(&mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> + Send + Sync + 'static,
) {
    context.add_function(name, Box::new(function) as Function).expect("the standard library does not have the name");
}

/// Calls one of the crate's own methods, on the first of `arguments`.
pub fn call_method<'c, 'v>(context: &Context<'_, 'v>, method: &str, arguments: Vec<CowVal<'_, 'v>>) -> Outcome<'c, 'v> {
    let mut scope = context.new_inner_scope();
    let mut variables = arguments.into_iter().enumerate().map(|(at, value)| {
        scope.add_variable_as_val(format!("@{at}"), value.into_owned());
        tree::variable(&format!("@{at}"))
    });
    let target = variables.next().map(Box::new);
    let call = tree::node(Expr::Call(CallExpr { func_name: method.to_owned(), target, args: variables.collect() }));
    cel::Value::resolve_val(&call, &scope).map(|result| CowVal::Owned(result.into_owned()))
}

pub fn advice(text: &'static str) -> ExecutionError {
    ExecutionError::function_error(ADVICE, text)
}

pub fn no_overload<'a, 'v: 'a>(name: &str, values: impl IntoIterator<Item = &'a (dyn Val + 'v)>) -> ExecutionError {
    let types = values.into_iter().map(|value| value.get_type().name().to_owned());
    ExecutionError::no_such_overload(name, types.collect())
}

pub fn text<'a>(value: &'a (dyn Val + '_)) -> Option<&'a str> {
    value.downcast_ref::<CelString>().map(CelString::inner)
}

/// A quantity, a version or a URL.
pub fn is_ours(value: &dyn Val) -> bool {
    value.get_type().kind() == Kind::Opaque && value.as_any().is_some()
}
