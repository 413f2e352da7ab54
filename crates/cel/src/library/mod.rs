//! The functions that the crate lacks: those of Kubernetes' CEL, and those that make text for a table.

mod call;
mod cron;
mod display;
mod lists;
mod quantity;
mod search;
#[cfg(test)]
mod tests;
mod time;
mod url;
mod version;

use std::{cmp::Ordering, ops::RangeInclusive, sync::Arc};

use cel::{Context, ExecutionError, common::value::CowVal};

pub use self::call::Shared;
use self::{
    Form::*,
    call::{Call, Returned, boolean, integer, optional},
};
use crate::native;

type Run = for<'v> fn(&Call<'_, 'v>) -> Returned<'v>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Global,
    Method,
    Either,
}

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    form: Form,
    /// A method's receiver is its first argument.
    pub arguments: RangeInclusive<usize>,
    /// What a call costs besides its arguments and its result. One that can take longer pays for that as it runs.
    cost: usize,
    body: Body,
}

#[derive(Debug)]
enum Body {
    Native(Run),
    OfObject { reads: &'static [&'static str], describe: fn(&serde_json::Value) -> serde_json::Value },
}

const fn function(name: &'static str, form: Form, arguments: RangeInclusive<usize>, cost: usize, run: Run) -> Function {
    Function { name, form, arguments, cost, body: Body::Native(run) }
}

static FUNCTIONS: &[Function] = &[
    function("condition", Global, 2..=2, 0, display::condition),
    function("humanBytes", Global, 1..=1, 16, display::human_bytes),
    function("humanDuration", Global, 1..=1, 0, display::human_duration),
    function("percent", Global, 2..=2, 16, display::percent),
    function("ratio", Global, 2..=2, 0, display::ratio),
    function("isPast", Global, 1..=1, 8, time::is_past),
    function("nextRun", Global, 1..=2, 1000, cron::next_run),
    function("runAfter", Global, 2..=3, 1000, cron::run_after),
    function("timeLeft", Global, 1..=1, 8, time::time_left),
    function("timeSince", Global, 1..=1, 8, time::time_since),
    function("find", Method, 2..=2, 0, search::find),
    function("findAll", Method, 2..=3, 0, search::find_all),
    function("matches", Either, 2..=2, 0, search::matches),
    function("first", Method, 1..=1, 0, |call| optional(call.list(0)?.first().cloned())),
    function("last", Method, 1..=1, 0, |call| optional(call.list(0)?.last().cloned())),
    function("optional.unwrap", Global, 1..=1, 0, lists::unwrap),
    function("unwrapOpt", Method, 1..=1, 0, lists::unwrap),
    function("isSorted", Method, 1..=1, 0, lists::is_sorted),
    function("max", Method, 1..=1, 0, |call| lists::extreme(call, Ordering::Greater)),
    function("min", Method, 1..=1, 0, |call| lists::extreme(call, Ordering::Less)),
    function("sum", Method, 1..=1, 0, lists::sum),
    function("sets.contains", Global, 2..=2, 0, lists::contains_all),
    function("sets.equivalent", Global, 2..=2, 0, lists::equivalent),
    function("sets.intersects", Global, 2..=2, 0, lists::intersects),
    function("@keys", Global, 1..=1, 0, lists::keys),
    function("@merge", Global, 1..=1, 0, lists::merge),
    function("quantity", Global, 1..=1, 8, quantity::quantity),
    function("isQuantity", Global, 1..=1, 8, quantity::is_quantity),
    function("add", Method, 2..=2, 8, |call| quantity::combine(call, i128::checked_add)),
    function("sub", Method, 2..=2, 8, |call| quantity::combine(call, i128::checked_sub)),
    function("asApproximateFloat", Method, 1..=1, 8, quantity::as_float),
    function("asInteger", Method, 1..=1, 0, quantity::as_integer),
    function("isInteger", Method, 1..=1, 0, quantity::is_integer),
    function("sign", Either, 1..=1, 0, quantity::sign),
    function("semver", Global, 1..=2, 16, version::semver),
    function("isSemver", Global, 1..=2, 16, version::is_semver),
    function("major", Method, 1..=1, 0, |call| version::part(call, |version| version.major)),
    function("minor", Method, 1..=1, 0, |call| version::part(call, |version| version.minor)),
    function("patch", Method, 1..=1, 0, |call| version::part(call, |version| version.patch)),
    function("compareTo", Method, 2..=2, 0, |call| integer(order(call)? as i64)),
    function("isGreaterThan", Method, 2..=2, 0, |call| boolean(order(call)?.is_gt())),
    function("isLessThan", Method, 2..=2, 0, |call| boolean(order(call)?.is_lt())),
    function("url", Global, 1..=1, 16, url::url),
    function("isURL", Global, 1..=1, 16, url::is_url),
    function("getEscapedPath", Method, 1..=1, 0, url::escaped_path),
    function("getHost", Method, 1..=1, 0, |call| url::part(call, |url| url.host)),
    function("getHostname", Method, 1..=1, 0, |call| url::part(call, |url| url.hostname())),
    function("getPort", Method, 1..=1, 0, |call| url::part(call, |url| url.port())),
    function("getQuery", Method, 1..=1, 0, url::query),
    function("getScheme", Method, 1..=1, 0, |call| url::part(call, |url| url.scheme)),
];

pub fn find(name: &str, form: Form, callers: &'static [Function]) -> Option<&'static Function> {
    FUNCTIONS.iter().chain(callers).find(|function| function.name == name && [form, Either].contains(&function.form))
}

impl Function {
    /// A function of the caller's, from one object to a small value. It gets only the paths in `reads`, such as
    /// `status.phase`, and must take a bounded time.
    pub const fn of_object(
        name: &'static str,
        reads: &'static [&'static str],
        describe: fn(&serde_json::Value) -> serde_json::Value,
    ) -> Self {
        Self { name, form: Global, arguments: 1..=1, cost: 32, body: Body::OfObject { reads, describe } }
    }

    /// The paths that it reads of its object, if it is a caller's.
    pub(crate) fn reads(&self) -> Option<&'static [&'static str]> {
        match self.body {
            Body::Native(_) => None,
            Body::OfObject { reads, .. } => Some(reads),
        }
    }

    pub(crate) fn reads_the_clock(&self) -> bool {
        matches!(self.name, "isPast" | "nextRun" | "timeLeft" | "timeSince")
    }

    pub(crate) fn register(&'static self, context: &mut Context, shared: Arc<Shared>) {
        native::define(context, self.name, move |call| {
            shared.meter.spend(self.cost)?;
            let args = call.args.iter().map(|argument| argument.as_ref()).collect();
            let call = Call { name: self.name, args, shared: &shared };
            let returned = match self.body {
                Body::Native(run) => run(&call),
                Body::OfObject { describe, .. } => display::describe(&call, describe),
            };
            returned.map(CowVal::Owned)
        });
    }
}

/// Of two quantities or two versions.
fn order(call: &Call) -> Result<Ordering, ExecutionError> {
    let (a, b) = (call.args[0], call.args[1]);
    if !native::is_ours(a) || a.get_type() != b.get_type() {
        return Err(call.misapplied());
    }
    a.as_comparer().ok_or_else(|| call.misapplied())?.compare(b)
}
