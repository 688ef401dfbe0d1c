//! A wall clock that jumps. To a process, a laptop's sleep is a jump forward.

use std::fs;
use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::support::*;

const DAY: i64 = 24 * 3600;

fn with_loose_clock() -> Home {
    let home = Home::new();
    let (library, shift) = (home.path("~/clock.so"), home.write("~/shift", "0"));
    home.write("clock.c", include_str!("shifted_clock.c"));
    let build = ["-shared", "-fPIC", "clock.c", "-o", library.to_str().unwrap()];
    assert_eq!(Output::of(home.command("cc", &build).spawn().unwrap()).code, 0);
    home.with("LD_PRELOAD", library).with("CLOCK_SHIFT", shift)
}

fn shift(home: &Home, seconds: i64) {
    fs::rename(home.write("~/next", seconds.to_string()), home.path("~/shift")).unwrap();
}

#[test]
fn a_jump_either_way_neither_ends_an_interview_nor_holds_back_a_draft() {
    for seconds in [DAY, -DAY] {
        let home = with_loose_clock();
        home.write("~/querent/config.toml", "debounce_ms = 2000");
        let mut terminal = home.ask(&json!(["Why?"]), "--timeout 600");
        terminal.armed("Why?").send("half").sees("half");
        shift(&home, seconds);
        home.stored("half");
        terminal.send(" and half").sees("half and half").send("\r");
        assert_eq!((terminal.ends(), home.result()), (0, "Why?: wrote \"half and half\"".into()));
    }
}

#[test]
fn a_clock_set_back_does_not_stretch_a_wait_or_a_time_out() {
    let home = with_loose_clock();
    let id = home.leave_pending(&colour());
    let mut waiter = home.shell(&format!("exec \"$0\" wait {id} --max-wait 4"), (80, 24));
    let mut asker = home.ask(&json!(["Why?"]), "--timeout 4");
    let is_waiting = || (home.pending()[0]["askerWaiting"] == true).then_some(());
    eventually(|| "the wait".into(), is_waiting);
    eventually(|| "a frame".into(), || asker.written().contains("Why?").then_some(()));
    shift(&home, -DAY);
    assert_eq!([waiter.ends(), asker.ends()], [4, 4]);
}

#[test]
fn a_page_that_wakes_from_a_sleep_gets_a_new_countdown() {
    let home = with_loose_clock();
    home.write("~/querent/config.toml", "timeout = 600\nweb.port = 0");
    let id = home.leave_pending(&colour());
    let link = home.run(&["open", "--print"]).out;
    let (address, token) = (link.split_once("#token=").unwrap().0, home.authorization());
    let left = |progress: &Value| progress["expiresAt"].as_i64().unwrap() - querent_system::now();

    // What a page sends when it finds no time left.
    shift(&home, DAY);
    let edits = ureq::post(format!("{address}api/interviews/{id}/edits"));
    let edits = edits.header("authorization", &token).content_type("application/json");
    let reply = edits.send(r#"[{"edit": "expire"}]"#).unwrap().into_body().read_to_string();
    let outcome: Value = serde_json::from_str(&reply.unwrap()).unwrap();
    assert_eq!(outcome["progress"]["status"], "pending");
    assert!(left(&outcome["progress"]) > DAY * 1000);

    // A nap that leaves a little time.
    shift(&home, DAY + 590);
    let updates = ureq::get(format!("{address}api/events?id={id}")).header("authorization", &token);
    let line = BufReader::new(updates.call().unwrap().into_body().into_reader()).lines().next();
    let update: Value = serde_json::from_str(&line.unwrap().unwrap()).unwrap();
    assert!(left(&update["progress"]) > (DAY + 900) * 1000);
}
