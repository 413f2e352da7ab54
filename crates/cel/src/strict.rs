//! Where the crate would quietly differ from Kubernetes' CEL, gives Kubernetes' result or an error with the remedy.

use std::mem::take;

use cel::{
    Context, ExecutionError, FunctionContext, IdedExpr,
    common::{
        ast::{CallExpr, Expr, LiteralValue, operators},
        types::{CelBool, CelDuration, CelList, CelOptional, CelTimestamp, Kind},
        value::{CowVal, Val},
    },
};

use crate::{
    meter::{self, Meter},
    native::{self, Outcome, define},
    temporal, tree, untyped,
};

const ARITHMETIC: [&str; 4] = [operators::ADD, operators::SUBSTRACT, operators::MULTIPLY, operators::DIVIDE];
const COMPARISONS: [&str; 6] = [
    operators::EQUALS,
    operators::NOT_EQUALS,
    operators::LESS,
    operators::LESS_EQUALS,
    operators::GREATER,
    operators::GREATER_EQUALS,
];
const ROUNDING: [&str; 4] = ["math.ceil", "math.floor", "math.round", "math.trunc"];
/// The calls that take an integer, which an object may keep in a `number`. The meter's guard stands for some methods.
const TAKE_INTEGERS: [&str; 11] = [
    operators::INDEX,
    operators::MODULO,
    operators::OPT_INDEX,
    "@guarded",
    "charAt",
    "findAll",
    "flatten",
    "ratio",
    "slice",
    "substring",
    "timestamp",
];
const SORT_BY: &str = "@sortByAssociatedKeys";
const DURATION_COST: usize = 64;

/// Runs on a metered tree, so that what it adds costs the author nothing.
pub fn rewrite(node: &mut IdedExpr) {
    if is_double(node) {
        make_double(node);
    }
    if let Expr::Call(call) = &mut node.expr {
        match lazy_default(call) {
            Some(lazy) => *node = lazy,
            None => rewrite_call(call),
        }
    }
    tree::children(node).into_iter().for_each(rewrite);
}

/// The crate evaluates the default of `orValue` and `or` when it is not needed too, and fails if that does.
fn lazy_default(call: &mut CallExpr) -> Option<IdedExpr> {
    const OPTIONAL: &str = "@optional";
    let present = match call.func_name.as_str() {
        "orValue" => tree::method(tree::variable(OPTIONAL), "value"),
        "or" => tree::variable(OPTIONAL),
        _ => return None,
    };
    let [default] = call.args.as_mut_slice() else { return None };
    if tree::children(meter::unwrapped(default)).is_empty() {
        return None;
    }
    let (optional, has_value) = (call.target.take()?, tree::method(tree::variable(OPTIONAL), "hasValue"));
    Some(tree::bind(OPTIONAL, *optional, tree::call(operators::CONDITIONAL, vec![has_value, present, take(default)])))
}

fn rewrite_call(call: &mut CallExpr) {
    let name = call.func_name.as_str();
    if TAKE_INTEGERS.contains(&name) {
        call.args.iter_mut().for_each(make_integer);
    }
    match (call.target.as_deref_mut(), call.args.as_mut_slice()) {
        (None, [a, b]) if (ARITHMETIC.contains(&name) || COMPARISONS.contains(&name)) && !meter::accumulates(a) => {
            let flags = [is_untyped(a), is_untyped(b), gives_double(a) || gives_double(b)];
            call.args.extend(flags.map(tree::boolean));
            call.args.push(tree::text(name));
            call.func_name = "@operate".to_owned();
        }
        (None, [_, _]) if name == operators::IN => call.func_name = "@in_".to_owned(),
        (None, [text]) if name == "duration" => tree::wrap(text, "@duration"),
        (None, [text]) if name == "timestamp" => tree::wrap(text, "@time"),
        (None, [_]) if name == "optional.ofNonZeroValue" => call.func_name = "@nonZero".to_owned(),
        (None, [number]) if ROUNDING.contains(&name) => make_double(number),
        (Some(time), _) if name.starts_with("get") => tree::wrap(time, "@utc"),
        (Some(_), [keys]) if name == SORT_BY => tree::wrap(keys, "@sortable"),
        (Some(list), []) if name == "sort" => {
            call.args.push(take(list));
            (call.target, call.func_name) = (None, "@sort".to_owned());
        }
        _ => {}
    }
}

/// Whether the value may come straight from an object, where only the schema would tell its type.
fn is_untyped(node: &mut IdedExpr) -> bool {
    const PASSING: [&str; 8] = [operators::INDEX, "dyn", "math.abs", "max", "min", "orValue", "sum", "value"];
    let node = meter::unwrapped(node);
    // What a division of integers has dropped, no conversion brings back.
    if divides(node) {
        return false;
    }
    match &mut node.expr {
        Expr::Ident(_) | Expr::Select(_) | Expr::Comprehension(_) => true,
        Expr::Call(call) => match call.func_name.as_str() {
            operators::CONDITIONAL => call.args.iter_mut().skip(1).any(is_untyped),
            name if ARITHMETIC.contains(&name) || name == operators::NEGATE => call.args.iter_mut().all(is_untyped),
            name => PASSING.contains(&name) || name.starts_with("math.@"),
        },
        _ => false,
    }
}

