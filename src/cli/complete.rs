//! Completion of `kubectl statline`, for which kubectl runs `kubectl_complete-statline` with the words so far.

use clap::{Arg, Command, ValueHint};

use crate::cluster::connect;

/// In kubectl's protocol, the last line says whether the shell may also offer files.
const FILES: &str = ":0";
const NO_FILES: &str = ":4";

/// The last of `words` is the one being typed.
pub fn answer(mut root: Command, words: &[String]) -> String {
    root.build();
    let (typed, before) = words.split_last().map_or(("", words), |(typed, before)| (typed, before));
    let mut offers = Vec::new();
    let mut directive = NO_FILES;
    if before.is_empty() {
        let visible = root.get_subcommands().filter(|command| !command.is_hide_set());
        offers.extend(visible.map(|command| command.get_name().to_owned()));
    } else if let Some(command) = root.find_subcommand(&before[0]) {
        if let Some(flag) = command.get_arguments().find(|flag| awaits_value(flag, before)) {
            offers = values(flag);
            if takes_a_file(flag) {
                directive = FILES;
            }
        } else if typed.starts_with('-') {
            offers.extend(command.get_arguments().filter_map(Arg::get_long).map(|long| format!("--{long}")));
        }
    }
    offers.retain(|offer| offer.starts_with(typed) && !offer.contains(statline_core::text::steers_terminal));
    offers.push(directive.to_owned());
    offers.join("\n") + "\n"
}

/// Tells the scripts of `statline completions` which flags take no file. They offer files after any other.
pub fn with_hints(root: Command) -> Command {
    root.mut_subcommands(|command| {
        command.mut_args(|flag| {
            let takes_any_value = flag.get_action().takes_values() && flag.get_possible_values().is_empty();
            if takes_any_value && !flag.is_positional() && !takes_a_file(&flag) {
                flag.value_hint(ValueHint::Other)
            } else {
                flag
            }
        })
    })
}

fn awaits_value(flag: &Arg, before: &[String]) -> bool {
    let long = flag.get_long().map(|long| format!("--{long}"));
    let short = flag.get_short().map(|short| format!("-{short}"));
    flag.get_action().takes_values() && [long.as_ref(), short.as_ref()].contains(&before.last())
}

fn takes_a_file(flag: &Arg) -> bool {
    matches!(flag.get_value_hint(), ValueHint::AnyPath | ValueHint::FilePath | ValueHint::DirPath)
}

fn values(flag: &Arg) -> Vec<String> {
    if flag.get_long() == Some("context") {
        return connect::context_names();
    }
    flag.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect()
}
