//! `querent choose`, with a short list and with the longest, and fzf with the same.

use std::process::{Command, Stdio};
use std::time::Instant;

use crate::measure::{self, KEY_GAP, KEYS, SIZE, median, percentile, print};
use crate::support::{CTRL_C, DOWN, Home, Output, Pty, pause};

const CHOOSE: &str = "\"$0\" choose Which?";
const LAUNCHES: usize = 21;

pub fn run() {
    print!(
        "Against fzf {}",
        Output::of(Command::new("fzf").arg("--version").stdout(Stdio::piped()).spawn().unwrap())
            .out
    );
    for count in [10, 10_000] {
        let home = Home::new();
        home.run(&["list"]);
        let lines: String =
            (0..count).map(|at| format!("src/module_{at}/file_{}.rs\n", at % 7)).collect();
        home.write("options", lines);
        let start = |command: &str| home.shell(&format!("exec {command} <options"), SIZE);
        let launch = |command: &str| {
            let started = Instant::now();
            let mut terminal = start(command);
            let shown = measure::until(&terminal, started, |screen| screen.contains("module_0/"));
            terminal.send(CTRL_C);
            terminal.ends();
            shown
        };
        let (own, fzf): (Vec<f64>, Vec<f64>) =
            (0..LAUNCHES).map(|_| (launch(CHOOSE), launch("fzf"))).unzip();
        let name = format!("querent choose, {count} options");
        print(&format!("{name}: launch to first frame"), median(own), "ms");
        print(&format!("fzf, {count} options: launch to first frame"), median(fzf), "ms");
        let terminal = start(&format!("{CHOOSE} --multi"));
        terminal.armed("module_0");
        for (keys, samples) in [
            ("an arrow", measure::moving(&terminal, &["module_0/"])),
            ("a filter key", filtering(&terminal)),
            ("a tick", ticking(&terminal)),
        ] {
            print(&format!("{name}: {keys}, 95th percentile"), percentile(95, samples), "ms");
        }
    }
}

/// Types a digit, and takes it back.
fn filtering(terminal: &Pty) -> Vec<f64> {
    let press = |count: usize| {
        pause(KEY_GAP);
        let (is_typed, started) = (count.is_multiple_of(2), Instant::now());
        let terminal = terminal.send(if is_typed { "3" } else { "\x7f" });
        measure::until(terminal, started, |screen| screen.contains(": 3") == is_typed)
    };
    (0..KEYS).map(press).collect()
}

/// An arrow comes between ticks. A second space in a row would wait, in case it is a held key.
fn ticking(terminal: &Pty) -> Vec<f64> {
    let tick = |count: usize| {
        terminal.send(DOWN);
        pause(KEY_GAP);
        let (ticked, started) = (format!("{count} ticked"), Instant::now());
        measure::until(terminal.send(" "), started, |screen| screen.contains(&ticked))
    };
    (1..10).map(tick).collect()
}
