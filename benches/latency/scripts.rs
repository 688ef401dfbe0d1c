//! `querent choose`, with a short list and with the longest, and fzf with the same.

use std::process::{Command, Stdio};
use std::time::Instant;

use crate::measure::{self, KEY_GAP, KEYS, SIZE, median, percentile, print};
use crate::support::{CTRL_C, Home, Output, Pty, pause};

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
            ("a filter key", pressing(&terminal, ["3", "\x7f"], ": 3")),
            ("a tick", pressing(&terminal, [" ", " "], "1 ticked")),
        ] {
            print(&format!("{name}: {keys}, 95th percentile"), percentile(95, samples), "ms");
        }
    }
}

/// The first key brings `text` on screen, and the second takes it away.
fn pressing(terminal: &Pty, keys: [&str; 2], text: &str) -> Vec<f64> {
    // A quicker second press of a key would count as its repeat.
    let (gap, presses) = if keys[0] == keys[1] { (250, KEYS / 4) } else { (KEY_GAP, KEYS) };
    let press = |count: usize| {
        pause(gap);
        let started = Instant::now();
        let is_first = count.is_multiple_of(2);
        let terminal = terminal.send(keys[count % 2]);
        measure::until(terminal, started, |screen| screen.contains(text) == is_first)
    };
    (0..presses).map(press).collect()
}
