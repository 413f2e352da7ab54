//! A budget for time and memory, which the crate lacks.
//!
//! The tree is rewritten so that each value is paid for by its size before anything works on it, each loop before it
//! starts, and each call that can outgrow its arguments before it runs. The budget counts work and not time, so
//! every replica comes to the same result.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use cel::{
    Context, ExecutionError, FunctionContext, IdedExpr,
    common::{
        ast::{Expr, LiteralValue, operators},
        types::{CelBytes, CelInt, CelList, CelMap, CelOptional},
        value::{CowVal, Val},
    },
};

use crate::{
    native::{self, Outcome, define},
    opaque, tree, untyped,
};

const BYTES_A_UNIT: usize = 32;
/// What it costs to evaluate one node of a loop's body once.
const NODE_COST: usize = 2;

/// Methods whose work or result can be the product of their arguments' sizes.
const GUARDED: [&str; 6] = ["distinct", "indexOf", "join", "lastIndexOf", "replace", "split"];
/// The accumulator of `map`, `filter` and the like. The crate recognises the shapes it appears in, to append in place
/// and to let `all` and `exists` absorb errors, so those must stay as they are.
const ACCUMULATOR: &str = "@result";

/// Work that several evaluations share. A unit is about one copied value, or 32 bytes of text.
#[derive(Debug)]
pub struct Budget(usize);

impl Budget {
    /// The most that one evaluation may take, whatever its budget.
    pub const EXPRESSION: usize = 400_000;

    pub fn new(units: usize) -> Self {
        Self(units)
    }

    /// Whether anything is left afterwards.
    pub fn spend(&mut self, units: usize) -> bool {
        self.0 = self.0.saturating_sub(units);
        !self.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    /// Runs one evaluation and pays for it. `None` if it ran out.
    pub(super) fn metered<T>(&mut self, evaluation: impl FnOnce(&Meter) -> T) -> Option<T> {
        let allowed = self.0.min(Self::EXPRESSION);
        let meter = Meter(Arc::new(AtomicUsize::new(allowed)));
        let result = evaluation(&meter);
        self.spend(allowed - meter.0.load(Relaxed));
        // `||` and `exists` swallow errors, so a result proves nothing about the budget.
        if meter.is_empty() { None } else { Some(result) }
    }
}

/// What is left for one evaluation.
#[derive(Clone)]
pub struct Meter(Arc<AtomicUsize>);

impl Meter {
    fn is_empty(&self) -> bool {
        self.0.load(Relaxed) == 0
    }

    pub fn spend(&self, units: usize) -> Result<(), ExecutionError> {
        self.0.store(self.0.load(Relaxed).saturating_sub(units), Relaxed);
        if self.is_empty() { Err(ExecutionError::MissingArgumentOrTarget) } else { Ok(()) }
    }

    /// Pays for a copy of `value`, and returns the price.
    pub fn spend_on(&self, value: &dyn Val) -> Result<usize, ExecutionError> {
        let before = self.0.load(Relaxed);
        let bytes = value.downcast_ref::<CelBytes>().map_or(text(value).len(), |bytes| bytes.inner().len());
        self.spend(1 + (bytes + opaque::bytes_in(value)) / BYTES_A_UNIT)?;
        if let Some(list) = value.downcast_ref::<CelList>() {
            list.iter().try_for_each(|item| self.spend_on(item.as_ref()).map(drop))?;
        } else if let Some(map) = value.downcast_ref::<CelMap>() {
            self.spend(2)?;
            map.inner()
                .iter()
                .try_for_each(|(k, v)| self.spend_on(k.inner()).and(self.spend_on(v.as_ref())).map(drop))?;
        } else if let Some(inner) = value.downcast_ref::<CelOptional>().and_then(CelOptional::option) {
            self.spend_on(inner)?;
        }
        Ok(before - self.0.load(Relaxed))
    }

