//! Nothing lost and nothing invented when the machine lets Querent down.

#[cfg(target_os = "linux")]
mod clock;
mod kills;
#[cfg(target_os = "linux")]
mod limits;

use std::fs;
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;

use nix::sys::signal::{SIGCONT, SIGKILL, SIGSTOP};
use rusqlite::Connection;
use serde_json::json;

use crate::support::*;

const STORE: &str = "~/querent/querent.db";

/// A store that is all in its one file, with an interview pending.
fn settled() -> (Home, String) {
    let home = Home::new();
    let id = home.leave_pending(&colour());
    Connection::open(home.path(STORE))
        .unwrap()
        .execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
        .unwrap();
    (home, id)
}

/// Commands that need the store fail and say `why`; the terminal asks all the same.
#[track_caller]
fn assert_copes(home: &Home, id: &str, why: &str) {
    // Read by another process: closing the file here would drop this one's locks on it.
    let digest =
        || Output::of(home.command("cksum", &["../querent/querent.db"]).spawn().unwrap()).out;
    let before = digest();
    home.write("other.json", json!(["Other?"]).to_string());
    let mut terminal = home.ask(&two_questions(), "");
    let commands: [&[&str]; 3] =
        [&["answer", id, "colour=Red"], &["ask", "other.json", "--no-wait"], &["doctor"]];
    for failure in commands.map(|args| home.start(args)).map(Output::of) {
        let said = format!("{}{}", failure.out, failure.err);
        assert!(failure.code == 1 && said.contains(why) && said.contains("store"), "{failure:?}");
    }
    terminal.armed("not being saved").send("\r").sees("2 of 2").send("calm\r");
    terminal.sees("Ready to send").send("\r");
    assert_eq!(terminal.ends(), 0);
    assert_eq!(home.result(), "Which colour?: Green\nWhy that one?: wrote \"calm\"");
    assert_eq!(digest(), before, "the store was changed");
}

fn overwrite(home: &Home, at: u64, bytes: &[u8]) {
    let file = fs::File::options().write(true).open(home.path(STORE)).unwrap();
    file.write_all_at(bytes, at).unwrap();
}

#[test]
fn a_read_only_store_is_still_read() {
    let (home, id) = settled();
    // Permissions do not hold for root. SQLite will not write a file whose header says this.
    overwrite(&home, 18, &[3]);
    assert_copes(&home, &id, "read-only");
    assert_eq!(home.pending_id(), id);
}

#[test]
fn a_store_damaged_inside_is_named_and_kept() {
    let (home, id) = settled();
    let length = fs::metadata(home.path(STORE)).unwrap().len();
    overwrite(&home, 8192, &vec![0xa5; length as usize - 8192]);
    assert_copes(&home, &id, "damaged");
}

fn damage(home: &Home, id: &str, question: &str) {
    let interview = "(SELECT number FROM interviews WHERE id = ?)";
    let update = format!("UPDATE entries SET question = {question} WHERE interview = {interview}");
    assert_eq!(Connection::open(home.path(STORE)).unwrap().execute(&update, [id]), Ok(1));
}

#[test]
fn a_damaged_interview_is_named_and_kept_and_hides_no_other() {
    let home = Home::new();
    let [broken, ..] = ["One?", "Two?", "Three?"].map(|it| home.leave_pending(&json!([it])));
    damage(&home, &broken, "'{'");
    let note = format!("Interview {broken} is damaged; `querent forget {broken}` deletes it.");
    let listed = home.run(&["list"]);
    assert!(listed.code == 0 && listed.err.contains(&note), "{listed:?}");
    assert_eq!((listed.out.lines().count(), home.pending().len()), (2, 2));
    assert!(home.run(&["doctor"]).out.contains(&note));
    home.shell("TERM=dumb exec \"$0\"", (80, 24)).sees("2. Three?").sees(&note);
    let inbox = home.shell("exec \"$0\"", (80, 24));
    inbox.armed("❯ Two?").send(DOWN).sees("❯ Three?").sees(&note);

    assert_ne!(home.leave_pending(&json!(["One?"])), broken);
    assert_eq!(home.run(&["forget", &broken]).out, "Forgot 1 interview.\n");
    inbox.until("no note", |screen| screen.contains("3 pending") && !screen.contains("damaged"));
}

#[test]
fn a_damaged_decision_is_named_and_spoils_neither_its_question_nor_the_log() {
    let home = Home::new();
    let [.., past] = ["one", "two", "three"].map(|words| {
        let id = home.leave_pending(&json!(["Why?"]));
        let mut person = home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
        person.armed("Why?").send(&format!("{words}\r"));
        person.ends();
        // The one to be damaged stays undelivered, so the repeated call meets it too.
        if words != "three" {
            assert_eq!(home.run(&["wait", &id]).code, 0);
        }
        id
    });
    damage(&home, &past, "CAST(x'ff' AS TEXT)");
    assert_eq!(home.leave_pending(&json!(["Why?"])), home.pending_id());
    let log = home.run(&["log", "--limit", "1"]);
    assert!(log.code == 0 && log.out.ends_with("\"two\"\n"), "{log:?}");
    assert_eq!(log.err.matches(&format!("`querent forget {past}`")).count(), 1, "{log:?}");
    assert!(log.err.contains("--limit shows more"), "{log:?}");
}

