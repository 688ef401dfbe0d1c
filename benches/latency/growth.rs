//! How costs grow: each case at a tenth of its size, and in full.

use std::time::Instant;

use serde_json::{Value, json};

use crate::measure::{self, Cost, SIZE, median};
use crate::support::{CTRL_A, DOWN, Home, Pty, eventually, pause};
use crate::wire::Wire;

const TRIES: usize = 3;
const CONTEXT_BYTES: usize = 1_900_000;
const LIVE_QUESTIONS: usize = 2000;
const ANSWERS: usize = 12;

pub fn run() {
    println!("{:64} {:>8} {:>8} {:>6}", "", "a tenth", "full", "times");
    compare("1.9 MB of log lines as one paragraph", CONTEXT_BYTES, |bytes| shown(&log(bytes)));
    compare("a 1.9 MB table of 4 columns", CONTEXT_BYTES, |bytes| shown(&table(4, bytes)));
    compare("a 1.9 MB table of 200 columns", CONTEXT_BYTES, |bytes| shown(&table(200, bytes)));
    compare("200 MCP servers under one parent", 200, mcp_servers);
    compare("accept all, on 2,000 questions", LIVE_QUESTIONS, |count| accept_all(count, false));
    compare("accept all, each resting on the last", LIVE_QUESTIONS, |count| {
        accept_all(count, true)
    });
    let [tenth, full] = [LIVE_QUESTIONS / 10, LIVE_QUESTIONS].map(answers);
    for (at, what) in ANSWER_MEASURES.iter().enumerate() {
        print(&format!("one answer among 2,000: {what}"), tenth[at], full[at], "ms");
    }
}

fn compare(name: &str, size: usize, cost: impl Fn(usize) -> Cost) {
    let tries = Vec::from_iter((0..TRIES).map(|_| [cost(size / 10), cost(size)]));
    let [tenth, full] = [0, 1].map(|at| Cost {
        time: median(tries.iter().map(|it| it[at].time)),
        memory: median(tries.iter().map(|it| it[at].memory)),
    });
    print(&format!("{name}: processor time"), tenth.time, full.time, "ms");
    print(&format!("{name}: most memory"), tenth.memory, full.memory, "MiB");
}

fn print(name: &str, tenth: f64, full: f64, unit: &str) {
    println!("{name:64} {tenth:8.1} {full:8.1} {:6.1}  {unit}", full / tenth);
}

/// Lines up to about this many bytes, as a call's JSON writes them.
fn lines(bytes: usize, line: impl Fn(usize) -> String) -> String {
    let mut written = 0;
    let fits = |line: &String| {
        written += line.len() + 1;
        written < bytes
    };
    (0..).map(|number| line(number) + "\n").take_while(fits).collect()
}

fn log(bytes: usize) -> String {
    lines(bytes, |at| format!("12:00:{:02} INFO worker_{at} took `job` in {} ms", at % 60, at % 97))
}

/// The cells are long enough that there are not too many to be drawn as a table.
fn table(columns: usize, bytes: usize) -> String {
    lines(bytes, |row| {
        let cell = |column| match row {
            1 => "|-".to_owned(),
            _ => format!("| the depth at berth {:04} in metres ", row + column),
        };
        (0..columns).map(cell).collect::<String>() + "|"
    })
}

/// From launch until the panel has drawn a question with this context.
fn shown(context: &str) -> Cost {
    let home = Home::new();
    home.run(&["list"]);
    let terminal =
        home.ask(&json!({"question": "Which?", "context": context, "options": ["This"]}), "");
    measure::settle(terminal.sees("Which?").pid());
    terminal.until("all of it", |screen| !screen.contains("Loading the rest"));
    Cost::of(terminal.pid())
}

/// Each starts and makes its first call, and all stay.
fn mcp_servers(count: usize) -> Cost {
    let home = Home::new();
    home.run(&["list"]);
    let start = |number: usize| {
        let mut wire = Wire::open(&home, "bench", "0");
        let reply = wire.call("ask_human", json!([format!("Ship part {number}?")]));
        assert!(reply.contains("wait_for_answers"), "{reply}");
        (Cost::of(wire.server.id()), wire)
    };
    let servers = Vec::from_iter((0..count).map(start));
    Cost {
        time: servers.iter().map(|(cost, _)| cost.time).sum(),
        memory: servers.iter().map(|(cost, _)| cost.memory).sum(),
    }
}

