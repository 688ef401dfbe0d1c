//! `querent ask` in a terminal of its own, and two surfaces on one interview.

use std::io::{BufRead, BufReader, Read};
use std::time::Instant;

use serde_json::json;

use crate::form_server::FormServer;
use crate::measure::{self, KEYS, RUNS, SIZE, median, percentile, print};
use crate::support::{BINARY, Home, Output, Pi, Pty, colour, pause};

const IDLE_SECONDS: u64 = 6;
const STATUS_RUNS: usize = 101;

pub fn run() {
    let home = Home::new();
    home.run(&["list"]);
    let (mut launches, mut nodes) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        let started = Instant::now();
        let terminal = Pty::start(home.command(BINARY, &["demo"]), SIZE);
        launches.push(measure::until(&terminal, started, |screen| screen.contains("SQLite")));
        drop(terminal);
        nodes.push(measure::time(|| {
            drop(Output::of(home.command("node", &["-e", "0"]).spawn().unwrap()))
        }));
    }
    print("querent ask: launch to first frame", median(launches), "ms");
    print("node -e 0", median(nodes), "ms");

    let demo = Pty::start(home.command(BINARY, &["demo"]), SIZE);
    let pi = Pi::new();
    let terminal = pi.asking(&[&colour()]);
    at_rest([
        ("querent demo", demo.armed("SQLite").pid()),
        ("the bridge in pi", terminal.armed("2. Green").bridge()),
    ]);
    drop((demo, terminal));

    print(
        "querent ask: key to screen",
        median(measure::typing(home.ask(&colour(), "").armed("2. Green"))),
        "ms",
    );
    between_surfaces();
    status();
}

fn at_rest(panels: [(&str, u32); 2]) {
    pause(500);
    let before = panels.map(|(_, pid)| measure::processor_time(pid));
    pause(IDLE_SECONDS * 1000);
    for ((name, pid), before) in panels.into_iter().zip(before) {
        let used = (measure::processor_time(pid) - before) / IDLE_SECONDS as f64;
        print(&format!("{name}: memory with a panel open"), measure::memory(pid), "MiB");
        print(&format!("{name}: memory that is not shared"), measure::own_memory(pid), "MiB");
        print(&format!("{name}: processor time while waiting"), used, "ms a second");
    }
}

fn status() {
    let home = Home::new();
    for number in 0..3 {
        home.leave_pending(&json!([format!("Ship part {number}?")]));
    }
    let time =
        |argument, output| measure::time(|| assert!(home.run(&[argument]).out.starts_with(output)));
    let run = |_| (time("--version", "querent"), time("status", "3 waiting"));
    let (versions, statuses): (Vec<f64>, Vec<f64>) = (0..STATUS_RUNS).map(run).unzip();
    let (version, status) = (median(versions), median(statuses));
    print("querent --version", version, "ms");
    print("querent status, with 3 waiting", status, "ms");
    print("querent status, over --version", status - version, "ms");
}

/// The form's side is its HTTP traffic, without a browser's painting.
fn between_surfaces() {
    let home = Home::new();
    let asker = home.ask(&json!({"id": "why", "question": "Why?"}), "");
    let id = home.pending_id();
    let viewer = home.shell(&format!("exec \"$0\" inbox {id}"), SIZE);
    viewer.armed("Why?");
    let server = FormServer::start(&home);
    let mut updates =
        BufReader::new(server.request(&format!("GET /api/events?id={id}"), "")).lines();

    let (mut typed, mut to_terminal, mut to_form) = ("zq".to_owned(), Vec::new(), Vec::new());
    viewer.sees("Why?");
    asker.send(&typed).sees(&typed);
    for count in 0..KEYS {
        pause(60);
        typed.push('x');
        let started = Instant::now();
        asker.send("x");
        if count % 2 == 0 {
            to_terminal.push(measure::until(&viewer, started, |screen| screen.contains(&typed)));
        } else {
            updates.find(|line| line.as_ref().unwrap().contains(&typed)).unwrap().unwrap();
            to_form.push(started.elapsed().as_secs_f64() * 1000.0);
        }
    }
    let from_form = |count| {
        pause(60);
        let text = format!("form {count}.");
        let edits = json!([{"edit": "type", "question": "why", "text": text}]).to_string();
        let started = Instant::now();
        let mut reply = server.request(&format!("POST /api/interviews/{id}/edits"), &edits);
        let shown = measure::until(&asker, started, |screen| screen.contains(&text));
        reply.read_to_end(&mut Vec::new()).unwrap();
        shown
    };
    print("a key in one terminal to another, 95th percentile", percentile(95, to_terminal), "ms");
    print(
        "a key in a terminal to the form's stream, 95th percentile",
        percentile(95, to_form),
        "ms",
    );
    print(
        "an edit from the form to a terminal, 95th percentile",
        percentile(95, (0..KEYS).map(from_form)),
        "ms",
    );
}
