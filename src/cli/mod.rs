//! The command line.

mod complete;
mod crds;
mod eval;
mod files;
mod flags;
mod import;
mod inspect;
mod listen;
mod manifest;
mod preview;
mod reader;
mod render;
mod restore;
mod run;
mod suggest;
mod test;
mod uninstall;
mod wait;
mod why;

use std::{
    ffi::OsString,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser};
use statline_core::text;
use tokio::runtime::{Builder, Runtime};

/// Makes plain `kubectl get` on custom resources read as it does for Pods.
#[derive(Parser)]
#[command(name = "statline", version)]
enum Command {
    /// Run the controller
    ///
    /// With no flags it works from your kubeconfig, with no listeners and no Lease, on every target that exists.
    Run(run::Args),
    /// Print the table that kubectl would show, from files or, read-only, from the cluster
    Preview(preview::Args),
    /// Explain an object's word and its causes, or with no name all that is not Ready
    Why(why::Args),
    /// Wait until objects are Ready at their current spec, and fail with the cause if one is Failed
    Wait(wait::Args),
    /// Print the chart's values for the CRDs that the cluster has
    Suggest(suggest::Args),
    /// Check a policy against samples of its kind, and fail if a row, a reason or a message differs
    Test(test::Args),
    /// Evaluate a CEL expression on each object, and print one JSON value a line
    Eval(eval::Args),
    /// Print a DisplayPolicy whose descriptions come from a JSON Schema, an OpenAPI file or another CRD
    ImportDescriptions(import::Args),
    /// Take every overlay off again
    ///
    /// Stop the controller first, or it puts them back. `helm uninstall` does both.
    Restore(restore::Args),
    /// Delete the controller's Deployment, and take every overlay off. The chart's hook runs this
    #[command(hide = true)]
    Uninstall(uninstall::Args),
    /// Print the generated CRDs
    Crds(crds::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    #[command(name = "__complete", hide = true, disable_help_flag = true)]
    Complete {
        #[arg(allow_hyphen_values = true)]
        words: Vec<String>,
    },
}

/// Under the name `kubectl-statline`, it is a plugin of kubectl.
fn parse() -> Command {
    let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let mut parser = Command::command();
    if program.file_stem().is_some_and(|name| name == "kubectl-statline") {
        parser = parser.bin_name("kubectl statline");
    }
    Command::from_arg_matches(&parser.get_matches_from(subcommand_first(std::env::args_os().collect())))
        .unwrap_or_else(|error| error.exit())
}

/// kubectl takes these flags before its subcommand too.
fn subcommand_first(mut words: Vec<OsString>) -> Vec<OsString> {
    const FLAGS: [&str; 6] = ["-n", "--namespace", "--context", "--kubeconfig", "--as", "--as-group"];
    let mut at = 1;
    while let Some(word) = words.get(at).and_then(|word| word.to_str()) {
        if FLAGS.contains(&word) {
            at += 2;
        } else if word.starts_with("-n") || word.split_once('=').is_some_and(|(flag, _)| FLAGS.contains(&flag)) {
            at += 1;
        } else {
            words[1..=at].rotate_right(1);
            break;
        }
    }
    words
}

pub fn main() -> ExitCode {
    let command = parse();
    let result = runtime_for(&command).map_err(Into::into).and_then(|runtime| {
        let result = runtime.block_on(execute(command));
        // A costly expression may still be running.
        runtime.shutdown_background();
        result
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all it wants.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn runtime_for(command: &Command) -> io::Result<Runtime> {
    if !matches!(command, Command::Run(_)) {
        // With more threads, each piece of a long list would wake two of them.
        return Builder::new_current_thread().enable_all().build();
    }
    // Few threads whatever the node has, since each costs memory. The stack is for the CEL parser.
    Builder::new_multi_thread()
        .worker_threads(2)
        .max_blocking_threads(16)
        .thread_stack_size(8 << 20)
        .enable_all()
        .build()
}

async fn execute(command: Command) -> Result<()> {
    match command {
        Command::Run(args) => run::run(args).await,
        Command::Preview(args) => preview::run(args).await,
        Command::Why(args) => why::run(args).await,
        Command::Wait(args) => wait::run(args).await,
        Command::Suggest(args) => suggest::run(args).await,
        Command::Test(args) => test::run(args).await,
        Command::Complete { words } => print(complete::answer(Command::command(), &words)),
        Command::Eval(args) => eval::run(args).await,
        Command::ImportDescriptions(args) => import::run(&args),
        Command::Restore(args) => restore::run(args).await,
        Command::Uninstall(args) => uninstall::run(args).await,
        Command::Crds(args) => crds::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut complete::with_hints(Command::command()), "statline", &mut script);
            print(String::from_utf8_lossy(&script))
        }
    }
}

/// `println!` would panic on a closed pipe.
fn print(text: impl std::fmt::Display) -> Result<()> {
    Ok(io::stdout().lock().write_all(text.to_string().as_bytes())?)
}

/// The colours go unless standard output is a terminal and NO_COLOR is not set.
fn print_in_colour(text: &str) -> Result<()> {
    Ok(anstream::stdout().lock().write_all(text.as_bytes())?)
}

/// One line on standard error.
fn note(message: impl std::fmt::Display) {
    writeln!(io::stderr(), "{}", text::one_line(&message.to_string(), 2000)).ok();
}
