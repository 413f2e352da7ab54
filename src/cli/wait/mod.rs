//! `statline wait`. It reads once and then watches. With no right to watch, it reads again every second.

mod controller;
mod judge;
mod look;
mod manifests;

use std::{
    path::PathBuf,
    pin::pin,
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use jiff::SignedDuration;
use parking_lot::Mutex;
use statline_core::{api::meta::Key, gate::Terms, text};
use tokio::time::{sleep, timeout_at};

use self::{
    controller::Leases,
    judge::{Judge, Progress},
    look::{Inbox, Look, Wanted},
};
use super::{
    files::{self, Head},
    flags::{ViewFlags, duration},
    print_in_colour,
    reader::{self, Reader, Request},
};
use crate::{built_in, cluster::Class};

/// Changes that come within so long are judged together.
const PERIOD: Duration = Duration::from_millis(200);
/// Between two readings. On a large fleet it is as long as a reading takes.
const PAUSE: Duration = Duration::from_secs(1);
const RETRY_A_LIST: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Args {
    /// KIND/NAME... or KIND NAME... A KIND alone takes --all or -l [default kind: ClusterDeployment]
    #[arg(value_name = "[KIND/]NAME", required_unless_present_any = ["selector", "files", "all"])]
    objects: Vec<String>,

    /// All objects of the kind
    #[arg(long)]
    all: bool,

    /// Wait for the objects in this YAML or JSON file or folder (- is standard input), as after `kubectl apply -f`
    #[arg(short, long = "filename", value_name = "FILE", conflicts_with_all = ["objects", "all", "selector", "field_selector"])]
    files: Vec<PathBuf>,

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
    absent: Vec<String>,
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
    let manifests = files::objects(&args.files)?.iter().map(Head::of).collect::<Result<Vec<_>>>()?;
    ensure!(args.files.is_empty() || !manifests.is_empty(), "the files have no object to wait for");
    let selects = args.all || args.scope.selector.is_some() || args.scope.field_selector.is_some();
    let mut reader =
        Reader::open(&reader::Args { files: Vec::new(), now: None, scope: args.scope }, &args.view_flags).await?;
    let mut wanted = Wanted { requests: reader.requests(&args.objects).await?, manifests };
    if let [kind] = args.objects.as_slice() {
        let is_bare_kind = !kind.contains('/') && wanted.requests.iter().any(|request| request.names.is_empty());
        ensure!(selects || !is_bare_kind, "{kind} is a kind: add a name, or --all for all of them");
    }
    if args.objects.is_empty() && args.files.is_empty() {
        ensure!(reader.has_default_target().await?, "name a kind, as in `statline wait certificates --all`");
        wanted.requests.push(Request { target: built_in::DEFAULT_TARGET.to_owned(), names: [].into() });
    }
    let fatal = args.fail_on.into_iter().chain(["Failed".to_owned()]).collect();
    let judge =
        Judge::new(Terms { stable: args.stable.unsigned_abs(), fatal, allows_unobserved: args.allow_unobserved });
    let mut wait =
        Wait { judge, leases: Leases::new(args.lease), progress: Progress::default(), absent: Vec::new(), deadline };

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

    let mut causes = Vec::from_iter(wait.absent.iter().map(|name| format!("there is no {name}")));
    for unfinished in wait.progress.unfinished {
        causes.push(unfinished.explain(&reader).await);
    }
    let cause = causes.first().map_or("the server does not answer", String::as_str);
    bail!("timed out after {:#}: {cause}", args.timeout)
}

impl Wait {
    /// Judges a look for as long as its watches keep it current.
    async fn follow(&mut self, reader: &Reader, mut look: Look) -> Result<End> {
        let began = Instant::now();
        for name in look.absent.iter().filter(|name| !self.absent.contains(name)) {
            tell(&format!("{}: not there yet\n", text::one_line(name, 400)));
        }
        self.absent.clone_from(&look.absent);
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
            if let Some(failed) = self.progress.failed.take() {
                bail!("{}", failed.explain(reader).await);
            }
            if self.progress.unfinished.is_empty() && self.absent.is_empty() {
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
            // An object that is not there has no watch.
            if !self.absent.is_empty() || (began.elapsed() > RETRY_A_LIST && look.lacks_a_list()) {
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
