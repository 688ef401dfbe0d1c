//! How long a person waits, measured at a pty: `scripts/bench`.

#[path = "../tests/e2e/support/mod.rs"]
#[allow(dead_code, unused_imports)]
mod support;

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use support::{Home, Pi, Pty, colour, pause};

const RUNS: usize = 9;
const KEYS: usize = 60;

fn time_until(terminal: &Pty, text: &str, started: Instant) -> Duration {
    while !terminal.look(|screen| screen.contents().contains(text)) {
        assert!(started.elapsed() < Duration::from_secs(30), "{text} never showed");
        std::thread::sleep(Duration::from_micros(100));
    }
    started.elapsed()
}

fn report(name: &str, times: impl Iterator<Item = Duration>) {
    let mut times: Vec<Duration> = times.collect();
    times.sort();
    println!("{name:44} {:6.1} ms", times[times.len() / 2].as_secs_f64() * 1000.0);
}

fn keys(name: &str, terminal: &Pty) {
    // New each time, because earlier text may still be on screen.
    let mut typed = format!("z{}", name.len());
    terminal.send(&typed).sees(&typed);
    let press = |_| {
        pause(40);
        typed.push('x');
        let started = Instant::now();
        time_until(terminal.send("x"), &typed, started)
    };
    report(name, (0..KEYS).map(press));
}

fn first_reply(asks: bool) -> Duration {
    let pi = Pi::new();
    pi.home.run(&["list"]);
    let terminal = pi.start(if asks { &["go"] } else { &["--no-extensions", "go"] }, (100, 30));
    let turn = pi.model.turn();
    pause(500);
    let started = Instant::now();
    if asks {
        turn.ask(&[&colour()]);
    } else {
        turn.finish();
    }
    time_until(&terminal, if asks { "2. Green" } else { "Understood." }, started)
}

fn large_requests() -> [(&'static str, Value); 3] {
    let question = |n| json!({"question": format!("Which for {n}?"), "options": ["This", "That"]});
    let option = |n| json!({"label": format!("Port {n}"), "description": "A harbour with a quay"});
    let diff: String = (1..=5000).map(|n| format!("+let line_{n} = {n};\n")).collect();
    let context = format!("```diff\n{diff}```");
    [
        ("200 questions", (1..=200).map(question).collect()),
        (
            "500 options",
            json!({"question": "Which?", "options": Value::from_iter((1..=500).map(option))}),
        ),
        ("5,000-line diff", json!({"question": "Which?", "context": context, "options": ["This"]})),
    ]
}

fn main() {
    report("pi: reply to text on screen, bare", (0..RUNS).map(|_| first_reply(false)));
    report("pi: first call to question on screen", (0..RUNS).map(|_| first_reply(true)));

    let pi = Pi::new();
    let terminal = pi.start(&["go"], (100, 30));
    pi.model.turn().finish();
    keys("pi: key to screen, its own editor", terminal.armed("Understood."));
    terminal.send("\r");
    pi.model.turn().ask(&[&colour()]);
    keys("pi: key to screen, the panel", terminal.armed("2. Green"));

    let home = Home::new();
    home.run(&["list"]);
    let launch = |_| {
        let started = Instant::now();
        time_until(&home.shell("exec \"$0\" demo", (100, 30)), "SQLite", started)
    };
    report("querent ask: launch to first frame", (0..RUNS).map(launch));
    keys("querent ask: key to screen", home.ask(&colour(), "").armed("2. Green"));
    for (name, request) in large_requests() {
        let started = Instant::now();
        let terminal = home.ask(&request, "");
        report(
            &format!("{name}: first frame"),
            [time_until(&terminal, "Which", started)].into_iter(),
        );
        keys(&format!("{name}: key to screen"), terminal.armed("Which"));
    }
}