    /// Pays for [`untyped::as_times`].
    pub fn as_times<'v>(&self, items: &[Box<dyn Val + 'v>]) -> Result<Option<Vec<Box<dyn Val + 'v>>>, ExecutionError> {
        let times = untyped::as_times(items);
        self.spend(times.as_ref().map_or(0, Vec::len))?;
        Ok(times)
    }

    pub fn register(&self, context: &mut Context) {
        let meter = self.clone();
        define(context, "@value", move |call| meter.value(call));
        let meter = self.clone();
        define(context, "@glance", move |call| meter.glance(call));
        let meter = self.clone();
        define(context, "@element", move |call| meter.element(call));
        let meter = self.clone();
        define(context, "@addend", move |call| meter.addend(call));
        let meter = self.clone();
        define(context, "@range", move |call| meter.range(call));
        let meter = self.clone();
        define(context, "@guarded", move |call| meter.guarded(call));
    }

    fn value<'c, 'v>(&self, call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
        let value = call.args.pop().ok_or(ExecutionError::MissingArgumentOrTarget)?;
        self.spend_on(value.as_ref()).map(|_| value)
    }

    /// To count a string is to read it, and a field of an optional is a copy after all.
    fn glance<'c, 'v>(&self, call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
        match call.args.pop_if(|value| value.is_borrowed() && native::text(value.as_ref()).is_none()) {
            Some(value) => self.spend(1).map(|()| value),
            None => self.value(call),
        }
    }

    /// The crate copies what `map` and `filter` keep twice: into a list of one, and from there into the result.
    fn element<'c, 'v>(&self, call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
        let value = self.value(call)?;
        self.spend_on(value.as_ref()).map(|_| value)
    }

    /// The crate lets `list + map` append the map's keys, in an order that changes from run to run.
    fn addend<'c, 'v>(&self, call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
        match self.value(call)? {
            map if map.downcast_ref::<CelMap>().is_some() => {
                Err(ExecutionError::no_such_overload("+", vec!["map".into()]))
            }
            value => Ok(value),
        }
    }

    /// Pays for every turn of a loop, and makes a loop over a map go by sorted keys.
    fn range<'c, 'v>(&self, call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
        let body = call.args.pop().and_then(|size| size.downcast_ref::<CelInt>().map(|size| *size.inner() as usize));
        let mut range = call.args.pop().ok_or(ExecutionError::MissingArgumentOrTarget)?;
        if let Some(map) = range.downcast_ref::<CelMap>() {
            self.spend(map.len() * 4)?;
            map.keys().try_for_each(|key| self.spend_on(key.inner()).map(drop))?;
            let mut keys: Vec<_> = map.keys().collect();
            keys.sort();
            range =
                CowVal::owned(CelList::from(keys.iter().map(|key| key.inner().clone_as_boxed()).collect::<Vec<_>>()));
        }
        self.spend(length(range.as_ref()) * body.unwrap_or(1) * NODE_COST)?;
        self.spend_on(range.as_ref()).map(|_| range)
    }

    /// Pays for the worst that a method can do with these arguments, then calls it.
    fn guarded<'c, 'v>(&self, call: &mut FunctionContext<'c, 'v>) -> Outcome<'c, 'v> {
        let [method, target, rest @ ..] = call.args.as_slice() else {
            return Err(ExecutionError::MissingArgumentOrTarget);
        };
        let method = text(method.as_ref()).to_owned();
        if let ("indexOf" | "lastIndexOf", Some(list), [wanted]) = (method.as_str(), target.downcast_ref(), rest) {
            return untyped::index_of(&method, list, wanted.as_ref()).map(CowVal::Owned);
        }
        let (subject, items) = (text(target.as_ref()), length(target.as_ref()));
        let argument = |at: usize| rest.get(at).map_or("", |value| text(value.as_ref()));
        let occurrences = || subject.matches(argument(0)).count();
        self.spend(match method.as_str() {
            "distinct" => self.spend_on(target.as_ref())?.saturating_mul(items) / 8,
            "join" => items.saturating_mul(argument(0).len()) / BYTES_A_UNIT,
            "replace" => occurrences().saturating_mul(argument(1).len() + 2) / BYTES_A_UNIT,
            "split" => occurrences() * 2,
            _ => subject.len().saturating_mul(argument(0).len()) / (2 * BYTES_A_UNIT),
        })?;
        native::call_method(call.ptx, &method, call.args.split_off(1))
    }
}