#[test]
fn a_lock_that_is_never_let_go_hangs_nothing() {
    let (home, id) = settled();
    let lock = Connection::open(home.path(STORE)).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_copes(&home, &id, "locked");
    assert_eq!(home.pending_id(), id);
    drop(lock);
    assert_eq!(home.run(&["answer", &id, "colour=Red"]).code, 0);
}

/// A limit on the size of files fails writes as a full disk does, and needs no privilege.
#[cfg(target_os = "linux")]
fn leave_room(home: &Home, panel: &Pty, bytes: &str) {
    let args = [&*format!("--pid={}", panel.pid()), &format!("--fsize={bytes}:")];
    assert_eq!(Output::of(home.command("prlimit", &args).spawn().unwrap()).code, 0);
}

#[test]
#[cfg(target_os = "linux")]
fn on_a_full_disk_a_draft_that_is_left_for_the_list_is_printed() {
    let home = Home::new();
    home.leave_pending(&json!(["Why?"]));
    let inbox = home.shell("trap '' XFSZ; exec \"$0\"", (100, 24));
    inbox.armed("Type your answer");
    leave_room(&home, &inbox, "0");
    inbox.send("no room").sees("Drafts are not being saved").send(CTRL_R);
    inbox.sees("Your draft is not saved").send(DOWN).send(CTRL_R).sees("─ Inbox");
    assert!(inbox.screen().lines().any(|it| it.starts_with("Not sent") && it.ends_with("no room")));
}

#[test]
#[cfg(target_os = "linux")]
fn on_a_full_disk_an_answer_is_not_shown_as_taken_until_there_is_room() {
    let home = Home::new();
    let id = home.leave_pending(&json!(["Why?"]));
    let mut panel = home.shell(&format!("trap '' XFSZ; exec \"$0\" inbox {id}"), (100, 24));
    panel.armed("Why?");
    leave_room(&home, &panel, "0");
    panel.send("no room\r").sees("not taken").sees("disk");
    assert_eq!(home.pending().len(), 1);
    leave_room(&home, &panel, "unlimited");
    home.stored("no room");
    panel.send("\r");
    assert_eq!(panel.ends(), 0);
    assert_eq!(home.run(&["wait", &id]).out, "Why?: wrote \"no room\"\n");
}

#[test]
fn stopped_processes_hold_nobody_up_and_catch_up_when_they_go_on() {
    let home = Home::new();
    home.write("request.json", json!(["Why?"]).to_string());
    let asker = home.start(&["ask", "request.json", "--ui", "inbox"]);
    let id = home.pending_id();
    let [mut asleep, mut awake] =
        [(); 2].map(|()| home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24)));
    asleep.armed("Why?");
    awake.armed("Why?");
    let stopped = [asker.id(), asleep.pid()];
    stopped.iter().for_each(|pid| kill(*pid, SIGSTOP));
    awake.send("awake\r");
    assert_eq!(awake.ends(), 0);
    asleep.send("too late\r");
    stopped.iter().for_each(|pid| kill(*pid, SIGCONT));
    assert_eq!(Output::of(asker).out, "Why?: wrote \"awake\"\n");
    asleep.ends();
    asleep.sees("Submitted in another terminal");
}

#[test]
fn a_reader_that_leaves_is_only_mentioned_if_it_misses_a_result() {
    let home = Home::new();
    let id = home.leave_pending(&colour());
    let unread = |args: &[&str]| {
        // Unlike a closed pipe, this stays shut while another test's child has a copy of it.
        let (output, _reader) = UnixStream::pair().unwrap();
        output.shutdown(Shutdown::Write).unwrap();
        Output::of(home.command(BINARY, args).stdout(OwnedFd::from(output)).spawn().unwrap())
    };
    let listed = unread(&["list"]);
    assert_eq!((listed.code, listed.err.as_str()), (1, ""));

    home.run(&["answer", &id, "colour=Blue"]);
    let missed = unread(&["wait", &id]);
    assert_eq!(missed.code, 1);
    assert!(missed.err.contains(&format!("`querent show {id}`")), "{missed:?}");
    assert!(home.run(&["show", &id]).out.contains("Blue"));
}

#[test]
fn a_closed_terminal_ends_the_panel_and_keeps_the_draft() {
    let home = Home::new();
    home.write("~/querent/config.toml", "debounce_ms = 10000");
    home.write("request.json", two_questions().to_string());
    // The terminal is an inner one, which closes when the process that holds it is killed.
    let terminal = "import pty, sys; pty.spawn(sys.argv[1:])";
    let command = home.command("python3", &["-c", terminal, BINARY, "ask", "request.json"]);
    let terminal = Pty::start(command, (80, 24));
    terminal.armed("Which colour?").send("half a thought").sees("half a thought");
    let (panel, ..) = processes().into_iter().find(|it| it.1 == terminal.pid()).unwrap();
    kill(terminal.pid(), SIGKILL);
    let has_ended = || processes().iter().all(|it| it.0 != panel).then_some(());
    eventually(|| "the panel to end".into(), has_ended);
    let pending = home.run(&["show", &home.stored("half a thought"), "--json"]).json();
    assert_eq!(
        json!([pending["status"], pending["answers"][0]["status"]]),
        json!(["pending", "unanswered"])
    );
}