/// Returns its id. The last question has no recommendation, so that a panel outlasts "accept all".
fn live_interview(home: &Home, count: usize, is_chain: bool) -> String {
    let question = |number: usize| {
        let premise = number.checked_sub(1).filter(|_| is_chain).map(|it| format!("q{it}"));
        json!({
            "id": format!("q{number}"), "question": format!("Which database for part {number}?"),
            "options": ["SQLite", "Postgres"], "dependsOn": Vec::from_iter(premise),
            "recommended": (number + 1 < count).then_some("SQLite"),
        })
    };
    let batch = |first: usize| (first..first + 200).map(question).collect::<Value>();
    let id = home.leave_pending(&json!({"wait": false, "questions": batch(0)}));
    for first in (200..count).step_by(200) {
        home.leave_pending(&json!({"interview": id, "questions": batch(first)}));
    }
    id
}

/// Waits until a process has written the mirrors with this many answers.
fn mirrored(home: &Home, id: &str, answers: usize, pid: u32) {
    let (path, tally) =
        (home.path(&format!("~/querent/mirrors/{id}.html")), format!(" {answers} of "));
    let has_tally = || std::fs::read_to_string(&path).unwrap().contains(&tally).then_some(());
    eventually(|| format!("a mirror with {answers} answers"), has_tally);
    measure::settle(pid);
}

/// Both presses and the mirrors, on a screen so tall that the list needs no paging through.
fn accept_all(count: usize, is_chain: bool) -> Cost {
    let home = Home::new();
    let id = live_interview(&home, count, is_chain);
    let terminal =
        home.shell(&format!("exec \"$0\" inbox {id}"), (SIZE.0, 2 * count as u16 + SIZE.1));
    let pid = terminal.armed("1. SQLite").pid();
    let before = measure::processor_time(pid);
    terminal.send(CTRL_A).sees(&format!("Send {} recommendations?", count - 1));
    pause(260);
    terminal.send(CTRL_A);
    mirrored(&home, &id, count - 1, pid);
    let after = Cost::of(pid);
    Cost { time: after.time - before, ..after }
}

const ANSWER_MEASURES: [&str; 4] = [
    "Enter to the next question",
    "processor time, in a quick run",
    "processor time, on its own",
    "processor time, `querent answer`",
];

/// The panel's processor times include an arrow, and the mirrors, which are rewritten less often in a quick run.
fn answers(count: usize) -> [f64; 4] {
    let home = Home::new();
    let id = live_interview(&home, count, false);
    let terminal = home.shell(&format!("exec \"$0\" inbox {id}"), SIZE);
    let pid = terminal.armed("1. SQLite").pid();
    let time_until_mirrored = |numbers: std::ops::RangeInclusive<usize>| {
        let (before, last) = (measure::processor_time(pid), *numbers.end());
        let shown = Vec::from_iter(numbers.map(|number| answer(&terminal, number)));
        mirrored(&home, &id, last, pid);
        ((measure::processor_time(pid) - before) / shown.len() as f64, shown)
    };
    let (in_a_run, shown) = time_until_mirrored(1..=ANSWERS);
    let (alone, _) = time_until_mirrored(ANSWERS + 1..=ANSWERS + 1);
    drop(terminal);
    let by_script = |number: usize| {
        let (cost, output) =
            Cost::of_command(&home, &["answer", &id, &format!("q{}=SQLite", count - 1 - number)]);
        assert_eq!(output.code, 0, "{output:?}");
        cost.time
    };
    [median(shown), in_a_run, alone, median((0..TRIES).map(by_script))]
}

fn answer(terminal: &Pty, number: usize) -> f64 {
    // An Enter straight after an Enter would wait, in case it is a held key.
    terminal.write(DOWN).unwrap();
    pause(260);
    let (next, started) = (format!("Which database for part {number}?"), Instant::now());
    terminal.write("\r").unwrap();
    measure::until(terminal, started, |screen| screen.contains(&next))
}