fn text(value: &dyn Val) -> &str {
    native::text(value).unwrap_or_default()
}

fn length(value: &dyn Val) -> usize {
    value.downcast_ref::<CelList>().map_or(0, |list| list.len())
}

/// Rewrites `node` so that its value is paid for.
pub fn instrument(node: &mut IdedExpr) {
    wrap(node, "@value");
}

fn wrap(node: &mut IdedExpr, function: &str) {
    // A list's elements are paid for one by one, and that is all the list costs.
    let exempt = accumulates(node) || matches!(node.expr, Expr::List(_));
    instrument_children(node);
    if !exempt {
        tree::wrap(node, function);
    }
}

fn instrument_children(node: &mut IdedExpr) {
    match &mut node.expr {
        Expr::Select(select) => look_into(&mut select.operand),
        Expr::List(list) => list.elements.iter_mut().for_each(|element| wrap(element, "@element")),
        Expr::Comprehension(c) => {
            let body = tree::node(Expr::Literal(LiteralValue::Int((size(&mut c.loop_step) as i64).into())));
            instrument_children(&mut c.iter_range);
            c.iter_range = tree::call("@range", vec![std::mem::take(&mut c.iter_range), body]);
            [&mut c.accu_init, &mut c.loop_step, &mut c.result].into_iter().for_each(instrument);
        }
        Expr::Call(call) => {
            match call.target.as_deref_mut() {
                Some(target) if call.func_name == "size" => glance_at(target),
                Some(target) => instrument(target),
                None => {}
            }
            for (at, argument) in call.args.iter_mut().enumerate() {
                match (call.func_name.as_str(), at) {
                    (operators::INDEX | operators::OPT_INDEX | operators::OPT_SELECT, 0) => look_into(argument),
                    ("size" | "condition", 0) => glance_at(argument),
                    (operators::ADD, 1) => wrap(argument, "@addend"),
                    _ => instrument(argument),
                }
            }
            if let Some(target) = call.target.take_if(|_| GUARDED.contains(&call.func_name.as_str())) {
                let method = tree::text(&call.func_name);
                *node = tree::call("@guarded", [method, *target].into_iter().chain(call.args.drain(..)).collect());
            }
        }
        _ => tree::children(node).into_iter().for_each(instrument),
    }
}

/// A variable and its fields are borrowed and not copied, so to take one field from them costs only that field.
fn look_into(operand: &mut IdedExpr) {
    if !is_borrowed(operand) {
        instrument(operand);
    }
}

/// Nor does it cost a copy to count them.
fn glance_at(operand: &mut IdedExpr) {
    if is_borrowed(operand) {
        tree::wrap(operand, "@glance");
    } else {
        instrument(operand);
    }
}

fn is_borrowed(mut node: &IdedExpr) -> bool {
    while let Expr::Select(select) = &node.expr {
        node = &select.operand;
    }
    tree::ident(node).is_some()
}

/// What was written, without the call that pays for it.
pub fn unwrapped(node: &mut IdedExpr) -> &mut IdedExpr {
    let pays = |name: &str| matches!(name, "@value" | "@addend" | "@element");
    if matches!(&node.expr, Expr::Call(call) if pays(&call.func_name)) {
        return tree::children(node).swap_remove(0);
    }
    node
}

pub fn accumulates(node: &IdedExpr) -> bool {
    match &node.expr {
        Expr::Call(call) => call.args.iter().any(accumulates),
        _ => tree::ident(node) == Some(ACCUMULATOR),
    }
}

fn size(node: &mut IdedExpr) -> usize {
    1 + tree::children(node).into_iter().map(size).sum::<usize>()
}
