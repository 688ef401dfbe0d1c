//! `querent ask` in a terminal of its own, and two surfaces on one interview.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use serde_json::json;

use crate::measure::{self, KEYS, RUNS, SIZE, median, percentile, print};
use crate::support::{BINARY, Home, Output, Pi, Pty, colour, pause};

const IDLE_SECONDS: u64 = 12;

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
    at_rest("querent demo", demo.armed("SQLite").pid());
    let pi = Pi::new();
    let terminal = pi.asking(&[&colour()]);
    at_rest("the bridge in pi", terminal.armed("2. Green").bridge());
    drop((demo, terminal));

    print(
        "querent ask: key to screen",
        median(measure::typing(home.ask(&colour(), "").armed("2. Green"))),
        "ms",
    );
    between_surfaces();
}

fn at_rest(name: &str, pid: u32) {
    pause(1000);
    let before = measure::processor_time(pid);
    pause(IDLE_SECONDS * 1000);
    let used = measure::processor_time(pid) - before;
    print(&format!("{name}: memory"), measure::memory(pid), "MiB");
    print(&format!("{name}: memory that is not shared"), measure::own_memory(pid), "MiB");
    print(
        &format!("{name}: processor time while waiting"),
        used / IDLE_SECONDS as f64,
        "ms a second",
    );
}

/// The form's side is its HTTP traffic, without a browser's painting.
fn between_surfaces() {
    let home = Home::new();
    let asker = home.ask(&json!({"id": "why", "question": "Why?"}), "");
    let id = home.pending_id();
    let viewer = home.shell(&format!("exec \"$0\" inbox {id}"), SIZE);
    viewer.armed("Why?");
    let mut server = home.start(&["serve"]);
    pause(500);
    let link = home.run(&["open", "--print"]).out;
    let address = link.split('/').nth(2).unwrap();
    let token = std::fs::read_to_string(home.path("~/querent/web/token")).unwrap();
    let request = |line: &str, body: &str| {
        let mut stream = TcpStream::connect(address).unwrap();
        let headers =
            format!("host: {address}\r\nauthorization: Bearer {token}\r\nconnection: close");
        let content = format!("content-type: application/json\r\ncontent-length: {}", body.len());
        stream
            .write_all(
                format!("{line} HTTP/1.1\r\n{headers}\r\n{content}\r\n\r\n{body}").as_bytes(),
            )
            .unwrap();
        stream
    };
    let mut updates = BufReader::new(request(&format!("GET /api/events?id={id}"), "")).lines();

    let (mut typed, mut to_terminal, mut to_form) = ("zq".to_owned(), Vec::new(), Vec::new());
    viewer.sees("Why?");
    asker.send(&typed).sees(&typed);
    for count in 0..KEYS {
        pause(90);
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
        pause(90);
        let text = format!("form {count}.");
        let edits = json!([{"edit": "type", "question": "why", "text": text}]).to_string();
        let started = Instant::now();
        let mut reply = request(&format!("POST /api/interviews/{id}/edits"), &edits);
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
    server.kill().unwrap();
    server.wait().unwrap();
}
