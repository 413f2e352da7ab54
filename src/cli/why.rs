//! `statline why`.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::{
    flags::Rules,
    print, print_in_colour,
    world::{self, Named, World},
};
use crate::{
    inspect::{report::Standing, triage::Triage},
    render,
    source::WORD,
};

#[derive(clap::Args)]
pub struct Args {
    /// The object. With no NAME, all of the kind that are not Ready [default kind: ClusterDeployment]
    #[arg(value_name = "[KIND/]NAME")]
    object: Option<Named>,
    /// Print it for a script
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Output>,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    world: world::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Output {
    Json,
}

pub async fn run(args: Args) -> Result<()> {
    let mut world = World::open(&args.world, &args.rules).await?;
    let Some(Named { kind, name }) = &args.object else {
        let targets = world.fleet_targets().await?;
        return triage(&mut world, &targets, args.output).await;
    };
    let kind = world.resolve(kind).await?;
    if name.is_empty() {
        return triage(&mut world, &[kind], args.output).await;
    }

    let target = world.target(&kind, Some(name)).await?;
    let (key, json) = world.only(&target, name)?;
    let mut report = target.report(key, target.row(key, json, world.now)?, world.now);
    for lead in std::mem::take(&mut report.explanation.lookups) {
        report.explanation.sections.extend(world.follow(&lead).await?);
    }
    match args.output {
        Some(Output::Json) => print_json(&report),
        None => print_in_colour(&render::why::report(&report, world.now)),
    }
}

async fn triage(world: &mut World, targets: &[String], output: Option<Output>) -> Result<()> {
    let mut triage = Triage::default();
    for name in targets {
        let target = match world.target(name, None).await {
            Ok(target) => target,
            Err(error) if triage.kinds.is_empty() => return Err(error),
            Err(error) => {
                world.say(format!("warning: {name} are left out: {error:#}"));
                continue;
            }
        };
        if !target.has_word() {
            world.say(format!("{name} are left out, as no policy gives them a {WORD}."));
            continue;
        }
        let (mut total, mut unready, mut differing) = (0, Vec::new(), 0);
        for (key, json) in &target.objects {
            let row = target.row(key, json, world.now)?;
            if !target.is_selected(json, &row)? {
                continue;
            }
            total += 1;
            let (standing, stored) = (Standing::of(&row.computed.fields), Standing::of(&row.stored));
            if !stored.status.is_empty() && stored.status != standing.status {
                differing += 1;
            }
            if !standing.is_ready() {
                unready.push(target.report(key, row, world.now));
            }
        }
        if differing > 0 {
            world.say(format!("warning: kubectl shows another word for {differing} of the {name}."));
        }
        triage.add(target.kind(), total, unready);
    }
    ensure!(!triage.kinds.is_empty(), "found no kind to look at");
    match output {
        Some(Output::Json) => print_json(&triage),
        None => print_in_colour(&render::why::triage(&triage, world.now)),
    }
}

fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)? + "\n")
}
