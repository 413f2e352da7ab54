//! `nextRun`. A schedule means what it does to robfig/cron, which CronJobs and Velero run on.

use std::cmp::Ordering;

use cel::{
    ExecutionError,
    common::types::{CelString, CelTimestamp},
};
use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, TimeDelta, Timelike};
use croner::{
    CivilDate, CivilDateTime, CivilTime, Cron, CronDateTime, CronError, Resolution, Weekday, parser::CronParser,
};
use jiff::{
    SignedDuration, Timestamp,
    tz::{TimeZone, TimeZoneDatabase},
};

use super::{Call, Returned};
use crate::expr::native::advice;

/// Enough to list every minute and every hour.
const LENGTH_LIMIT: usize = 512;
/// How far ahead robfig/cron looks.
const YEARS: i16 = 5;
/// The price of one search, and of one that runs through all the years that croner knows.
const SEARCH_COST: usize = 500;
const VAIN_SEARCH_COST: usize = 10_000;

pub fn next_run<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let mut schedule = call.text(0)?.trim();
    let mut zone = call.optional::<CelString>(1)?.map_or("", CelString::inner);
    if let Some(prefixed) = schedule.strip_prefix("CRON_TZ=").or(schedule.strip_prefix("TZ=")) {
        (zone, schedule) = prefixed.split_once(' ').ok_or_else(not_a_schedule)?;
    }
    let (zone, clock) = (time_zone(zone)?, &call.shared.clock);
    let cron = parse(schedule.trim(), zone.to_datetime(clock.now).year())?;
    let next = search(call, &cron, &zone, clock.now)?;
    clock.changes_at(next.as_nanosecond());
    let next = DateTime::from_timestamp(next.as_second(), 0).ok_or_else(never)?;
    Ok(Box::new(CelTimestamp::from(next.fixed_offset())))
}

/// The bundled database gives every replica and every command the same answer.
fn time_zone(name: &str) -> Result<TimeZone, ExecutionError> {
    if name.is_empty() {
        return Ok(TimeZone::UTC);
    }
    let zone = TimeZoneDatabase::bundled().get(name).ok().filter(|zone| !zone.is_unknown());
    zone.ok_or_else(|| advice("nextRun: unknown time zone; write a name such as Europe/Oslo"))
}

/// Searches one offset at a time, so that a time the clocks skip has no run and one they repeat has two.
fn search(call: &Call, cron: &Cron, zone: &TimeZone, now: Timestamp) -> Result<Timestamp, ExecutionError> {
    let whole_second = Timestamp::from_second(now.as_second()).map_err(|_| never())?;
    let mut from = whole_second.checked_add(SignedDuration::from_secs(1)).map_err(|_| never())?;
    loop {
        call.spend(SEARCH_COST)?;
        let offset = i64::from(zone.to_offset(from).seconds());
        let start = DateTime::from_timestamp(from.as_second() + offset, 0).ok_or_else(never)?;
        let Ok(WallTime(found)) = cron.find_next_occurrence(&WallTime(start.naive_utc()), true) else {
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

/// A time with no zone, for croner to search from.
#[derive(Clone)]
struct WallTime(NaiveDateTime);

impl CronDateTime for WallTime {
    fn to_civil(&self) -> CivilDateTime {
        let date = CivilDate::from_parts_unchecked(self.0.year(), self.0.month(), self.0.day());
        CivilDateTime::new(date, CivilTime::from_parts_unchecked(self.0.hour(), self.0.minute(), self.0.second()))
    }

    fn civil_weekday(&self) -> Weekday {
        Weekday::from_days_from_sunday(self.0.weekday().num_days_from_sunday())
    }

    fn resolve_civil(&self, civil: CivilDateTime) -> Result<Resolution<Self>, CronError> {
        let date = NaiveDate::from_ymd_opt(civil.year(), civil.month(), civil.day()).ok_or(CronError::InvalidDate)?;
        let time = date.and_hms_opt(civil.hour(), civil.minute(), civil.second()).ok_or(CronError::InvalidTime)?;
        Ok(Resolution::Single(Self(time)))
    }

    fn checked_add_seconds(&self, seconds: i64) -> Option<Self> {
        self.0.checked_add_signed(TimeDelta::try_seconds(seconds)?).map(Self)
    }

    fn cmp_instant(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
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
            return Err(advice("nextRun: @every counts from the last run; add its duration to that time"));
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
    advice("nextRun: the schedule is neither five cron fields, with Sunday as 0, nor a macro such as @daily")
}

fn never() -> ExecutionError {
    advice("nextRun: the schedule has no run in the next five years")
}
