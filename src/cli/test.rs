//! `statline test`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use statline_core::{source::standing::Standing, text};

use super::{
    files::{self, Document},
    flags::ViewFlags,
    inspect::samples::{Sample, Samples},
    print,
    reader::{self, Basis, Reader, RulesFor, Target},
    render::table::{Columns, Layout},
};

#[derive(clap::Args)]
pub struct Args {
    /// Files of samples, or folders of them
    #[arg(value_name = "FILE", required = true)]
    samples: Vec<PathBuf>,
    /// The policy to test: a file, or a shipped one's name [default: the one that the samples name]
    #[arg(long, value_name = "FILE|NAME")]
    policy: Option<PathBuf>,
    /// The kind's CRD, for its own columns and to check the paths that the policy reads [default: as for --policy]
    #[arg(long, value_name = "FILE")]
    crd: Option<PathBuf>,
}

pub async fn run(args: Args) -> Result<()> {
    let mut failed = 0;
    for path in &args.samples {
        for file in files::expand(path)? {
            let name = file.display().to_string();
            let documents = files::values(&file)?;
            let (count, differences) = test(&file, documents, &args).await.context(name.clone())?;
            let verdict = if differences.is_empty() { "ok  " } else { "FAIL" };
            print(format_args!("{verdict} {}: {count} sample(s)\n", text::one_line(&name, 1024)))?;
            for difference in &differences {
                print(format_args!("  {}\n", text::one_line(difference, 1024)))?;
            }
            failed += differences.len();
        }
    }
    ensure!(failed == 0, "{failed} difference(s)");
    Ok(())
}

/// The number of samples, and a line for each difference.
async fn test(file: &Path, documents: Vec<Value>, args: &Args) -> Result<(usize, Vec<String>)> {
    let Ok([document]) = <[Value; 1]>::try_from(documents) else { bail!("expected one document") };
    let samples = Samples::parse(document)?;
    let beside =
        |path: &PathBuf| Some(file.with_file_name("").join(path)).filter(|path| path.exists()).unwrap_or(path.clone());
    let policy = args
        .policy
        .clone()
        .or(samples.policy.as_ref().map(beside))
        .context("give a --policy, or name one under `policy`")?;
    let crd = Vec::from_iter(args.crd.clone().or(samples.crd.as_ref().map(beside)));

    let mut documents = files::objects(&crd)?;
    documents.extend(samples.objects()?.iter().map(|object| Document::new("a sample".to_owned(), object)));
    let scope = reader::Scope { policy: vec![policy], ..reader::Scope::default() };
    let options = reader::Args { files: vec![file.to_owned()], now: Some(samples.now), scope };
    let reader = Reader::with(documents, &options, &ViewFlags::default()).await?;
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| samples.object[key].as_str().unwrap_or_default());
    let name = reader.resource_of(api_version, kind).unwrap_or_default();
    reader.keep_quiet();
    let target = reader.target(&name, &reader.query([]), RulesFor::Table).await?;
    ensure!(
        target.basis == Basis::GivenPolicy,
        "the policy is not for {name}; if that plural is wrong, give the --crd"
    );

    let mut differences = Vec::new();
    let columns = Columns::new(&target.columns, &Layout::default());
    let found = columns.headings().split_off(1);
    let found = Vec::from_iter(found.iter().map(String::as_str));
    let headings = samples.headings().unwrap_or(found.clone());
    if !crd.is_empty() {
        let definition = reader.definition(&name).await?;
        ensure!(!definition.assumed, "the CRD is not that of {name}");
        let spec = reader.policy(&name).await?.and_then(|policy| policy.spec).unwrap_or_default();
        let mut lacking = statline_policy::paths_not_in(&serde_json::from_str(&definition.text)?, &spec);
        lacking.retain(|path| !samples.absent_paths.contains(path));
        differences.extend(lacking.iter().map(|path| format!("the policy reads {path}, which the CRD's schema lacks")));
    }
    // With no CRD, the owner's own columns are not known.
    let is_shown = |heading: &&str| !crd.is_empty() || found.contains(heading);
    if Vec::from_iter(headings.iter().copied().filter(is_shown)) != found {
        differences.push(format!("columns: expected {}, found {}", headings.join(" | "), found.join(" | ")));
    }
    for (name, sample) in samples.each() {
        let own =
            check(&reader, &target, (&columns, &headings), name, sample).with_context(|| format!("samples.{name}"))?;
        differences.extend(own.into_iter().map(|difference| format!("{name}: {difference}")));
    }
    Ok((samples.each().count(), differences))
}

fn check(
    reader: &Reader,
    target: &Target,
    (columns, headings): (&Columns, &[&str]),
    name: &str,
    sample: &Sample,
) -> Result<Vec<String>> {
    let (key, json) = reader.only(target, name)?;
    let mut cells = target.cells(reader, key, json, None, reader.now)?;
    let row = columns.row(&target.object(json, &cells)?, reader.now);
    let found: BTreeMap<String, String> = columns.headings().into_iter().zip(row).collect();
    let standing = Standing::of(&cells.computed.fields);
    let mut differences = sample.differences(&standing, headings, &found);
    differences.extend(cells.computed.failures.iter().cloned());
    for (delay, expected) in sample.later()? {
        cells = target.cells(reader, key, json, Some(cells.as_earlier()), reader.now.checked_add(delay)?)?;
        let Standing { status, reason, .. } = Standing::of(&cells.computed.fields);
        let reading = format!("{status}/{reason}");
        if expected != status && expected != reading {
            differences.push(format!("after {delay:#}: expected {expected:?}, found {reading:?}"));
        }
    }
    Ok(differences)
}
