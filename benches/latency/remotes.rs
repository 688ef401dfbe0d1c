//! Other machines, behind a link that takes 150 ms each way.

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use std::thread;
use std::time::{Duration, Instant};

use querent_answering::{Asker, AskerId, AskerKind};
use querent_core::{Interview, Policy};
use querent_store::Store;
use querent_system::now;
use serde_json::json;

use crate::measure::{self, SIZE, median, percentile, print};
use crate::scale::Askers;
use crate::support::{ARMING, ESC, Home, Pty, Remote, eventually, pause};

/// The argument with which this program runs the rest of its arguments behind the delay.
pub const RELAY: &str = "--relay";
const DELAY: Duration = Duration::from_millis(150);
/// Fewer than elsewhere, since each waits for the link.
const RUNS: usize = 7;
const MACHINES: usize = 20;
const WAITING: usize = 200;

pub fn run() {
    println!("With {} ms of latency each way:", DELAY.as_millis());
    one_machine();
    many_machines();
}

fn add(home: &Home, name: &str) -> Remote {
    let relay = std::env::current_exe().unwrap();
    Remote::through(home, name, &format!("exec '{}' {RELAY} \"$@\"", relay.display()))
}

/// Stores a question as an asker does, and returns the milliseconds until the inbox shows `shown`.
fn arrival(inbox: &Pty, remote: &Remote, question: &str, shown: &str) -> f64 {
    let store = Store::open(&remote.home.path("~/querent")).unwrap();
    let call = querent_core::read(json!([question]).to_string().as_bytes()).unwrap();
    let asker = Asker::at(AskerId::unique("shell", AskerKind::Script), &remote.home.path(""));
    store.insert(&asker, question, Interview::new(call, Policy::default(), now())).unwrap();
    measure::until(inbox, Instant::now(), |screen| screen.contains(shown))
}

fn one_machine() {
    let home = Home::new();
    let remote = add(&home, "box");
    let inbox = home.shell("exec \"$0\" inbox", SIZE);
    remote.awaits_inbox();
    let (mut arrivals, mut submits) = (Vec::new(), Vec::new());
    for number in 0..RUNS {
        let question = format!("Why {number}?");
        inbox.sees("No questions are waiting");
        pause(ARMING);
        arrivals.push(arrival(&inbox, &remote, &question, "Type your answer"));
        inbox.armed(&question).send("because").sees("because");
        let (started, sent) = (Instant::now(), format!("Sent: {question}"));
        submits.push(measure::until(inbox.send("\r"), started, |screen| screen.contains(&sent)));
    }
    print("  a new question, from its store to the panel", median(arrivals), "ms");
    print("  a submit, to the far side's confirmation", median(submits), "ms");
    let step =
        |at| json!({"question": format!("Step {at}?"), "options": [format!("Way {at}"), "None"]});
    remote.home.leave_pending(&(0..=RUNS).map(step).collect());
    let answer = |at: usize| {
        inbox.armed(&format!("1. Way {at}"));
        let (started, next) = (Instant::now(), format!("1. Way {}", at + 1));
        measure::until(inbox.send("\r"), started, |screen| screen.contains(&next))
    };
    print("  an answer, to the next question", median((0..RUNS).map(answer)), "ms");
    let mut keys = measure::moving(inbox.armed("1. Way"), &["1. Way"]);
    keys.extend(measure::typing(&inbox));
    print("  a key, 95th percentile", percentile(95, keys), "ms");
}

fn many_machines() {
    let home = Home::new();
    let remotes: Vec<Remote> = (0..MACHINES).map(|at| add(&home, &format!("box{at}"))).collect();
    let ask = |number: usize| {
        let far = &remotes[number % MACHINES].home;
        let request = json!({"question": format!("Ship part {number}?"), "options": ["Yes", "No"]});
        let file = far.write(&format!("{number}.json"), request.to_string());
        far.start(&["ask", file.to_str().unwrap(), "--ui", "inbox"])
    };
    let _askers = Askers((0..WAITING).map(ask).collect());
    eventually(|| "every agent".into(), || (home.pending().len() == WAITING).then_some(()));

    println!("And with {WAITING} agents waiting on {MACHINES} machines:");
    let started = Instant::now();
    let inbox = home.shell("exec \"$0\" inbox", SIZE);
    let shows = |text: &str| measure::until(&inbox, started, |screen| screen.contains(text));
    print("  the inbox: launch to first frame", shows("Inbox"), "ms");
    print("  the inbox: launch to all of them", shows(&format!("{WAITING} pending")), "ms");
    // One machine's oldest may have come up while it was the only one.
    pause(ARMING);
    inbox.send(ESC);
    let keys = measure::moving(inbox.armed("type to filter"), &["❯"]);
    print("  a key in the inbox, 95th percentile", percentile(95, keys), "ms");
    let arrive = |number: usize| {
        pause(200);
        let count = format!("{} pending", WAITING + number + 1);
        arrival(&inbox, &remotes[number], "And?", &count)
    };
    print("  a new question, from its store to the list", median((0..RUNS).map(arrive)), "ms");
    print("  memory of the inbox", measure::memory(inbox.pid()), "MiB");
    for command in ["list", "status"] {
        let run = |_| measure::time(|| assert_eq!(home.run(&[command]).code, 0));
        print(&format!("  querent {command}"), median((0..RUNS).map(run)), "ms");
    }
}

pub fn relay() {
    let words: Vec<String> = std::env::args().skip(2).collect();
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut far = command.spawn().unwrap();
    let input = far.stdin.take().unwrap();
    thread::spawn(move || copy_late(std::io::stdin(), input));
    copy_late(far.stdout.take().unwrap(), std::io::stdout());
    far.wait().unwrap();
}

fn copy_late(mut from: impl Read + Send + 'static, mut to: impl Write) {
    let (sender, chunks) = channel();
    thread::spawn(move || {
        let mut chunk = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut chunk)
            && sender.send((Instant::now(), chunk[..length].to_vec())).is_ok()
        {}
    });
    for (read_at, chunk) in chunks {
        thread::sleep(DELAY.saturating_sub(read_at.elapsed()));
        if to.write_all(&chunk).and_then(|()| to.flush()).is_err() {
            return;
        }
    }
}
