//! Errors where the crate would quietly give a wrong result.

use std::sync::LazyLock;

use cel::{
    Context, FunctionContext, IdedExpr,
    common::{
        ast::{Expr, operators},
        types::{CelBool, CelOptional, CelString},
        value::CowVal,
    },
};
use regex_lite::Regex;

use super::{
    functions::{Outcome, define, misapplied},
    meter::Meter,
    tree,
};

/// More than the longest duration takes. It is also the price of checking one.
const DURATION_LENGTH: usize = 64;

static DURATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^-?(0|((\d+\.?\d*|\.\d+)(ns|us|ms|s|m|h))+)$").expect("a valid pattern"));

pub fn rewrite(node: &mut IdedExpr) {
    tree::children(node).into_iter().for_each(rewrite);
    let Expr::Call(call) = &mut node.expr else { return };
    let check = match call.func_name.as_str() {
        operators::EQUALS | operators::NOT_EQUALS => return call.func_name.insert(0, '@'),
        operators::IN => "@in_",
        "duration" => "@duration",
        _ => return,
    };
    if let Some(first) = call.args.first_mut() {
        *first = tree::call(check, vec![std::mem::take(first)]);
    }
}

pub fn register(context: &mut Context, meter: &Meter) {
    define(context, "@_==_", |call| compare(call, true));
    define(context, "@_!=_", |call| compare(call, false));
    define(context, "@in_", |call| require(call, |value| !is_optional(value)));
    let meter = meter.clone();
    define(context, "@duration", move |call| {
        meter.spend(DURATION_LENGTH).and_then(|()| require(call, is_whole_duration))
    });
}

/// To the crate an optional differs from every plain value, so `self.?ready == true` would always be false.
fn compare<'c, 'v>(call: &mut FunctionContext<'c, 'v>, equal: bool) -> Outcome<'c, 'v> {
    match call.args.as_slice() {
        [a, b] if is_optional(a) == is_optional(b) => Ok(CowVal::owned(CelBool::from((a == b) == equal))),
        _ => Err(misapplied(call)),
    }
}

fn require<'c, 'v>(call: &mut FunctionContext<'c, 'v>, holds: fn(&CowVal) -> bool) -> Outcome<'c, 'v> {
    call.args.pop_if(|value| holds(value)).ok_or_else(|| match call.args.iter().any(is_optional) {
        true => misapplied(call),
        false => call.error("the value is not valid"),
    })
}

fn is_optional(value: &CowVal) -> bool {
    value.downcast_ref::<CelOptional>().is_some()
}

/// The crate stops reading at what it does not know, and takes `2h 30m` for two hours.
fn is_whole_duration(value: &CowVal) -> bool {
    let text = value.downcast_ref::<CelString>().map(CelString::inner);
    text.is_none_or(|text| text.len() <= DURATION_LENGTH && DURATION.is_match(text))
}