fn divides(node: &mut IdedExpr) -> bool {
    matches!(&node.expr, Expr::Call(call) if call.func_name == operators::DIVIDE)
        || tree::children(node).into_iter().any(divides)
}

/// Whether this is arithmetic with a double in it. CEL does not mix types, so then all of its terms are doubles.
fn is_double(node: &mut IdedExpr) -> bool {
    let Expr::Call(call) = &mut node.expr else { return false };
    ARITHMETIC.contains(&call.func_name.as_str()) && call.args.iter_mut().any(gives_double)
}

fn gives_double(node: &mut IdedExpr) -> bool {
    match &mut meter::unwrapped(node).expr {
        Expr::Literal(literal) => matches!(literal, LiteralValue::Double(_)),
        Expr::Call(call) => match call.func_name.as_str() {
            "asApproximateFloat" | "double" => true,
            operators::CONDITIONAL | operators::NEGATE | "orValue" => call.args.iter_mut().any(gives_double),
            name if ARITHMETIC.contains(&name) => call.args.iter_mut().any(gives_double),
            name => ROUNDING.contains(&name),
        },
        _ => false,
    }
}

fn make_double(node: &mut IdedExpr) {
    if let Expr::Call(call) = &mut meter::unwrapped(node).expr
        && (ARITHMETIC.contains(&call.func_name.as_str()) || call.func_name == operators::NEGATE)
    {
        call.args.iter_mut().for_each(make_double);
    } else if is_untyped(node) {
        tree::wrap(node, "@double");
    }
}

fn make_integer(node: &mut IdedExpr) {
    if !gives_double(node) && !matches!(meter::unwrapped(node).expr, Expr::Literal(_)) {
        tree::wrap(node, "@integer");
    }
}

pub fn register(context: &mut Context, meter: &Meter) {
    define(context, "@operate", operate);
    define(context, "@in_", is_in);
    define(context, "@nonZero", non_zero);
    define(context, "@double", |call| convert(call, untyped::as_double));
    define(context, "@integer", |call| convert(call, untyped::as_integer));
    define(context, "@time", |call| convert(call, date_as_time));
    define(context, "@utc", |call| convert(call, in_utc));
    let (for_duration, for_keys, for_sort) = (meter.clone(), meter.clone(), meter.clone());
    define(context, "@duration", move |call| duration(call, &for_duration));
    define(context, "@sortable", move |call| sortable(last(call)?, &for_keys));
    define(context, "@sort", move |call| sort(call, &for_sort));
}

fn last<'c, 'v>(call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
    call.args.pop().ok_or(ExecutionError::MissingArgumentOrTarget)
}

/// Leaves as it is a value that `conversion` does not apply to.
fn convert<'c, 'v>(
    call: &mut FunctionContext<'c, 'v>,
    conversion: fn(&dyn Val) -> Option<Box<dyn Val>>,
) -> Outcome<'c, 'v> {
    let value = last(call)?;
    match conversion(value.as_ref()) {
        Some(converted) => Ok(CowVal::Owned(converted)),
        None => Ok(value),
    }
}

/// The crate reads a whole time itself, and checks its range.
fn date_as_time(value: &dyn Val) -> Option<Box<dyn Val>> {
    if native::text(value)?.contains(':') { None } else { untyped::as_time(value) }
}

/// The crate's `getHours` and its kin go by the offset that the time was written with.
fn in_utc(value: &dyn Val) -> Option<Box<dyn Val>> {
    let parsed = untyped::as_temporal(value);
    match parsed.as_deref().unwrap_or(value).downcast_ref::<CelTimestamp>() {
        Some(time) => Some(Box::new(CelTimestamp::from(time.inner().to_utc().fixed_offset()))),
        None => parsed,
    }
}

/// To the crate the zero of time is 1970. To Go, which writes it for a time that is not set, it is the year 1.
fn non_zero<'c, 'v>(call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
    const YEAR_ONE: i64 = -62_135_596_800;
    let value = last(call)?;
    let is_zero = match value.downcast_ref::<CelTimestamp>() {
        Some(time) => time.inner().timestamp() == YEAR_ONE,
        None => value.as_zeroer().is_some_and(|value| value.is_zero_value()),
    };
    Ok(CowVal::owned(if is_zero { CelOptional::none() } else { CelOptional::of(value.into_owned()) }))
}

fn duration<'c, 'v>(call: &mut FunctionContext<'c, 'v>, meter: &Meter) -> Outcome<'c, 'v> {
    meter.spend(DURATION_COST)?;
    let value = last(call)?;
    let Some(text) = native::text(value.as_ref()) else { return Ok(value) };
    Ok(CowVal::owned(CelDuration::from(temporal::parse_duration(text).ok_or_else(temporal::not_a_duration)?)))
}

