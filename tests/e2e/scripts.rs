//! `confirm`, `choose` and `input`, as scripts run them.

use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGKILL, SIGTERM};

use crate::support::*;

const SIZE: (u16, u16) = (80, 24);

#[test]
fn they_draw_on_the_terminal_whatever_is_redirected() {
    let home = Home::new();
    let script = r#""$0" confirm Deploy? </dev/null >result 2>errors; echo "first $?"
        seq 10000 | "$0" choose Which? >>result 2>>errors
        "$0" input Tag? --ui plain >>result 2>>errors"#;
    let mut terminal = home.shell(script, SIZE);
    terminal.armed("Deploy?").send("n").sees("❯ No").send("\r").sees("first 1");
    terminal.armed("10000 options").send("9876").sees("❯ 9876").send("\r");
    terminal.sees("Type your answer").send("v 1").sees("v 1").send("\r");
    assert_eq!(terminal.ends(), 0);
    assert!(terminal.is_restored());
    assert_eq!(home.result(), "9876\nv 1");
    assert_eq!(std::fs::read_to_string(home.path("errors")).unwrap(), "");
}

#[test]
fn options_come_back_byte_for_byte() {
    let home = Home::new();
    home.write(
        "options",
        b" a \n\n{\"label\":\"x\"}\nOther\nb (recommended)\n\xff\x1b[1m\n a \nleft",
    );
    let line = "exec \"$0\" choose Which? --multi --ui inbox <options >result";
    let script = home.command("sh", &["-c", line, BINARY]).spawn().unwrap();
    assert_eq!(home.run(&["answer", &home.pending_id(), "q1=#1,#2,#3,#4,#5,#6"]).code, 0);
    let ended = Output::of(script);
    assert!(ended.code == 0 && ended.err.contains("Submitted by a script"), "{ended:?}");
    let printed = b" a \n{\"label\":\"x\"}\nOther\nb (recommended)\n\xff\x1b[1m\n a \n";
    assert_eq!(std::fs::read(home.path("result")).unwrap(), printed);

    for (input, named) in [(String::new(), "nothing to choose"), ("x\n".repeat(10_001), "10000")] {
        let refused = home.feed(&["choose", "Which?"], &input);
        assert!(refused.code == 2 && refused.err.contains(named), "{refused:?}");
    }
}

#[test]
fn a_background_job_waits_for_the_inbox_and_leaves_no_decision() {
    let home = Home::new();
    let job = home.shell(r#"set -m; "$0" confirm Deploy? & wait $!; echo "code $?""#, SIZE);
    job.sees("Waiting for an answer in `querent inbox");
    let id = home.pending_id();
    let inbox = home.shell("exec \"$0\" inbox", SIZE);
    inbox.armed("y yes").send("y").sees("❯ Yes").send("\r");
    job.sees("code 0");
    assert!(!home.run(&["log"]).out.contains("Deploy"));
    assert!(!home.run(&["list", "--all"]).out.contains("Deploy"));
    home.shell(&format!("exec \"$0\" amend {id}"), SIZE).sees("has gone on");
}

#[test]
fn equal_runs_never_share_an_answer() {
    let home = Home::new().with("QUERENT_ASKER", "nightly");
    let confirm = ["confirm", "Deploy?", "--ui", "inbox"];
    let first = home.start(&confirm);
    let first_id = home.pending_id();
    let second = home.start(&confirm);
    eventually(|| "two questions".into(), || (home.pending().len() == 2).then_some(()));
    assert_eq!(home.run(&["answer", &first_id, "q1=maybe"]).code, 2);
    home.run(&["answer", &first_id, "q1=yes"]);
    home.run(&["answer", &home.pending_id(), "q1=no"]);
    let (first, second) = (Output::of(first), Output::of(second));
    assert_eq!((first.code, second.code, first.out + &second.out), (0, 1, String::new()));

    let late = home.run(&["input", "Tag?", "--default", "v1", "--ui", "inbox", "--timeout", "1"]);
    assert_eq!((late.code, late.out.as_str()), (4, ""));
}

#[test]
fn an_interrupted_script_leaves_nothing_in_the_inbox() {
    let home = Home::new();
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGKILL] {
        let script = home.start(&["confirm", "Deploy?", "--ui", "inbox"]);
        let id = home.pending_id();
        kill(script.id(), signal);
        assert_ne!(Output::of(script).code, 0);
        assert_eq!(home.run(&["status"]).out, "", "{signal}");
        assert_ne!(home.run(&["answer", &id, "q1=yes"]).code, 0, "{signal}");
        assert!(home.pending().is_empty(), "{signal}");
    }
}
