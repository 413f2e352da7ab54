//! Ways to measure, to wait and to show progress.

use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::{Duration, Instant},
};

use harness::Pod;
use indicatif::{ProgressBar, ProgressStyle};

/// As many as statline has writes in flight.
const CLIENTS: usize = 8;

pub fn bar(what: &str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:24} {wide_bar} {pos}/{len} {elapsed}").expect("a valid template");
    ProgressBar::new(length as u64).with_style(style).with_message(what.to_owned())
}

/// Runs `work` for each index below `count`, on several connections.
pub fn for_each(what: &str, count: usize, work: impl Fn(usize) + Sync) {
    let (bar, next) = (bar(what, count), AtomicUsize::new(0));
    let indices = || std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|index| *index < count);
    std::thread::scope(|scope| {
        for _ in 0..CLIENTS {
            scope.spawn(|| bar.wrap_iter(indices()).for_each(&work));
        }
    });
}

/// Waits until `done` reaches `goal`. A large fleet takes longer than the harness is willing to wait.
#[track_caller]
pub fn await_count(what: &str, goal: usize, mut done: impl FnMut() -> usize) {
    let (bar, started) = (bar(what, goal), Instant::now());
    loop {
        let count = done();
        if count >= goal {
            return;
        }
        bar.set_position(count as u64);
        assert!(started.elapsed().as_secs() < 1800, "{what}: stuck at {count} of {goal}");
        // Looking costs the two cores time too, so it is rare until the end is near.
        std::thread::sleep(Duration::from_millis(if goal > count + 300 { 500 } else { 25 }));
    }
}

/// Yields at a steady rate, whatever each turn takes.
pub fn paced(per_second: u32, turns: usize) -> impl Iterator<Item = usize> {
    let started = Instant::now();
    (0..turns).inspect(move |turn| {
        std::thread::sleep((Duration::from_secs(*turn as u64) / per_second).saturating_sub(started.elapsed()))
    })
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

pub fn percentile(samples: &[f64], percent: usize) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}

fn proc(pod: &Pod, file: &str) -> String {
    std::fs::read_to_string(format!("/proc/{}/{file}", pod.id())).expect("statline is running")
}

/// `VmHWM` is the peak and `VmRSS` the present. Both count the binary's own pages.
pub fn mebibytes(pod: &Pod, field: &str) -> f64 {
    let status = proc(pod, "status");
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1)?.parse().ok());
    kibibytes.map(|kibibytes: f64| kibibytes / 1024.0).expect("the field exists")
}

pub fn cpu_seconds(pod: &Pod) -> f64 {
    let stat = proc(pod, "stat");
    stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().expect("user and system time") / 100.0).sum()
}
