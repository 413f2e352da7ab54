//! `statline eval`.

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use serde_json::Value;
use statline_cel::{Bindings, Budget, Program};
use statline_core::{overlay::Crd, related::Ours};
use statline_policy::Probe;

use super::{
    files::{self, Document},
    flags::ViewFlags,
    note, print,
    reader::{self, Reader},
};

#[derive(clap::Args)]
pub struct Args {
    /// A CEL expression, in which `self` is the object. With a policy, its related kinds and variables are there too
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    #[command(flatten)]
    reader: reader::Args,
}

/// Each object's place, for messages, and the expression's value for it.
type Results = Vec<(String, Result<Value, String>)>;

pub async fn run(args: Args) -> Result<()> {
    let scope = &args.reader.scope;
    ensure!(!args.reader.files.is_empty() || !scope.policy.is_empty(), "give objects with -f, or a --policy");
    let mut documents = files::objects(&args.reader.files)?;
    let declares_names = |spec: &Value| spec["related"].is_array() || spec["variables"].is_array();
    let has_names = documents.iter().any(|document| declares_names(&document.object()["spec"]));
    let results = match Program::compile(&args.expression, &["self"], statline_policy::FUNCTIONS) {
        Ok(program) if scope.policy.is_empty() => {
            documents.retain(|document| scope.selects(&document.object()));
            on_every_document(&program, documents, args.reader.now.unwrap_or_else(Timestamp::now))
        }
        Err(error) if scope.policy.is_empty() && !has_names => return Err(error.into()),
        _ => on_a_policy_s_target(&args, documents).await?,
    };

    let (total, mut failed) = (results.len(), 0);
    for (origin, result) in results {
        let value = result.unwrap_or_else(|error| {
            note(format_args!("{origin}: {error}"));
            failed += 1;
            // Still a line, so that line N is about object N.
            Value::Null
        });
        print(crate::cli::render::escape_json(&value.to_string()) + "\n")?;
    }
    ensure!(failed == 0, "the expression failed on {failed} of {total} object(s)");
    Ok(())
}

fn on_every_document(program: &Program, documents: Vec<Document>, now: Timestamp) -> Results {
    let reads = program.reads("self").cloned().unwrap_or_default();
    let mut results = Vec::new();
    for Document { origin, json } in documents {
        let mut object = match reads.project(&json) {
            Ok(object) => object,
            Err(error) => {
                results.push((origin, Err(error.to_string())));
                continue;
            }
        };
        Ours::default().hide(&mut object);
        let mut bindings = Bindings::new(now);
        bindings.set("self", object);
        let result = program.evaluate(&bindings, &mut Budget::new(Budget::EXPRESSION));
        results.push((origin, result.map_err(|error| error.to_string())));
    }
    results
}

async fn on_a_policy_s_target(args: &Args, documents: Vec<Document>) -> Result<Results> {
    let reader = Reader::with(documents, &args.reader, &ViewFlags::default()).await?;
    let mut policies = Vec::new();
    for target in reader.shown_targets().await? {
        if let Some(spec) = reader.policy(&target).await?.and_then(|policy| policy.spec) {
            policies.push((target, spec));
        }
    }
    let [(target, spec)] = policies.as_slice() else { bail!("eval takes one policy, and found {}", policies.len()) };

    let definition = reader.definition(target).await?;
    let shape = Crd::parse(&definition.text)?.shape().context("the CRD does not serve its storage version")?;
    let probe = Probe::compile(target, shape.kind(), spec, &args.expression)?;
    let mut objects = reader.objects(target, &shape).await?;
    objects.retain(|_, json| serde_json::from_str(json).is_ok_and(|object| args.reader.scope.selects(&object)));
    let namespace = if shape.namespaced { reader.namespace.as_deref() } else { None };
    reader
        .load(
            &*probe.related(),
            &statline_core::related::Targets { resource: target, objects: &objects, are_named: false },
            namespace,
            false,
        )
        .await?;
    Ok(objects.iter().map(|(key, json)| (key.to_string(), probe.evaluate(key, json, reader.now))).collect())
}
