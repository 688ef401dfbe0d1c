//! The last release, still running while this version migrates its store.
#![cfg(unix)]

#[expect(dead_code, unused_imports, reason = "shared with the other tests")]
#[path = "e2e/support/mod.rs"]
mod support;

use std::fs;
use std::process::Child;

use rusqlite::Connection;
use rusqlite::types::Value as Cell;
use serde_json::{Value, json};

use crate::support::*;

fn released() -> String {
    std::env::var("QUERENT_RELEASED").expect("scripts/test-upgrade builds the last release")
}

fn start_old(home: &Home, args: &[&str]) -> Child {
    home.command(&released(), args).spawn().unwrap()
}

fn run_old(home: &Home, args: &[&str]) -> Output {
    Output::of(start_old(home, args))
}

/// The id of the first interview that the old release lists.
fn old_pending(home: &Home) -> String {
    let first = || Some(run_old(home, &["list", "--json"]).json()[0]["id"].as_str()?.to_owned());
    eventually(|| "an interview".into(), first)
}

/// All that is stored of what people have entered and sent.
fn stored(home: &Home) -> Vec<Vec<Cell>> {
    let store = Connection::open(home.path("~/querent/querent.db")).unwrap();
    let rows = |table| {
        let mut query = store.prepare(&format!("SELECT * FROM {table}")).unwrap();
        let columns = query.column_count();
        let rows = query.query_map((), |row| (0..columns).map(|at| row.get(at)).collect());
        rows.unwrap().map(Result::unwrap).collect::<Vec<_>>()
    };
    ["interviews", "entries", "events", "decisions"].into_iter().flat_map(rows).collect()
}

#[test]
fn an_old_asker_that_is_waiting_gets_the_answer_given_in_this_version() {
    let home = Home::new().with("QUERENT_ASKER", "agent");
    home.write("request.json", two_questions().to_string());
    let asker = start_old(&home, &["ask", "request.json", "--ui", "inbox"]);
    let id = old_pending(&home);
    let mut panel = home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
    panel.armed("Which colour?").send("\r").sees("2 of 2").send("calm\r");
    panel.sees("Submit").send("\r");
    assert_eq!(panel.ends(), 0);
    let result = Output::of(asker);
    assert_eq!(
        (result.code, &*result.out),
        (0, "Which colour?: Green\nWhy that one?: wrote \"calm\"\n")
    );
    // It could not record that, and the answer must not come a second time.
    assert_ne!(home.leave_pending(&two_questions()), id);
}

#[test]
fn an_old_follower_reads_this_versions_events() {
    let home = Home::new();
    home.write("request.json", json!({"wait": false, "questions": [colour()]}).to_string());
    run_old(&home, &["ask", "request.json"]);
    let id = old_pending(&home);
    let follower = Pty::start(home.command(&released(), &["events", &id]), (400, 24));
    run_old(&home, &["answer", &id, "colour=Red"]);
    follower.sees(r#""label":"Red""#);
    home.run(&["answer", &id, "colour=Blue"]);
    follower.sees(r#""label":"Blue""#);
    assert!(!follower.screen().contains("damaged"));

    let log = home.run(&["events", &id, "--no-follow"]).out;
    let chosen = |line| {
        serde_json::from_str::<Value>(line).unwrap()["answer"]["selected"][0]["label"].clone()
    };
    assert_eq!(log.lines().map(chosen).collect::<Vec<_>>(), ["Red", "Blue"]);
}

#[test]
fn an_old_inbox_drops_nothing_and_calls_nothing_damaged() {
    let home = Home::new().with("QUERENT_ASKER", "agent");
    home.write("request.json", json!(["Why?"]).to_string());
    run_old(&home, &["ask", "request.json", "--no-wait"]);
    let id = old_pending(&home);
    let inbox = Pty::start(home.command(&released(), &["inbox"]), (200, 24));
    // Keys count only once the panel has seen a pause, which the old one gives no sign of.
    let is_stored = || {
        if !inbox.screen().contains("half") {
            inbox.send(if inbox.screen().contains("1 pending") { "\r" } else { "half" });
            pause(700);
        }
        run_old(&home, &["show", &id]).out.contains("half").then_some(())
    };
    eventually(|| format!("a draft on:\n{}", inbox.screen()), is_stored);

    // The same asker joins what it asked before the upgrade.
    assert_eq!(home.leave_pending(&json!(["Why?"])), id);
    assert!(home.run(&["show", &id]).out.contains("half"));
    let other = home.leave_pending(&two_questions());
    let mut panel = home.shell(&format!("exec \"$0\" inbox {other}"), (80, 24));
    panel.armed("Which colour?").send("\r").sees("2 of 2");
    kill(panel.pid(), nix::sys::signal::SIGTERM);
    panel.ends();

    let before = stored(&home);
    inbox.send(" more\r").sees("newer Querent").sees("half more");
    inbox.escapes_to("Which colour?");
    for command in [&["list"][..], &["log"], &["answer", &other, "why=so"], &["forget", &other]] {
        let refused = run_old(&home, command);
        assert!(refused.code == 1 && refused.err.contains("upgrade Querent"), "{refused:?}");
    }
    assert!(!inbox.written().contains("damaged"));
    drop(inbox);
    assert_eq!(stored(&home), before);
}

#[test]
fn the_changelogs_steps_bring_a_half_answered_question_back_in_pi() {
    let pi = Pi::without_querent(Home::new());
    let program = pi.home.path("~/program");
    let run = |args: &[&str]| {
        Output::of(pi.home.command(program.to_str().unwrap(), args).spawn().unwrap())
    };
    // Another process copies it, since a file that this one has had open for writing may be busy.
    let copied = pi.home.command("cp", &[&released()]).arg(&program).status();
    assert!(copied.unwrap().success());
    assert_eq!(run(&["install", "pi"]).code, 0);
    let mut old = pi.asking(&[&json!({"questions": ["Why?"]})]);
    old.sees("Why?");
    let id = old_pending(&pi.home);
    let is_stored = || {
        if !old.screen().contains("half") {
            old.send("half");
            pause(700);
        }
        run(&["show", &id]).out.contains("half").then_some(())
    };
    eventually(|| format!("a draft on:\n{}", old.screen()), is_stored);
    kill(old.pid(), nix::sys::signal::SIGTERM);
    old.ends();

    fs::remove_file(&program).unwrap();
    std::os::unix::fs::symlink(BINARY, &program).unwrap();
    let listed = run(&["install"]).out;
    assert!(listed.lines().any(|it| it.starts_with("pi ") && it.contains("out of date")));
    assert_eq!(run(&["install", "pi"]).code, 0);

    let resumed = pi.start(&["-c"], (100, 30));
    resumed.armed("half").send(" and whole\r");
    let turn = pi.model.turn();
    let told = turn.new_messages().join("\n");
    assert!(told.contains("half and whole"), "{told}");
    turn.ask(&[&colour()]);
    resumed.armed("3. Blue").send("3\r");
    assert_eq!(pi.model.turn().finish(), ["Which colour?: Blue"]);
}
