//! A wall clock that jumps. To a process, a laptop's sleep is a jump forward.

use std::fs;

use serde_json::json;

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
