//! The panel in a terminal of its own.

use nix::sys::signal::{SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGTSTP};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_demo_is_answered_under_what_was_on_screen_and_leaves_only_its_result() {
    let home = Home::new().with("NO_COLOR", "1");
    let mut terminal = home.shell("echo earlier; exec \"$0\" demo", (80, 24));
    terminal.armed("Which database").sees("earlier").send(CTRL_A).sees("Ready to send").send("\r");
    assert_eq!(terminal.ends(), 0);
    let expected =
        "earlier\nStorage: SQLite\nPool: not asked\nAuth: Passkeys\nChecks: Lint, Unit tests";
    assert_eq!(terminal.screen().trim_end(), expected);
    assert_eq!(home.run(&["log", "--all", "--json"]).json(), json!([]));
    assert!(terminal.is_restored() && !terminal.written().contains("\x1b[36m"));
}

#[test]
fn an_enter_that_might_be_held_counts_without_another_key() {
    let home = Home::new();
    let question = json!({"question": "Which?", "options": ["a", "b"]});
    let mut terminal = home.ask(&json!([question, question]), "");
    terminal.armed("1 of 2").send("\r").armed("2 of 2").send("\r").armed("Ready").send("\r");
    assert_eq!(terminal.ends(), 0);
}

#[test]
fn the_request_may_come_through_standard_input() {
    let home = Home::new();
    home.write("request.json", colour().to_string());
    let mut terminal = home.shell("cat request.json | \"$0\" ask - --json >result", (80, 24));
    terminal.armed("❯ 2. Green").send("\r");
    assert_eq!(terminal.ends(), 0);
    let answer = &serde_json::from_str::<Value>(&home.result()).unwrap()["answers"][0];
    assert_eq!(answer["selected"], json!([{"index": 2, "value": "Green", "label": "Green"}]));
    assert_eq!(answer["via"], "terminal");
}

#[test]
fn what_was_being_typed_as_the_panel_opened_chooses_nothing_and_is_kept() {
    let home = Home::new();
    home.write("request.json", colour().to_string());
    let terminal = home.shell("sleep 0.3; exec \"$0\" ask request.json", (80, 24));
    terminal.send("add 2").sees("Waiting for you to stop typing").send(" tests\r");
    terminal.sees("kept here as a draft").sees("4. add 2 tests");
    home.stored("unconfirmed draft: wrote \"add 2 tests\"");
}

#[test]
fn the_terminal_is_restored_and_the_draft_saved_on_every_signal() {
    for signal in [SIGTERM, SIGHUP, SIGQUIT, SIGINT] {
        let home = Home::new();
        home.write("~/querent/config.toml", "debounce_ms = 10000");
        let mut terminal = home.ask(&two_questions(), "");
        terminal.armed("Which colour?").send("half a thought").sees("half a thought");
        let id = home.pending_id();
        assert!(!terminal.is_restored());
        kill(terminal.pid(), signal);
        let code = terminal.ends();
        assert!(terminal.is_restored(), "{signal}");
        assert_eq!(home.pending().len(), usize::from(signal != SIGINT), "{signal}");
        assert_eq!(code == 3, signal == SIGINT);
        home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24)).sees("half a thought");
    }
}

#[test]
fn a_suspended_panel_gives_the_terminal_back_and_takes_it_again() {
    let home = Home::new();
    let mut terminal = home.ask(&colour(), "");
    kill(terminal.armed("Which colour?").pid(), SIGTSTP);
    terminal.until("a restored terminal", |_| terminal.is_restored());
    terminal.until("the panel again", |screen| {
        kill(terminal.pid(), SIGCONT);
        screen.contains("Which colour?")
    });
    terminal.send("\r");
    assert_eq!((terminal.ends(), home.result().as_str()), (0, "Which colour?: Green"));
}

#[test]
fn a_killed_ask_is_taken_over_with_its_answers_as_unsent_drafts() {
    let home = Home::new();
    let mut first = home.ask(&two_questions(), "");
    first.armed("Which colour?").send("3\rit is calm");
    home.stored("it is calm");
    kill(first.pid(), SIGKILL);
    first.ends();

    let mut second = home.ask(&two_questions(), "");
    second.armed("❯ 3. Blue").send("\r").sees("it is calm").send("\r\r");
    assert_eq!(second.ends(), 0);
    assert_eq!(home.result(), "Which colour?: Blue\nWhy that one?: wrote \"it is calm\"");
}

