//! `statline wait`. It polls, and so needs only the rights that `why` does.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use jiff::SignedDuration;
use tokio::time::{sleep, timeout};

use super::{
    flags::{Rules, duration},
    print_in_colour,
    world::{self, Named, Target, World},
};
use crate::{
    api::meta::Key,
    inspect::{
        gate::{Gate, Outcome, Terms},
        report::Report,
    },
    render,
    source::{Fields, WORD, registry},
    text,
};

/// Between two looks. On a large fleet it is as long as a look takes.
const PAUSE: Duration = Duration::from_secs(1);
const LONGEST_LOOK: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
pub struct Args {
    /// The objects. KIND/ is all of a kind, or all that -l selects [default kind: ClusterDeployment]
    #[arg(value_name = "[KIND/]NAME", required_unless_present = "selector")]
    objects: Vec<Named>,
    /// For how long each must have been Ready. The default outlasts k0rdent's poll of the services
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = duration)]
    stable: SignedDuration,
    /// Another word that ends the wait in failure, as Failed does
    #[arg(long, value_name = "WORD", value_delimiter = ',', ignore_case = true,
        value_parser = ["Failed", "Degraded", "Unknown", "Paused", "Deleting", "NoClusters"])]
    fail_on: Vec<String>,
    /// When to give up
    #[arg(long, value_name = "DURATION", default_value = "30m", value_parser = duration)]
    timeout: SignedDuration,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    scope: world::Scope,
}

/// What is known of one object.
#[derive(Default)]
struct Followed {
    gate: Gate,
    /// Our own last result, since statline may not be installed to keep it.
    fields: Option<Fields>,
    printed: String,
}

struct Wait {
    world: World,
    /// The names by target. The empty name stands for all.
    wanted: BTreeMap<String, BTreeSet<String>>,
    terms: Terms,
    followed: BTreeMap<(String, Key), Followed>,
}

pub async fn run(args: Args) -> Result<()> {
    let deadline = Instant::now() + args.timeout.unsigned_abs();
    let world = World::open(&world::Args { files: Vec::new(), now: None, scope: args.scope }, &args.rules).await?;
    let mut wanted: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for Named { kind, name } in args.objects {
        wanted.entry(world.resolve(&kind).await?).or_default().insert(name);
    }
    if wanted.is_empty() {
        wanted.insert(registry::DEFAULT_TARGET.to_owned(), [String::new()].into());
    }
    let fatal = args.fail_on.into_iter().chain(["Failed".to_owned()]).collect();
    let terms = Terms { stable: args.stable.unsigned_abs(), fatal };
    let mut wait = Wait { world, wanted, terms, followed: BTreeMap::new() };

    // An error at the first look is a mistake in the command. A later one may be the server's restart.
    let mut targets = wait.read().await?;
    loop {
        let unfinished = wait.judge(&targets)?;
        if unfinished.is_empty() {
            return Ok(());
        }
        let Some(later) = wait.read_again(deadline).await else {
            let why: Vec<String> =
                unfinished.iter().map(|report| render::why::report(report, wait.world.now)).collect();
            print_in_colour(&format!("\n{}", why.join("\n")))?;
            bail!("timed out after {:#}: {}", args.timeout, summary(&unfinished[0]));
        };
        targets = later;
    }
}

impl Wait {
    async fn read(&mut self) -> Result<Vec<Target>> {
        self.world.refresh();
        let mut targets = Vec::new();
        for (target, names) in &self.wanted {
            let only = names.first().filter(|name| names.len() == 1 && !name.is_empty());
            // Each is read before its related objects, so those are never older than it.
            targets.push(self.world.target(target, only.map(String::as_str)).await?);
        }
        Ok(targets)
    }

    /// `None` at the deadline.
    async fn read_again(&mut self, deadline: Instant) -> Option<Vec<Target>> {
        loop {
            let last_look = self.world.age();
            sleep(last_look.max(PAUSE).min(deadline.checked_duration_since(Instant::now())?)).await;
            let patience = deadline.saturating_duration_since(Instant::now()).clamp(5 * PAUSE, LONGEST_LOOK);
            match timeout(patience, self.read()).await {
                Ok(Ok(targets)) => return Some(targets),
                Ok(Err(error)) => self.world.say(format!("warning: trying again: {error:#}")),
                Err(_) => self.world.say("warning: trying again: the server does not answer".to_owned()),
            }
            for followed in self.followed.values_mut() {
                followed.gate.interrupt();
            }
        }
    }

    /// Prints each change, and gives the objects that are still waited for.
    fn judge(&mut self, targets: &[Target]) -> Result<Vec<Report>> {
        let mut unfinished = Vec::new();
        for ((name, names), target) in self.wanted.iter().zip(targets) {
            ensure!(target.has_word(), "{name} have no {WORD}; give a --policy with one");
            let mut objects = BTreeMap::new();
            for name in names.iter().filter(|name| !name.is_empty()) {
                objects.extend([self.world.only(target, name)?]);
            }
            if names.contains("") {
                objects.extend(target.objects.iter().map(|(key, json)| (key, &**json)));
            }

            let mut is_any_selected = false;
            for (key, json) in objects {
                let place = (name.clone(), key.clone());
                let previous = self.followed.get_mut(&place).and_then(|followed| followed.fields.take());
                let row = target.row_after(previous, key, json, self.world.now)?;
                // An object that was selected once is waited for, although its fields move on.
                if !self.followed.contains_key(&place) && !target.is_selected(json, &row)? {
                    continue;
                }
                is_any_selected = true;
                let report = target.report(key, row, self.world.now);
                let followed = self.followed.entry(place).or_default();
                followed.note(&report)?;

                // The installed statline may see what we may not.
                let stored = report.stored.as_ref().filter(|_| self.world.is_partial());
                let word = &stored.filter(|stored| !stored.is_ready()).unwrap_or(&report.standing).status;
                let has_generations = target.view.shape.status_subresource;
                match followed.gate.look(word, json, has_generations, &self.terms, Instant::now()) {
                    Outcome::Passed => {}
                    Outcome::Waiting => unfinished.push(report),
                    Outcome::Failed => {
                        print_in_colour(&format!("\n{}", render::why::report(&report, self.world.now)))?;
                        bail!("{}", summary(&report));
                    }
                }
            }
            ensure!(is_any_selected, "there is no {} to wait for", target.kind());
        }
        Ok(unfinished)
    }
}

impl Followed {
    fn note(&mut self, report: &Report) -> Result<()> {
        self.fields = Some(report.fields.clone());
        let mut line = format!("{} {}: {}", report.kind, report.key(), render::why::headline(&report.standing));
        for (name, value) in &report.fields {
            if let (Some(what), Some(ratio)) = (name.strip_suffix("Ratio"), value.as_str()) {
                line += &format!(", {what} {}", text::one_line(ratio, 40));
            }
        }
        if line != self.printed {
            print_in_colour(&format!("{line}\n"))?;
            self.printed = line;
        }
        Ok(())
    }
}

fn summary(report: &Report) -> String {
    let start = format!("{} {} is {}", report.kind, report.key(), report.standing.status);
    match report.explanation.causes.first() {
        Some(cause) => format!("{start}: {}", cause.message),
        None if report.standing.is_ready() => {
            format!("{start}, but has not been so for long enough at its latest spec")
        }
        None => start,
    }
}
