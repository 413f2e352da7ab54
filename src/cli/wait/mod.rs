//! `statline wait`. It reads once and then watches. With no right to watch, it reads again every second.

mod controller;
mod judge;
mod look;

use std::{
    pin::pin,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use statline_core::{api::meta::Key, gate::Terms};
use tokio::time::{sleep, timeout_at};

use self::{
    controller::Leases,
    judge::{Judge, Progress},
    look::{Inbox, Look, Wanted},
};
use super::{
    flags::{ViewFlags, duration},
    print_in_colour,
    reader::{self, Named, Reader},
};
use crate::{built_in, cli::render, cluster::Class};

/// Changes that come within so long are judged together.
const PERIOD: Duration = Duration::from_millis(200);
/// Between two readings. On a large fleet it is as long as a reading takes.
const PAUSE: Duration = Duration::from_secs(1);
const RETRY_A_LIST: Duration = Duration::from_secs(5);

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

    /// Accept Ready from an owner that reports no generation, although it has written no status since the last edit
    #[arg(long)]
    allow_unobserved: bool,

    /// The Lease that shows that the controller lives, where its cells stand in for evidence that you cannot read
    /// [default: that of each release of the chart]
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = controller::lease)]
    lease: Option<Key>,

    /// When to give up
    #[arg(long, value_name = "DURATION", default_value = "30m", value_parser = duration)]
    timeout: SignedDuration,

    #[command(flatten)]
    view_flags: ViewFlags,

    #[command(flatten)]
    scope: reader::Scope,
}

struct Wait {
    judge: Judge,
    leases: Leases,
    progress: Progress,
    deadline: Instant,
}

/// Why a look has ended.
enum End {
    Passed,
    TimedOut,
    ReadAgain,
}

pub async fn run(args: Args) -> Result<()> {
    let deadline = Instant::now() + args.timeout.unsigned_abs();
    let mut reader =
        Reader::open(&reader::Args { files: Vec::new(), now: None, scope: args.scope }, &args.view_flags).await?;
    let mut wanted = Wanted::new();
    for named in &args.objects {
        wanted.entry(reader.resolve(&named.kind).await?).or_default().insert(named.name.clone());
    }
    if wanted.is_empty() {
        wanted.insert(built_in::DEFAULT_TARGET.to_owned(), [String::new()].into());
    }
    let fatal = args.fail_on.into_iter().chain(["Failed".to_owned()]).collect();
    let judge =
        Judge::new(Terms { stable: args.stable.unsigned_abs(), fatal, allows_unobserved: args.allow_unobserved });
    let mut wait = Wait { judge, leases: Leases::new(args.lease), progress: Progress::default(), deadline };

    // An error at the first reading is a mistake in the command. A later one may be the server's restart.
    let mut started = Instant::now();
    let mut look = Some(Look::read(&reader, &wanted).await?);
    loop {
        let pause = started.elapsed().max(PAUSE);
        if let Some(look) = look.take() {
            match wait.follow(&reader, look).await? {
                End::Passed => return Ok(()),
                End::TimedOut => break,
                End::ReadAgain => {}
            }
        }

        let read_again = async {
            sleep(pause).await;
            started = Instant::now();
            reader.rediscover();
            Look::read(&reader, &wanted).await
        };
        match timeout_at(deadline.into(), read_again).await {
            Ok(Ok(later)) => look = Some(later),
            Ok(Err(error)) => wait.interrupt(&reader, &format!("{error:#}")),
            Err(_) => break,
        }
    }

    let unfinished = &wait.progress.unfinished;
    for (report, _) in unfinished {
        tell(&format!("\n{}", render::why::report(report, Timestamp::now())));
    }
    let cause = unfinished
        .first()
        .map_or("the server does not answer".to_owned(), |(report, awaited)| judge::summary(report, *awaited));
    bail!("timed out after {:#}: {cause}", args.timeout)
}

impl Wait {
    /// Judges a look for as long as its watches keep it current.
    async fn follow(&mut self, reader: &Reader, mut look: Look) -> Result<End> {
        let began = Instant::now();
        let inbox = Mutex::new(Inbox { has_changed: true, updates: Vec::new() });
        let mut watches = pin!(look.watch(reader, &inbox));
        loop {
            let Inbox { has_changed, updates } = std::mem::take(&mut *inbox.lock());
            let is_due = self.progress.look_again.is_some_and(|at| at <= Instant::now());
            let mut must_judge = has_changed || is_due || !updates.is_empty();
            if let Some(servers) = reader.servers().filter(|_| self.progress.needs_the_controller) {
                must_judge |= self.leases.poll(&servers.local.client).await;
            }
            if !look.update(updates) {
                return Ok(End::ReadAgain);
            }

            let judged_from = Instant::now();
            if must_judge {
                self.progress = self.judge.judge(reader, &look, self.leases.liveness())?;
            }
            if self.progress.unfinished.is_empty() {
                return Ok(match look.confirm(reader).await {
                    Ok(()) => End::Passed,
                    Err(error) => {
                        self.interrupt(reader, &error.to_string());
                        End::ReadAgain
                    }
                });
            }
            if Instant::now() >= self.deadline {
                return Ok(End::TimedOut);
            }
            if began.elapsed() > RETRY_A_LIST && look.lacks_a_list() {
                return Ok(End::ReadAgain);
            }

            tokio::select! {
                // On a large fleet, this leaves the watches as much time as the judging takes.
                () = sleep(PERIOD.max(judged_from.elapsed())) => {}
                error = &mut watches => {
                    if !matches!(error.class, Class::Forbidden | Class::Expired) {
                        self.interrupt(reader, &error.to_string());
                    }
                    return Ok(End::ReadAgain);
                }
            }
        }
    }

    fn interrupt(&mut self, reader: &Reader, cause: &str) {
        reader.say(format!("warning: trying again: {cause}"));
        self.judge.interrupt();
    }
}

/// The exit status is the answer, so a reader that has gone, such as `head`, does not end the wait.
fn tell(text: &str) {
    print_in_colour(text).ok();
}
