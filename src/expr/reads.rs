//! Which parts of an object an expression can read, so that only those are cached.

use std::collections::BTreeMap;

use cel::{
    IdedExpr,
    common::ast::{Expr, operators},
};
use serde_json::{Value, value::RawValue};

use super::tree;
use crate::conventions;

#[derive(Clone, Debug, PartialEq)]
pub enum Reads {
    Whole,
    Parts(BTreeMap<String, Reads>),
}

impl Default for Reads {
    fn default() -> Self {
        Self::Parts(BTreeMap::new())
    }
}

impl Reads {
    pub(super) fn of(tree: &mut IdedExpr) -> Self {
        let mut reads = Self::default();
        reads.visit(tree);
        reads
    }

    fn visit(&mut self, node: &mut IdedExpr) {
        if let Some(path) = path(node) {
            return self.add(&path);
        }
        if let Expr::Call(call) = &mut node.expr
            && let Some((first, rest)) = call.args.split_first_mut()
            && let Some(base) = path(first)
            && let Some(parts) = parts_read_by(&call.func_name)
        {
            parts.iter().for_each(|part| self.add(&base.iter().copied().chain(part.split('.')).collect::<Vec<_>>()));
            return rest.iter_mut().for_each(|argument| self.visit(argument));
        }
        tree::children(node).into_iter().for_each(|child| self.visit(child));
    }

    fn add(&mut self, path: &[&str]) {
        let reads = |name: &&str, rest: Self| Self::Parts([(name.to_string(), rest)].into());
        self.merge(&path.iter().rfold(Self::Whole, |rest, name| reads(name, rest)));
    }

    pub fn merge(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Parts(ours), Self::Parts(theirs)) => {
                theirs.iter().for_each(|(name, reads)| ours.entry(name.clone()).or_default().merge(reads));
            }
            _ => *self = Self::Whole,
        }
    }

    /// The parts of `json` that are read.
    pub fn project(&self, json: &str) -> serde_json::Result<Value> {
        let (Self::Parts(parts), true) = (self, json.trim_start().starts_with('{')) else {
            return serde_json::from_str(json);
        };
        let object: BTreeMap<String, &RawValue> = serde_json::from_str(json)?;
        let read = object.into_iter().filter_map(|(name, raw)| Some((parts.get(&name)?, name, raw)));
        read.map(|(reads, name, raw)| Ok((name, reads.project(raw.get())?))).collect()
    }
}

fn parts_read_by(function: &str) -> Option<&'static [&'static str]> {
    match function {
        "shortStatus" => Some(conventions::READS),
        "condition" => Some(&["status.conditions"]),
        _ => None,
    }
}

/// The names in a chain such as `self.a.?b['c']`.
fn path(node: &IdedExpr) -> Option<Vec<&str>> {
    const STEPS: [&str; 3] = [operators::OPT_SELECT, operators::INDEX, operators::OPT_INDEX];
    let (operand, name) = match &node.expr {
        Expr::Ident(name) => return (name == "self").then(Vec::new),
        Expr::Select(select) => (&*select.operand, select.field.as_str()),
        Expr::Call(call) if STEPS.contains(&call.func_name.as_str()) => {
            (call.args.first()?, tree::string(call.args.get(1)?)?)
        }
        _ => return None,
    };
    Some([path(operand)?, vec![name]].concat())
}
