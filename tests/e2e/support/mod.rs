mod home;
mod model;
mod pi;
mod pty;
mod remote;

use std::time::{Duration, Instant};

pub use home::{BINARY, Home, Output};
pub use model::{Model, Turn};
pub use pi::Pi;
pub use pty::{ARMING, Pty};
pub use remote::Remote;
use serde_json::{Value, json};

pub const DOWN: &str = "\x1b[B";
pub const ESC: &str = "\x1b";
pub const PAGE_DOWN: &str = "\x1b[6~";
pub const CTRL_A: &str = "\x01";
pub const CTRL_C: &str = "\x03";
pub const CTRL_G: &str = "\x07";
pub const CTRL_R: &str = "\x12";
pub const CTRL_S: &str = "\x13";

/// A 1x1 GIF.
pub const IMAGE: &[u8] =
    b"GIF89a\x01\x00\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x00;";

pub fn colour() -> Value {
    json!({"id": "colour", "question": "Which colour?", "options": ["Red", "Green", "Blue"], "recommended": "Green"})
}

pub fn two_questions() -> Value {
    json!({"questions": [colour(), {"id": "why", "question": "Why that one?"}]})
}

/// Starts one of the agents in `tests/clients` on a request.
pub fn mcp_agent(home: &Home, client: &str, request: &Value) -> std::process::Child {
    let root = env!("CARGO_MANIFEST_DIR");
    let (program, script) = match client {
        "python" => (format!("{root}/target/tools/python/bin/python"), "agent.py"),
        _ => ("node".to_owned(), "agent.ts"),
    };
    let script = format!("{root}/tests/clients/{script}");
    let agent = home.command(&program, &[&script, client, BINARY, &request.to_string()]).spawn();
    agent.expect("the client is not installed; scripts/test does that")
}

/// Polls until `probe` finds something. The limit only ends a hang; it measures nothing.
#[track_caller]
pub fn eventually<T>(what: impl Fn() -> String, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(45), "gave up waiting for {}", what());
        pause(15);
    }
}

pub fn pause(millis: u64) {
    std::thread::sleep(Duration::from_millis(millis));
}

pub fn kill(pid: u32, signal: nix::sys::signal::Signal) {
    nix::sys::signal::kill(nix::unistd::Pid::from_raw(pid as i32), signal).unwrap();
}

/// The id, parent and command line of every process that has not ended.
pub fn processes() -> Vec<(u32, u32, String)> {
    let listing =
        std::process::Command::new("ps").args(["-Aww", "-o", "pid=,ppid=,stat=,args="]).output();
    let listing = String::from_utf8_lossy(&listing.unwrap().stdout).into_owned();
    let rows = listing.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let living = rows.filter(|row| !row[2].starts_with('Z'));
    living
        .map(|row| (row[0].parse().unwrap(), row[1].parse().unwrap(), row[3..].join(" ")))
        .collect()
}