#[test]
fn a_cancelled_interview_answers_nothing_and_reopens_with_its_drafts() {
    let home = Home::new();
    let mut terminal = home.ask(&two_questions(), "--json");
    terminal.armed("Which colour?").send("\rit is calm").send(CTRL_C);
    assert_eq!(terminal.ends(), 3);
    assert!(
        terminal.is_restored()
            && !home.result().contains("Green")
            && !home.result().contains("calm")
    );
    let id =
        serde_json::from_str::<Value>(&home.result()).unwrap()["id"].as_str().unwrap().to_owned();
    terminal.sees(&format!("querent inbox {id}"));

    let mut inbox = home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
    inbox.armed("it is calm").send("\r").sees("Ready to send").send("\r");
    assert_eq!(inbox.ends(), 0);
    assert_eq!(
        home.run(&["wait", &id]).out,
        "Which colour?: Green\nWhy that one?: wrote \"it is calm\"\n"
    );
}

#[test]
fn moving_about_holds_off_the_time_out_which_then_lists_what_was_entered() {
    let home = Home::new();
    let mut terminal = home.ask(&colour(), "--timeout 3");
    terminal.armed(" left");
    for _ in 0..16 {
        terminal.send("\x1b[A");
        pause(250);
    }
    terminal.send(DOWN).send("teal").sees("teal");
    assert_eq!(terminal.ends(), 4);
    assert!(
        home.result().ends_with(
            "do not assume an answer.\nWhich colour?: unconfirmed draft: wrote \"teal\""
        )
    );
}

#[test]
fn two_terminals_show_each_others_edits_and_the_first_submit_wins() {
    let home = Home::new();
    let mut asker = home.ask(&two_questions(), "");
    let mut other = home.shell(&format!("exec \"$0\" inbox {}", home.pending_id()), (80, 24));
    other.armed("Which colour?").send("\tbecause");
    asker.armed("* Why that one?").send("3\r").sees("❯ because");
    other.sees("✓ Which colour?").send(" so\r").sees("Ready to send");
    asker.sees("because so").send("\t").sees("Ready to send").send("\r");
    assert_eq!((asker.ends(), other.ends()), (0, 0));
    other.sees("Submitted in another terminal");
    assert_eq!(home.result(), "Which colour?: Blue\nWhy that one?: wrote \"because so\"");
}

#[test]
fn a_click_selects_wherever_the_panel_sits_and_never_sends() {
    let home = Home::new();
    home.write("request.json", colour().to_string());
    let terminal = home.shell("seq 30; exec \"$0\" ask request.json", (80, 24));
    terminal
        .armed("Which colour?")
        .click("Blue")
        .sees("❯ 3. Blue")
        .click("Blue")
        .click("Red")
        .sees("❯ 1. Red");
    assert_eq!(home.pending().len(), 1);
}

#[test]
fn the_cursor_sits_at_the_caret_and_a_resize_leaves_one_panel() {
    let home = Home::new();
    let terminal = home.ask(&json!(["Why?"]), "");
    terminal.armed("Why?").send("日本語\x1b[D");
    let caret =
        |at| terminal.look(|screen| screen.cursor_position() == at && !screen.hide_cursor());
    terminal.until("the caret", |_| caret((3, 7)));
    terminal.resize(120, 30).until("a wider bar", |screen| screen.contains(&"─".repeat(100)));
    assert_eq!(terminal.screen().matches("Why?").count(), 1);
}

#[test]
fn without_a_store_the_terminal_still_asks_and_says_so() {
    let home = Home::new();
    home.write("~/querent", "a file where the folder should be");
    let mut terminal = home.ask(&colour(), "");
    terminal.armed("Drafts are not being saved").send("\r");
    assert_eq!((terminal.ends(), home.result().as_str()), (0, "Which colour?: Green"));
}

#[test]
fn a_store_locked_for_a_while_loses_nothing() {
    let home = Home::new();
    let mut terminal = home.ask(&two_questions(), "");
    terminal.armed("Which colour?");
    let lock = rusqlite::Connection::open(home.path("~/querent/querent.db")).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    terminal.send("\r").sees("Drafts are not being saved").send("it is calm").sees("it is calm");
    drop(lock);
    home.stored("it is calm");
    terminal.until("no warning", |screen| !screen.contains("not being saved")).send("\r\r");
    assert_eq!(
        (terminal.ends(), home.result().as_str()),
        (0, "Which colour?: Green\nWhy that one?: wrote \"it is calm\"")
    );
}

#[test]
fn a_very_large_paste_comes_back_whole() {
    let home = Home::new();
    let mut terminal = home.ask(&json!(["Why?"]), "");
    let pasted = "a line of the log\n".repeat(30_000) + "the end";
    terminal.armed("Why?").send(&format!("\x1b[200~{pasted}\x1b[201~")).sees("the end").send("\r");
    assert_eq!(terminal.ends(), 0);
    assert!(home.result() == format!("Why?: wrote {}", json!(pasted)));
}