fn sortable<'c, 'v>(keys: CowVal<'c, 'v>, meter: &Meter) -> Outcome<'c, 'v> {
    let Some(list) = keys.downcast_ref::<CelList>() else { return Ok(keys) };
    let converted = meter.as_times(list.inner())?.or_else(|| untyped::as_doubles(list.inner()));
    Ok(converted.map_or(keys, |converted| CowVal::owned(CelList::from(converted))))
}

fn sort<'c, 'v>(call: &mut FunctionContext<'c, 'v>, meter: &Meter) -> Outcome<'c, 'v> {
    let list = last(call)?;
    match sortable(CowVal::Borrowed(list.as_ref()), meter)? {
        CowVal::Owned(keys) => native::call_method(call.ptx, SORT_BY, vec![list.clone(), CowVal::Owned(keys)]),
        CowVal::Borrowed(_) => native::call_method(call.ptx, "sort", vec![list.clone()]),
    }
}

fn is_in<'c, 'v>(call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
    let (within, wanted) = (last(call)?, last(call)?);
    let misapplied = || native::no_overload("in", [wanted.as_ref(), within.as_ref()]);
    if untyped::is_optional(wanted.as_ref()) {
        return Err(misapplied());
    }
    let found = match within.downcast_ref::<CelList>() {
        Some(list) => untyped::position(list.iter().enumerate(), wanted.as_ref())?.is_some(),
        None => within.as_container().ok_or_else(misapplied)?.contains(wanted.as_ref())?,
    };
    Ok(CowVal::owned(CelBool::from(found)))
}

/// Takes two operands, whether each of them is untyped, whether the author wrote a double, and the operator.
fn operate<'c, 'v>(call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
    let [a, b, a_is_untyped, b_is_untyped, has_written_double, operator] = call.args.as_slice() else {
        return Err(ExecutionError::MissingArgumentOrTarget);
    };
    let is_true = |flag: &CowVal| flag.downcast_ref::<CelBool>().is_some_and(|flag| *flag.inner());
    let (a_is_untyped, b_is_untyped) = (is_true(a_is_untyped), is_true(b_is_untyped));
    let (a, b, operator) = (a.as_ref(), b.as_ref(), native::text(operator.as_ref()).unwrap_or_default());

    // Two strings can be joined, whatever they spell.
    if a_is_untyped
        && b_is_untyped
        && operator != operators::ADD
        && let Some(a) = untyped::as_time(a)
        && let Some(b) = untyped::as_time(b)
    {
        return apply(operator, a.as_ref(), b.as_ref()).map(CowVal::Owned);
    }
    // An object may keep a count in a `number`, and an author add 1 to it.
    let is_a_count = |value: &dyn Val| !is_true(has_written_double) && untyped::as_integer(value).is_some();
    let typed_a = if a_is_untyped || is_a_count(b) { typed_beside(a, b, operator) } else { None };
    let typed_b = if b_is_untyped || is_a_count(a) { typed_beside(b, a, operator) } else { None };
    apply(operator, typed_a.as_deref().unwrap_or(a), typed_b.as_deref().unwrap_or(b)).map(CowVal::Owned)
}

fn typed_beside(value: &dyn Val, other: &dyn Val, operator: &str) -> Option<Box<dyn Val>> {
    if untyped::is_temporal(other) {
        untyped::as_temporal(value)
    } else if other.get_type().kind() == Kind::Double && ARITHMETIC.contains(&operator) {
        untyped::as_double(value)
    } else {
        None
    }
}

fn apply<'v>(operator: &str, a: &(dyn Val + 'v), b: &(dyn Val + 'v)) -> Result<Box<dyn Val + 'v>, ExecutionError> {
    let misapplied = || native::no_overload(operator, [a, b]);
    let order = || a.as_comparer().and_then(|a| a.compare(b).ok()).ok_or_else(misapplied);
    let truth = |holds: bool| Ok(CowVal::owned(CelBool::from(holds)));
    // To the crate an optional differs from every plain value, so `self.?ready == true` would always be false.
    if untyped::is_optional(a) != untyped::is_optional(b) {
        return Err(misapplied());
    }
    let result = match operator {
        operators::EQUALS => truth(untyped::equal(a, b)?),
        operators::NOT_EQUALS => truth(!untyped::equal(a, b)?),
        operators::LESS => truth(order()?.is_lt()),
        operators::LESS_EQUALS => truth(order()?.is_le()),
        operators::GREATER => truth(order()?.is_gt()),
        operators::GREATER_EQUALS => truth(order()?.is_ge()),
        operators::ADD => a.as_adder().ok_or_else(misapplied)?.add(b),
        operators::SUBSTRACT => a.as_subtractor().ok_or_else(misapplied)?.sub(b),
        operators::MULTIPLY => a.as_multiplier().ok_or_else(misapplied)?.mul(b),
        _ => a.as_divider().ok_or_else(misapplied)?.div(b),
    };
    match result {
        Err(ExecutionError::UnsupportedBinaryOperator(..)) => Err(misapplied()),
        result => result.map(CowVal::into_owned),
    }
}
