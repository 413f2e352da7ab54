//! `nextRun` and `runAfter`. A schedule means what it does to robfig/cron, which CronJobs and Velero run on.

use cel::{
    ExecutionError,
    common::types::{CelString, CelTimestamp},
};
use chrono::DateTime;
use croner::{Cron, parser::CronParser};
use jiff::{
    SignedDuration, Timestamp,
    tz::{TimeZone, TimeZoneDatabase},
};

use super::{
    call::{Call, Returned},
    time,
};
use crate::native::advice;

/// Enough to list every minute and every hour.
const LENGTH_LIMIT: usize = 512;
/// How far ahead robfig/cron looks.
const YEARS: i16 = 5;
/// The price of one search, and of one that runs through all the years that croner knows.
const SEARCH_COST: usize = 500;
const VAIN_SEARCH_COST: usize = 10_000;

pub fn next_run<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let clock = &call.shared.clock;
    let next = first_run_after(call, clock.now, call.optional(1)?)?;
    clock.changes_at(next.as_nanosecond());
    timestamp(next)
}

pub fn run_after<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let after = Timestamp::from_second(time::argument(call, 1)?.timestamp()).map_err(|_| never())?;
    timestamp(first_run_after(call, after, call.optional(2)?)?)
}

/// The schedule is the call's first argument.
fn first_run_after(call: &Call, after: Timestamp, zone: Option<&CelString>) -> Result<Timestamp, ExecutionError> {
    let mut schedule = call.text(0)?.trim();
    let mut zone = zone.map_or("", CelString::inner);
    if let Some(prefixed) = schedule.strip_prefix("CRON_TZ=").or(schedule.strip_prefix("TZ=")) {
        (zone, schedule) = prefixed.split_once(' ').ok_or_else(not_a_schedule)?;
    }
    let zone = time_zone(zone)?;
    let cron = parse(schedule.trim(), zone.to_datetime(after).year())?;
    search(call, &cron, &zone, after)
}

fn timestamp<'v>(time: Timestamp) -> Returned<'v> {
    let time = DateTime::from_timestamp(time.as_second(), 0).ok_or_else(never)?;
    Ok(Box::new(CelTimestamp::from(time.fixed_offset())))
}

/// The bundled database gives every replica and every command the same answer.
fn time_zone(name: &str) -> Result<TimeZone, ExecutionError> {
    if name.is_empty() {
        return Ok(TimeZone::UTC);
    }
    let zone = TimeZoneDatabase::bundled().get(name).ok().filter(|zone| !zone.is_unknown());
    zone.ok_or_else(|| advice("unknown time zone; write a name such as Europe/Oslo"))
}

/// Searches one offset at a time, so that a time the clocks skip has no run and one they repeat has two.
fn search(call: &Call, cron: &Cron, zone: &TimeZone, now: Timestamp) -> Result<Timestamp, ExecutionError> {
    let whole_second = Timestamp::from_second(now.as_second()).map_err(|_| never())?;
    let mut from = whole_second.checked_add(SignedDuration::from_secs(1)).map_err(|_| never())?;
    loop {
        call.spend(SEARCH_COST)?;
        let offset = i64::from(zone.to_offset(from).seconds());
        let start = DateTime::from_timestamp(from.as_second() + offset, 0).ok_or_else(never)?;
        let Ok(found) = cron.find_next_occurrence(&start.naive_utc(), true) else {
            call.spend(VAIN_SEARCH_COST)?;
            return Err(never());
        };
        let found = Timestamp::from_second(found.and_utc().timestamp() - offset).map_err(|_| never())?;
        match zone.following(from).next() {
            Some(change) if change.timestamp() <= found => from = change.timestamp(),
            _ => return Ok(found),
        }
    }
}

fn parse(schedule: &str, year: i16) -> Result<Cron, ExecutionError> {
    let schedule = match schedule {
        "@yearly" | "@annually" => "0 0 1 1 *",
        "@monthly" => "0 0 1 * *",
        "@weekly" => "0 0 * * 0",
        "@daily" | "@midnight" => "0 0 * * *",
        "@hourly" => "0 * * * *",
        _ if schedule.starts_with("@every ") => {
            return Err(advice("@every counts from the last run; add its duration to that time"));
        }
        _ if schedule.len() > LENGTH_LIMIT => return Err(not_a_schedule()),
        _ => schedule,
    };
    let fields: Option<Vec<_>> = schedule.split_whitespace().map(field).collect();
    let Some([minutes, hours, days, months, weekdays]) = fields.as_deref() else { return Err(not_a_schedule()) };
    let weekdays = up_to_saturday(weekdays).ok_or_else(not_a_schedule)?;
    let pattern = format!("0 {minutes} {hours} {days} {months} {weekdays} {year}-{}", year + YEARS);
    CronParser::builder().sloppy_ranges(true).build().parse(&pattern).map_err(|_| not_a_schedule())
}

/// Refuses croner's extensions, and spells "any" in the one way that croner takes for an open day.
fn field(text: &str) -> Option<String> {
    let text = text.to_ascii_uppercase().replace('?', "*");
    let is_plain = |word: &str| {
        word.bytes().all(|b| b.is_ascii_digit()) || (word.len() == 3 && word.bytes().all(|b| b.is_ascii_alphabetic()))
    };
    if text.starts_with('/') || !text.split([',', '-', '/', '*']).all(is_plain) {
        return None;
    }
    let terms: Vec<_> = text.split(',').filter(|term| !term.is_empty()).collect();
    let is_any = terms.iter().any(|term| matches!(*term, "*" | "*/1"));
    Some(if is_any { "*".to_owned() } else { terms.join(",") })
}

/// To robfig/cron Sunday is 0 and never 7, so no range ends on it and `1/2` stops short of it.
fn up_to_saturday(weekdays: &str) -> Option<String> {
    let mut terms = Vec::new();
    for term in weekdays.split(',') {
        let (range, step) = term.split_once('/').unwrap_or((term, ""));
        if range.ends_with('7') || (range.ends_with("-SUN") && range != "SUN-SUN") {
            return None;
        }
        let is_open = !step.is_empty() && !range.contains(['-', '*']);
        terms.push(if is_open { format!("{range}-6/{step}") } else { term.to_owned() });
    }
    Some(terms.join(","))
}

fn not_a_schedule() -> ExecutionError {
    advice("the schedule is neither five cron fields, with Sunday as 0, nor a macro such as @daily")
}

fn never() -> ExecutionError {
    advice("the schedule has no run in the next five years")
}
