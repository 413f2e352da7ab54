//! Rewrites to syntax that the crate has: of Kubernetes' CEL that it lacks, and of what it does wastefully.

use std::mem::take;

use cel::{
    IdedExpr,
    common::ast::{CallExpr, Expr, operators},
};

use crate::{check, env::ENV, error::CompileError, tree};

pub fn expand(node: &mut IdedExpr) -> Result<(), CompileError> {
    tree::children(node).into_iter().try_for_each(expand)?;
    if let Expr::Call(call) = &mut node.expr
        && let Some(expanded) = two_variable_macro(call)?
    {
        *node = expanded;
    }
    unescape_field(node);
    count_without_copying(node);
    Ok(())
}

/// `list.all(i, v, test)` becomes a loop of `i` over the indexes, in which `v` is bound to `list[i]`. The crate's
/// own macros go through a map in an order that changes from run to run, which would make a cell flap.
fn two_variable_macro(call: &mut CallExpr) -> Result<Option<IdedExpr>, CompileError> {
    const RANGE: &str = "@looped";
    let template = match (call.func_name.as_str(), call.args.len()) {
        ("all", 3) => "KEYS.all(KEY, BODY)",
        ("exists", 3) => "KEYS.exists(KEY, BODY)",
        ("exists_one" | "existsOne", 3) => "KEYS.exists_one(KEY, BODY)",
        ("transformList" | "transformMapEntry", 3) => "KEYS.map(KEY, BODY)",
        ("transformList" | "transformMapEntry", 4) => "KEYS.map(KEY, TEST, BODY)",
        ("transformMap", 3) => "KEYS.map(KEY, {KEY: BODY})",
        ("transformMap", 4) => "KEYS.map(KEY, TEST, {KEY: BODY})",
        _ => return Ok(None),
    };
    let Some(range) = call.target.take() else { return Ok(None) };
    let mut arguments = take(&mut call.args);
    let mut bodies = arguments.split_off(2);
    let (key, value) = match (tree::ident(&arguments[0]), tree::ident(&arguments[1])) {
        (Some(key), Some(value)) if key != value => (key, value),
        _ => return Err(CompileError::LoopVariables(call.func_name.clone())),
    };

    let mut with_value = || {
        let item = tree::call(operators::INDEX, vec![tree::variable(RANGE), tree::variable(key)]);
        tree::bind(value, item, bodies.pop().unwrap_or_default())
    };
    let mut parts = [
        ("BODY", with_value()),
        ("TEST", with_value()),
        ("KEY", tree::variable(key)),
        ("KEYS", tree::call("@keys", vec![tree::variable(RANGE)])),
    ];
    let mut expanded = ENV.parser().parse(template)?;
    fill(&mut expanded, &mut parts);
    if let Expr::Comprehension(comprehension) = &mut expanded.expr {
        comprehension.iter_var = key.to_owned();
    }
    if call.func_name.starts_with("transformMap") {
        expanded = tree::call("@merge", vec![expanded]);
    }
    Ok(Some(tree::bind(RANGE, *range, expanded)))
}

fn fill(template: &mut IdedExpr, parts: &mut [(&str, IdedExpr)]) {
    match parts.iter_mut().find(|(name, _)| tree::ident(template) == Some(name)) {
        Some((_, part)) => *template = take(part),
        None => tree::children(template).into_iter().for_each(|child| fill(child, parts)),
    }
}

/// In `size(list.filter(x, test))` the items that are kept need not be copied: `true` can stand for each.
fn count_without_copying(node: &mut IdedExpr) {
    if !matches!(&node.expr, Expr::Call(call) if call.func_name == "size") {
        return;
    }
    let Some(Expr::Comprehension(filter)) = tree::children(node).pop().map(|counted| &mut counted.expr) else { return };
    // The step of a filter is `test ? result + [x] : result`.
    if let Expr::Call(choice) = &mut filter.loop_step.expr
        && choice.func_name == operators::CONDITIONAL
        && let Expr::Call(addition) = &mut choice.args[1].expr
        && let [_, IdedExpr { expr: Expr::List(kept), .. }] = addition.args.as_mut_slice()
        && let [item] = kept.elements.as_mut_slice()
        && tree::ident(item) == Some(&filter.iter_var)
    {
        *item = tree::boolean(true);
    }
}

/// `a.max__dash__size` reads `max-size`, unless `a` has a key that is spelt just so.
fn unescape_field(node: &mut IdedExpr) {
    const OPERAND: &str = "@operand";
    let (operand, written) = match &mut node.expr {
        Expr::Select(select) => (&mut *select.operand, select.field.clone()),
        Expr::Call(CallExpr { func_name, args, .. }) if func_name == operators::OPT_SELECT => {
            let [operand, field] = args.as_mut_slice() else { return };
            (operand, tree::string(field).unwrap_or_default().to_owned())
        }
        _ => return,
    };
    let meant = unescape(&written);
    if meant == written {
        return;
    }
    let operand = std::mem::replace(operand, tree::variable(OPERAND));
    let mut unescaped = node.clone();
    match &mut unescaped.expr {
        Expr::Select(select) => select.field = meant,
        Expr::Call(call) => call.args[1] = tree::text(&meant),
        _ => {}
    }
    let as_written = tree::call(operators::OPT_SELECT, vec![tree::variable(OPERAND), tree::text(&written)]);
    let is_there = tree::method(as_written, "hasValue");
    *node = tree::bind(OPERAND, operand, tree::call(operators::CONDITIONAL, vec![is_there, take(node), unescaped]));
}

fn unescape(name: &str) -> String {
    const ESCAPES: [(&str, &str); 4] =
        [("__underscores__", "__"), ("__dot__", "."), ("__dash__", "-"), ("__slash__", "/")];
    if let Some(keyword) = name.strip_prefix("__").and_then(|name| name.strip_suffix("__"))
        && check::is_keyword(keyword)
    {
        return keyword.to_owned();
    }
    let (mut plain, mut rest) = (String::new(), name);
    while let Some(first) = rest.chars().next() {
        let character = &rest[..first.len_utf8()];
        let escape = ESCAPES.into_iter().find(|(escape, _)| rest.starts_with(escape));
        let (written, meant) = escape.unwrap_or((character, character));
        plain.push_str(meant);
        rest = &rest[written.len()..];
    }
    plain
}
