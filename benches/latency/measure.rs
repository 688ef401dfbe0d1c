//! Stopwatches, and reading what a process uses.

use std::time::{Duration, Instant};

use crate::support::{DOWN, Pty, pause};

pub const RUNS: usize = 11;
pub const KEYS: usize = 60;
pub const SIZE: (u16, u16) = (100, 30);
const UP: &str = "\x1b[A";

/// Milliseconds from `started` until the screen is as wanted.
pub fn until(terminal: &Pty, started: Instant, holds: impl Fn(&str) -> bool) -> f64 {
    let mut seen = 0;
    loop {
        // Reading the screen takes time from a core that the program may need.
        let written = terminal.bytes_written();
        let elapsed = started.elapsed();
        if std::mem::replace(&mut seen, written) != written && holds(&terminal.screen()) {
            return millis(elapsed);
        }
        assert!(elapsed < Duration::from_secs(60), "stuck at:\n{}", terminal.screen());
        std::thread::sleep(Duration::from_micros(50));
    }
}

pub fn typing(terminal: &Pty) -> Vec<f64> {
    // Counted, since the text may wrap.
    let typed = |screen: &str| screen.matches('z').count();
    terminal.send("zq").sees("zq");
    let press = |_| {
        pause(40);
        let (before, started) = (typed(&terminal.screen()), Instant::now());
        until(terminal.send("z"), started, |screen| typed(screen) > before)
    };
    (0..KEYS).map(press).collect()
}

/// Moves the cursor off the row with one of these labels, and back.
pub fn moving(terminal: &Pty, labels: &[&str]) -> Vec<f64> {
    let rows = |screen: &str| {
        screen
            .lines()
            .filter(|it| labels.iter().any(|label| it.contains(label)))
            .collect::<String>()
    };
    let press = |count: usize| {
        pause(40);
        let before = rows(&terminal.screen());
        let started = Instant::now();
        until(terminal.send([DOWN, UP][count % 2]), started, |screen| rows(screen) != before)
    };
    (0..KEYS).map(press).collect()
}

pub fn time(action: impl FnOnce()) -> f64 {
    let started = Instant::now();
    action();
    millis(started.elapsed())
}

pub fn percentile(share: usize, samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples: Vec<f64> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() * share / 100).min(samples.len() - 1)]
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    percentile(50, samples)
}

pub fn print(name: &str, figure: f64, unit: &str) {
    println!("{name:64} {figure:8.2} {unit}");
}

/// Resident memory in MiB, shared pages included.
pub fn memory(pid: u32) -> f64 {
    mebibytes(pid, "VmRSS:")
}

/// The part of it that each further process adds, as the rest is the program's file.
pub fn own_memory(pid: u32) -> f64 {
    mebibytes(pid, "RssAnon:")
}

fn mebibytes(pid: u32, field: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.split_whitespace().next().unwrap().parse::<f64>().unwrap() / 1024.0
}

/// The processor time of all its threads so far, in milliseconds.
pub fn processor_time(pid: u32) -> f64 {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten();
    let stats = threads.filter_map(|it| std::fs::read_to_string(it.path().join("schedstat")).ok());
    stats.map(|it| it.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e6).sum()
}

fn millis(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}
