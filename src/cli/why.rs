//! `statline why`.

use anyhow::{Result, bail};

use super::{
    flags::Rules,
    print,
    world::{self, World},
};
use crate::{
    render::table,
    source::{Pass, WORD, registry},
};

#[derive(clap::Args)]
pub struct Args {
    /// The ClusterDeployment
    name: String,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    world: world::Args,
}

pub async fn run(Args { name, rules, world }: Args) -> Result<()> {
    let mut world = World::open(&world, &rules).await?;
    let target = world.target(registry::DEFAULT_TARGET, Some(&name)).await?;
    let (key, json) = match Vec::from_iter(&target.objects).as_slice() {
        [only] => *only,
        [] => {
            let place = world.namespace.map(|namespace| format!(" in the namespace {namespace}")).unwrap_or_default();
            bail!("there is no {} {name}{place}", target.kind())
        }
        several => {
            let namespaces: Vec<&str> = several.iter().map(|(key, _)| key.namespace.as_str()).collect();
            bail!("{name} is in the namespaces {}; choose one with -n", namespaces.join(", "))
        }
    };
    let row = target.row(key, json, world.now)?;
    let explanation = row.input.explain(&mut Pass::new(world.now, &row.stored), &row.computed);
    let word = row.computed.fields.get(WORD).and_then(|word| word.as_str()).unwrap_or_default();
    let mut lines = vec![format!("{key} is {word}")];
    lines.extend(explanation.because.map(|because| format!("  {because}")));
    lines.extend(explanation.causes.iter().map(|cause| format!("  - {}", cause.message)));
    lines.extend(explanation.times_out_at.map(|time| format!("  The timeout ends at {time:.0}.")));
    for mut section in explanation.sections {
        lines.push(format!("\n{}: {}", section.title, section.summary));
        lines.extend(section.note.map(|note| format!("  {note}")));
        if !section.rows.is_empty() {
            section.rows.insert(0, section.columns.iter().map(ToString::to_string).collect());
            lines.extend(table::align(&section.rows).lines().map(|line| format!("  {}", line.trim_end())));
        }
    }
    print(lines.join("\n") + "\n")
}
