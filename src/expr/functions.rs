//! The functions that statline adds to CEL.

use std::{cmp::Ordering, collections::BTreeMap, sync::Arc};

use cel::{
    Context, ExecutionError, FunctionContext,
    common::{
        types::{CelBool, CelDuration, CelInt, CelList, CelOptional, CelString},
        value::{CowVal, Val},
    },
};
use jiff::SignedDuration;
use regex_lite::{Regex, RegexBuilder};

use super::{CompileError, meter::Meter, value};
use crate::{conventions, text};

pub type Outcome<'c, 'v> = Result<CowVal<'c, 'v>, ExecutionError>;
type Function = Box<dyn for<'c, 'v> Fn(&mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> + Send + Sync>;

pub fn define(
    context: &mut Context,
    name: &str,
    function: impl for<'c, 'v> Fn(&mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> + Send + Sync + 'static,
) {
    context.add_function(name, Box::new(function) as Function).expect("the standard library does not have the name");
}

pub fn register(context: &mut Context, meter: &Meter, patterns: &Arc<Patterns>) {
    define(context, "ratio", ratio);
    define(context, "condition", condition);
    define(context, "humanDuration", human_duration);
    define(context, "sum", sum);
    define(context, "min", |call| extreme(call, Ordering::Less));
    define(context, "max", |call| extreme(call, Ordering::Greater));
    let (for_status, for_matches, patterns) = (meter.clone(), meter.clone(), patterns.clone());
    define(context, "shortStatus", move |call| short_status(call, &for_status));
    define(context, "matches", move |call| patterns.matches(call, &for_matches));
}

pub fn misapplied(call: &FunctionContext) -> ExecutionError {
    let types = call.this.iter().chain(&call.args).map(|value| value.get_type().name().to_owned());
    ExecutionError::no_such_overload(call.name, types.collect())
}

fn argument<'a, 'v, T>(call: &'a FunctionContext<'_, 'v>, at: usize) -> Result<&'a T, ExecutionError>
where
    T: cel::common::value::FromVal<'a, 'v>,
{
    call.args.get(at).and_then(|value| value.downcast_ref()).ok_or_else(|| misapplied(call))
}

fn string<'c, 'v>(text: String) -> Outcome<'c, 'v> {
    Ok(CowVal::owned(CelString::from(text)))
}

fn ratio<'c, 'v>(call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
    string(text::ratio(argument::<CelInt>(call, 0)?.inner(), argument::<CelInt>(call, 1)?.inner()))
}

fn human_duration<'c, 'v>(call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
    string(text::age(SignedDuration::from_secs(argument::<CelDuration>(call, 0)?.inner().num_seconds())))
}

fn object(call: &FunctionContext) -> Result<serde_json::Value, ExecutionError> {
    let json = call.args.first().and_then(|object| value::to_json(object.as_ref()).ok());
    json.filter(serde_json::Value::is_object).ok_or_else(|| misapplied(call))
}

fn condition<'c, 'v>(call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
    let (object, r#type) = (object(call)?, argument::<CelString>(call, 1)?.inner());
    let found = object["status"]["conditions"].as_array().and_then(|all| all.iter().find(|c| c["type"] == r#type));
    Ok(CowVal::owned(found.map_or_else(CelOptional::none, |found| CelOptional::of(value::from_json(found.clone())))))
}

fn short_status<'c, 'v>(call: &mut FunctionContext<'c, 'v>, meter: &Meter) -> Outcome<'c, 'v> {
    // Its word lists cost far more than a copy, but it looks at a bounded part of the object.
    meter.spend(4000)?;
    let object = object(call)?;
    string(format!("{:?}", conventions::short_status(&object)))
}

fn items<'a, 'v>(call: &'a FunctionContext<'_, 'v>) -> Result<&'a [Box<dyn Val + 'v>], ExecutionError> {
    let list = call.this.as_ref().filter(|_| call.args.is_empty()).and_then(|this| this.downcast_ref::<CelList>());
    list.map(CelList::inner).ok_or_else(|| misapplied(call))
}

fn sum<'c, 'v>(call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
    let Some((first, rest)) = items(call)?.split_first() else { return Ok(CowVal::owned(CelInt::from(0))) };
    // Strings and lists can be added too, at a quadratic cost.
    if first.as_sizer().is_some() {
        return Err(misapplied(call));
    }
    let total = rest.iter().try_fold(first.clone(), |total, item| {
        total.as_adder().ok_or_else(|| misapplied(call))?.add(item.as_ref()).map(CowVal::into_owned)
    });
    total.map(CowVal::Owned)
}

fn extreme<'c, 'v>(call: &mut FunctionContext<'c, 'v>, towards: Ordering) -> Outcome<'c, 'v> {
    let (mut best, rest) = items(call)?.split_first().ok_or_else(|| call.error("the list is empty"))?;
    for item in rest {
        if item.as_comparer().ok_or_else(|| misapplied(call))?.compare(best.as_ref())? == towards {
            best = item;
        }
    }
    Ok(CowVal::Owned(best.clone()))
}

/// The regular expressions of one CEL expression, compiled once, each with the size that its cost follows from.
#[derive(Debug, Default)]
pub struct Patterns(BTreeMap<String, (Regex, usize)>);

impl Patterns {
    pub fn add(&mut self, pattern: Option<&str>) -> Result<(), CompileError> {
        let pattern = pattern.ok_or(CompileError::Pattern("the pattern must be a string literal".to_owned()))?;
        let build = |size: usize| RegexBuilder::new(pattern).size_limit(size).build().map(|regex| (regex, size));
        let smallest =
            [512, 2048, 8192].into_iter().find_map(|size| build(size).ok()).map_or_else(|| build(32_768), Ok);
        self.0.insert(pattern.to_owned(), smallest.map_err(|error| CompileError::Pattern(error.to_string()))?);
        Ok(())
    }

    fn matches<'c, 'v>(&self, call: &mut FunctionContext<'c, 'v>, meter: &Meter) -> Outcome<'c, 'v> {
        let (subject, pattern) = (argument::<CelString>(call, 0)?.inner(), argument::<CelString>(call, 1)?.inner());
        let (regex, size) = self.0.get(pattern).ok_or_else(|| misapplied(call))?;
        meter.spend((subject.len() + 1).saturating_mul(size / 256))?;
        Ok(CowVal::owned(CelBool::from(regex.is_match(subject))))
    }
}
