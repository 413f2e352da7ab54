//! What `why` prints. The text has colour codes, which the caller strips where they are not wanted.

use anstyle::{AnsiColor, Style};
use jiff::Timestamp;
use statline_core::{
    source::{
        explanation::{Cause, Section},
        standing::Standing,
    },
    text,
};

use super::table;
use crate::cli::inspect::{report::Report, triage::Triage};

const BOLD: Style = Style::new().bold();
/// Of a group's objects. `-o json` has them all.
const NAMES_SHOWN: usize = 10;
/// Kubernetes' own limit for a condition's message.
const LONGEST: usize = 32_768;

pub fn report(report: &Report, now: Timestamp) -> String {
    let Report { kind, standing, explanation, .. } = report;
    let mut lines = vec![line(&format!("{kind} {}", report.key()))];
    if standing.status.is_empty() {
        lines[0] += " has no word yet, since its controller has written no status";
    } else {
        lines[0] +=
            &format!(" is {}{}{}", headline(standing), since(standing.since, now), guess_mark(explanation.is_guess));
    }
    lines.extend(explanation.because.iter().map(|because| format!("  {because}")));
    for cause in &explanation.causes {
        lines.extend(self::cause(cause, now));
    }
    if let Some(end) = explanation.times_out_at {
        lines.push(format!("  With no progress, it times out in {}, at {end:.0}.", text::age(end.duration_since(now))));
    }
    if let Some(stored) = &report.stored
        && !report.is_recent(now)
    {
        lines.push(format!(
            "  kubectl shows {}. The installed statline has another timeout, sees other",
            headline(stored)
        ));
        lines.push("  objects than are in sight here, or has not caught up.".to_owned());
        lines.extend(indented("    ", &stored.errors));
    }
    let mut said: Vec<&str> = explanation.causes.iter().map(|cause| cause.message.as_str()).collect();
    for section in &explanation.sections {
        lines.push(String::new());
        lines.extend(self::section(section, &mut said));
    }
    if !report.owns.is_empty() {
        lines.push(format!("\n{BOLD}Owns, and not Ready{BOLD:#}:"));
        owned(&report.owns, "  ", now, &mut lines);
    }
    lines.join("\n") + "\n"
}

/// Of objects that stand alike, such as the Pods of one workload, the first stands for all.
fn owned(reports: &[Report], indent: &str, now: Timestamp, lines: &mut Vec<String>) {
    let mut alike: Vec<(&Report, usize)> = Vec::new();
    for report in reports {
        let is_alike = |other: &Report| {
            report.kind == "Pod" && other.kind == report.kind && other.standing.reason == report.standing.reason
        };
        match alike.iter_mut().find(|(first, _)| is_alike(first)) {
            Some((_, more)) => *more += 1,
            None => alike.push((report, 0)),
        }
    }
    for (report, more) in alike {
        let Report { kind, standing, explanation, .. } = report;
        let name = line(&format!("{kind} {}", report.key()));
        let others = if more == 0 { String::new() } else { format!(" (and {more} more like it)") };
        let (since, guess) = (since(standing.since, now), guess_mark(explanation.is_guess));
        lines.push(format!("{indent}{name} is {}{since}{guess}{others}", headline(standing)));
        for cause in &explanation.causes {
            lines.extend(bullet(&cause.message).into_iter().map(|text| format!("{indent}{text}")));
        }
        owned(&report.owns, &format!("{indent}  "), now, lines);
    }
}

pub fn triage(triage: &Triage, now: Timestamp) -> String {
    let mut lines = Vec::new();
    for count in &triage.kinds {
        let (kind, ratio) =
            (kind_name(triage, &count.kind, &count.origin.resource), text::ratio(count.ready, count.total));
        lines.push(format!("{BOLD}{kind}{BOLD:#}: {ratio} Ready{}", guess_mark(count.origin.guess)));
    }
    for group in &triage.groups {
        let standing = Standing { status: group.status.clone(), reason: group.reason.clone(), ..Standing::default() };
        let (count, kind) = (group.objects.len(), kind_name(triage, &group.kind, &group.origin.resource));
        let (since, guess) = (since(group.since, now), guess_mark(group.origin.guess));
        let owner = group.owner.as_ref().map(|owner| format!(", owned by {}", line(owner))).unwrap_or_default();
        let mut entry = vec![format!("{}: {count} x {kind}{since}{guess}{owner}", headline(&standing))];
        entry.extend(group.because.iter().map(|because| format!("  {because}")));
        entry.extend(bullet(group.cause.as_deref().unwrap_or_default()));
        entry.push(format!("  {}", names(&group.objects)));
        lines.extend((group.depth == 0).then(String::new));
        lines.extend(entry.into_iter().map(|text| "    ".repeat(group.depth) + &text));
    }
    lines.join("\n") + "\n"
}

/// With its API group, where another kind has the same name.
fn kind_name(triage: &Triage, kind: &str, resource: &str) -> String {
    let has_namesake = triage.kinds.iter().any(|other| other.kind == kind && other.origin.resource != resource);
    match resource.split_once('.') {
        Some((_, group)) if has_namesake => line(&format!("{kind}.{group}")),
        _ => line(kind),
    }
}

fn guess_mark(is_guess: bool) -> &'static str {
    if is_guess { " (a guess)" } else { "" }
}

