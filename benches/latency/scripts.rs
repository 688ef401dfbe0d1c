//! `querent choose`, with a short list and with the longest.

use std::time::Instant;

use crate::measure::{self, KEYS, RUNS, SIZE, median, percentile, print};
use crate::support::{CTRL_C, Home, Pty, pause};

pub fn run() {
    for count in [10, 10_000] {
        let home = Home::new();
        home.run(&["list"]);
        let lines: String =
            (0..count).map(|at| format!("src/module_{at}/file_{}.rs\n", at % 7)).collect();
        home.write("options", lines);
        let start =
            |flags: &str| home.shell(&format!("exec \"$0\" choose Which? {flags} <options"), SIZE);
        let launch = |_| {
            let started = Instant::now();
            let mut terminal = start("");
            let shown = measure::until(&terminal, started, |screen| screen.contains("module_0"));
            terminal.send(CTRL_C);
            terminal.ends();
            shown
        };
        let name = format!("querent choose, {count} options");
        print(&format!("{name}: launch to first frame"), median((0..RUNS).map(launch)), "ms");
        let terminal = start("--multi");
        terminal.armed("module_0");
        for (keys, samples) in [
            ("an arrow", measure::moving(&terminal, &["module_0/"])),
            ("a filter key", pressing(&terminal, ["3", "\x7f"], ": 3")),
            ("a tick", pressing(&terminal, [" ", " "], "1 ticked")),
        ] {
            print(&format!("{name}: {keys}, 95th percentile"), percentile(95, samples), "ms");
        }
    }
}

/// The first key brings `text` on screen, and the second takes it away.
fn pressing(terminal: &Pty, keys: [&str; 2], text: &str) -> Vec<f64> {
    let press = |count: usize| {
        // A quicker second press of a key would count as its repeat.
        pause(if keys[0] == keys[1] { 250 } else { 40 });
        let started = Instant::now();
        let is_first = count.is_multiple_of(2);
        let terminal = terminal.send(keys[count % 2]);
        measure::until(terminal, started, |screen| screen.contains(text) == is_first)
    };
    (0..KEYS).map(press).collect()
}
