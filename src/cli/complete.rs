//! Completion of `kubectl statline`, for which kubectl runs `kubectl_complete-statline` with the words so far.

use clap::Command;

/// In kubectl's protocol, the last line says whether the shell may also offer files.
const FILES: &str = ":0";
const NO_FILES: &str = ":4";

/// The last of `words` is the one being typed.
pub fn answer(mut root: Command, words: &[String]) -> String {
    root.build();
    let (typed, before) = words.split_last().map_or(("", words), |(typed, before)| (typed, before));
    let mut offers = Vec::new();
    let mut directive = NO_FILES;
    if let Some(command) = before.first().and_then(|name| root.find_subcommand(name)) {
        let last = before.last().map_or("", String::as_str);
        for flag in command.get_arguments().filter(|flag| !flag.is_positional()) {
            let long = format!("--{}", flag.get_long().unwrap_or_default());
            let is_last = last == long || flag.get_short().is_some_and(|short| last == format!("-{short}"));
            if is_last && flag.get_action().takes_values() {
                offers = flag.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
                directive = if offers.is_empty() { FILES } else { NO_FILES };
                break;
            }
            offers.extend(Some(long).filter(|_| typed.starts_with('-')));
        }
    } else if before.is_empty() {
        offers.extend(root.get_subcommands().filter(|one| !one.is_hide_set()).map(|one| one.get_name().to_owned()));
    }
    offers.retain(|offer| offer.starts_with(typed));
    offers.push(directive.to_owned());
    offers.join("\n") + "\n"
}