/// `Degraded (NodesNotReady)`.
pub fn headline(standing: &Standing) -> String {
    let colour = if standing.is_ready() {
        AnsiColor::Green
    } else if standing.is_fault() {
        AnsiColor::Red
    } else {
        AnsiColor::Yellow
    };
    let style = colour.on_default().bold();
    let word =
        format!("{style}{}{style:#}", line(if standing.status.is_empty() { "<none>" } else { &standing.status }));
    if standing.reason.is_empty() || standing.reason == standing.status {
        word
    } else {
        format!("{word} ({})", line(&standing.reason))
    }
}

fn since(time: Option<Timestamp>, now: Timestamp) -> String {
    time.map(|time| format!(", for {}, since {time:.0}", text::age(now.duration_since(time)))).unwrap_or_default()
}

fn cause(cause: &Cause, now: Timestamp) -> Vec<String> {
    let mut lines = bullet(&cause.message);
    if let Some(time) = cause.since {
        lines.push(format!("    since {time:.0}, {} ago", text::age(now.duration_since(time))));
    }
    if !cause.objects.is_empty() {
        lines.push(format!("    on {}: {}", cause.objects.len(), names(&cause.objects)));
    }
    lines
}

fn names(names: &[String]) -> String {
    let shown = line(&names[..names.len().min(NAMES_SHOWN)].join(", "));
    if names.len() > NAMES_SHOWN { format!("{shown} and {} more", names.len() - NAMES_SHOWN) } else { shown }
}

/// A message of several lines goes below its row, and one that has been `said` is not said again.
fn section<'a>(section: &'a Section, said: &mut Vec<&'a str>) -> Vec<String> {
    let mut lines = vec![format!("{BOLD}{}{BOLD:#}: {}", section.title, line(&section.summary)).trim_end().to_owned()];
    lines.extend(indented("  ", section.note.as_deref().unwrap_or_default()));
    if section.rows.is_empty() {
        return lines;
    }
    let mut cells = vec![Vec::from_iter(section.columns.iter().map(ToString::to_string))];
    let mut below = vec![""];
    for row in &section.rows {
        let mut printed: Vec<String> = row.iter().map(|cell| line(cell)).collect();
        let mut long = "";
        if let Some((message, cell)) = row.last().zip(printed.last_mut())
            && section.columns.last() == Some(&"MESSAGE")
            && !message.is_empty()
        {
            if said.iter().any(|earlier| earlier.contains(message.as_str())) {
                *cell = "as above".to_owned();
            } else if message.contains('\n') {
                cell.clear();
                long = message;
            }
            said.push(message);
        }
        cells.push(printed);
        below.push(long);
    }
    for row in &mut cells {
        row.resize(section.columns.len(), String::new());
    }
    for (row, below) in table::align(&cells).lines().zip(below) {
        lines.push(format!("  {}", row.trim_end()));
        lines.extend(indented("    ", below));
    }
    lines
}

fn bullet(message: &str) -> Vec<String> {
    let mut lines = indented("    ", message);
    if let Some(first) = lines.first_mut().filter(|first| !first.trim_start().starts_with("* ")) {
        first.replace_range(..4, "  - ");
    }
    lines
}

/// Keeps a message's line breaks and indentation, and nothing else that could steer a terminal.
fn indented(indent: &str, message: &str) -> Vec<String> {
    let own_indent = |text: &str| " ".repeat(text.len() - text.trim_start_matches(' ').len());
    let lines = message.lines().filter(|text| !text.trim().is_empty());
    lines.map(|text| format!("{indent}{}{}", own_indent(text), line(text))).collect()
}

fn line(text: &str) -> String {
    text::one_line(text, LONGEST)
}

#[cfg(test)]
mod tests {
    use fixtures::yaml;
    use statline_core::{api::meta::Key, source::explanation::Explanation};

    use super::*;

    #[test]
    fn a_controller_that_cannot_see_is_named_although_the_word_is_new() {
        let fields = |text| serde_json::from_value(yaml(text)).unwrap();
        let stored = fields("{shortStatus: Unknown, shortStatusReason: EvidenceUnavailable}");
        let mut new =
            Report::new("Widget", &Key::new("ns", "a"), &stored, fields("shortStatus: Ready"), Explanation::default());
        new.is_new_to_us = true;
        assert!(report(&new, Timestamp::UNIX_EPOCH).contains("kubectl shows"));
    }

    #[test]
    fn a_cause_keeps_its_lines_and_its_length_and_loses_its_escapes() {
        let now: Timestamp = "2026-01-01T01:00:00Z".parse().unwrap();
        let long = "x".repeat(500);
        let cause =
            Cause::new(format!("Machines:\r\n  * \x1b]0;title\x07a\n  * {long}"), "2026-01-01T00:00:00Z".parse().ok());
        let fields = |text| serde_json::from_value(yaml(text)).unwrap();
        let explanation = Explanation { causes: vec![cause], ..Explanation::default() };
        let (stored, computed) = (fields("shortStatus: Provisioning"), fields("shortStatus: Failed"));
        let printed = report(&Report::new("Widget", &Key::new("ns", "a"), &stored, computed, explanation), now);
        let plain = anstream::adapter::strip_str(&printed).to_string();
        let expected = format!(
            "Widget ns/a is Failed\n  - Machines:\n      * ]0;title a\n      * {long}\n    since 2026-01-01T00:00:00Z, 60m ago\n"
        );
        assert!(plain.starts_with(&expected) && plain.contains("kubectl shows Provisioning"), "{plain}");
        assert!(printed.contains("\x1b[31m"));
    }
}
