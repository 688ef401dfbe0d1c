//! Stopwatches, and reading what a process uses.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::time::ClockId;
use nix::unistd::Pid;

use crate::support::{BINARY, DOWN, Home, Output, Pty, pause};

pub const RUNS: usize = 11;
pub const KEYS: usize = 40;
/// Longer than the 16 ms that pi leaves between frames.
pub const KEY_GAP: u64 = 30;
/// The argument with which this program runs the rest of its arguments, and prints what that cost.
pub const REPORT_COST: &str = "--report-cost";
pub const SIZE: (u16, u16) = (100, 30);
const UP: &str = "\x1b[A";

#[derive(Clone, Copy)]
pub struct Cost {
    /// Processor time, in milliseconds.
    pub time: f64,
    /// The most resident memory, in MiB.
    pub memory: f64,
}

impl Cost {
    /// Of a living process, so far.
    pub fn of(pid: u32) -> Self {
        Self { time: processor_time(pid), memory: mebibytes(pid, "VmHWM:") }
    }

    /// Of a whole run of `querent`, with its exit code and its standard error.
    pub fn of_command(home: &Home, arguments: &[&str]) -> (Self, Output) {
        let this = std::env::current_exe().unwrap();
        let mut command = home.command(this.to_str().unwrap(), &[REPORT_COST, BINARY]);
        let output = Output::of(command.args(arguments).spawn().unwrap());
        let (time, memory) = serde_json::from_str(&output.out).unwrap();
        (Self { time, memory }, output)
    }
}

/// The system only adds up a process's children, so this process has just the one.
pub fn report_cost() {
    let words: Vec<String> = std::env::args().skip(2).collect();
    let status = Command::new(&words[0]).args(&words[1..]).stdout(Stdio::null()).status().unwrap();
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    let time = usage.user_time() + usage.system_time();
    let time = time.tv_sec() as f64 * 1e3 + time.tv_usec() as f64 / 1e3;
    println!("[{time}, {}]", usage.max_rss() as f64 / 1024.0);
    std::process::exit(status.code().unwrap_or(-1));
}

/// Waits until a process has stopped working.
pub fn settle(pid: u32) {
    let is_running = |thread: std::fs::DirEntry| {
        let status = std::fs::read_to_string(thread.path().join("status")).unwrap_or_default();
        status.contains("State:\tR") || status.contains("State:\tD")
    };
    loop {
        pause(30);
        if !std::fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten().any(is_running) {
            return;
        }
    }
}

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
        pause(KEY_GAP);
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
        pause(KEY_GAP);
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
    let clock = ClockId::pid_cpu_clock_id(Pid::from_raw(pid as i32)).unwrap();
    millis(clock.now().unwrap().into())
}

fn millis(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}
