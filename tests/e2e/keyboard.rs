//! Who has the keyboard, and held keys, on each terminal surface. A key that had wrongly counted
//! would show in the answers that follow it.

use serde_json::{Value, json};

use crate::support::*;

/// Longer than the chat must be quiet before the panel takes the keyboard from an empty editor.
const LONG_PAUSE: u64 = 1700;

fn pick(question: &str) -> Value {
    json!({"question": question, "options": ["One", "Two", "Three"]})
}

#[test]
fn pis_editor_and_dialogs_keep_the_keyboard_however_long_the_person_pauses() {
    let home = Home::new().with("EDITOR", "sh edit.sh");
    home.write("edit.sh", "echo in the editor; read line; echo \"$line\" >\"$1\"");
    let pi = Pi::within(home);
    let terminal = pi.start(&["go"], (100, 30));
    let turn = pi.model.turn();
    terminal.send(CTRL_G).sees("in the editor");
    turn.ask(&[&colour()]);
    pi.home.pending_id();
    pause(LONG_PAUSE);
    terminal.send("add tests\n").sees("○ Which colour?").sees("Red · Green · Blue");
    terminal.sees("ctrl+r to answer");
    pause(LONG_PAUSE);
    terminal.send(&"\x1b[D".repeat(5)).send("2 \r").repeats("\r", 500, 3);
    let turn = pi.model.turn();
    let messages = turn.new_messages();
    assert!(messages[0].starts_with("Pending") && messages[1] == "add 2 tests", "{messages:?}");
    turn.finish();
    terminal.armed("❯ 2. Green").send("3\r");
    let turn = pi.model.turn();
    assert!(turn.new_messages()[0].ends_with("Which colour?: Blue"));

    terminal.until("the editor", |screen| !screen.contains("Something else"));
    terminal.send("/settings\r").sees("Auto-compact");
    turn.ask(&[&pick("Under a dialog?")]);
    terminal.sees("○ Under a dialog?");
    pause(LONG_PAUSE);
    terminal.escapes_from("Auto-compact").armed("❯ 1. One").send("2\r");
    assert_eq!(pi.model.turn().finish(), ["Under a dialog?: Two"]);
}

#[test]
fn in_pi_a_held_key_stays_with_its_call_and_chat_about_this_goes_to_the_chat() {
    let pi = Pi::new();
    let terminal = pi.asking(&[&colour(), &pick("Second?"), &pick("Third?")]);
    terminal.armed("❯ 2. Green").send("\r").repeats("\r", 500, 12);
    terminal.armed("❯ 1. One").send(ESC).sees("Press esc again").repeats(ESC, 500, 3);
    terminal.sees("Press esc again").send("5\r").sees("Write to the agent").sees("○ Third?");
    pause(LONG_PAUSE);
    terminal.send(ESC).sees("Press esc again to stop").repeats(ESC, 500, 3).send("why 2?\r");
    let messages = pi.model.turn().finish();
    assert_eq!(messages[..2], ["Which colour?: Green", "Second?: wants to talk about this first"]);
    assert!(messages[2].starts_with("Pending") && messages[3] == "why 2?", "{messages:?}");
    terminal.armed("❯ 1. One").send("3\r");
    assert!(pi.model.turn().finish()[0].ends_with("Third?: Three"));
}

#[test]
fn in_pi_a_command_is_no_answer_and_a_chat_before_the_submit_names_its_question() {
    let pi = Pi::new();
    let terminal = pi.asking(&[&json!({"questions": [pick("First?"), pick("Second?")]})]);
    terminal.armed("❯ 1. One").send("/quit\r").sees("Commands go in the chat").sees("1 of 2");
    terminal
        .send("\x15is it safe")
        .send(DOWN)
        .send("\r")
        .sees("Write to the agent")
        .sees("○ First?");
    terminal.send("explain\r");
    let messages = pi.model.turn().finish();
    let told = messages[0].lines().last().unwrap();
    assert!(
        told.starts_with("\"First?\": wants to talk") && told.contains("is it safe"),
        "{messages:?}"
    );
}

#[test]
fn a_held_key_neither_answers_the_panel_that_it_started_nor_the_next_question() {
    let home = Home::new();
    let mut terminal = home.ask(&json!([pick("A?"), pick("B?"), pick("C?")]), "");
    terminal.armed("1 of 3").repeats("\r", 0, 3).sees("A held or doubled enter counts once");
    terminal.send("2\r").repeats("\r", 500, 3).send(CTRL_S).repeats(CTRL_S, 250, 3);
    terminal.send("3\r").repeats("\r", 660, 3).sees("Ready to send").send("\r");
    assert_eq!((terminal.ends(), home.result().as_str()), (0, "A?: Two\nB?: skipped\nC?: Three"));
}

#[test]
fn a_held_enter_opens_one_row_of_the_inbox_and_answers_one_interview() {
    let home = Home::new();
    let ids = ["A?", "B?"].map(|question| home.leave_pending(&pick(question)));
    let inbox = home.shell("exec \"$0\"", (80, 24));
    inbox.armed("❯ A?").send("\r").armed("❯ 1. One").repeats("\r", 200, 3);
    inbox.send("2\r").sees("Sent: A?").armed("❯ 1. One").repeats("\r", 200, 3);
    inbox.send("3\r").sees("Sent: B?");
    assert_eq!(ids.map(|id| home.run(&["show", &id]).out), ["A?: Two\n", "B?: Three\n"]);
}

#[test]
fn a_held_enter_does_not_submit_the_review_of_plain_prompts() {
    let home = Home::new().with("TERM", "dumb");
    let mut terminal = home.ask(&json!([pick("A?"), pick("B?")]), "");
    terminal.sees("Type a number").send("1\n").sees("B?").send("1\n\n\n\n\n");
    terminal.sees("A held or doubled enter counts once").sees("Press Enter to submit").send("2\n");
    terminal.until("the question again", |screen| screen.trim_end().ends_with("commands.\n>"));
    terminal.send("3\n").sees("B?: Three").send("yes\n");
    assert_eq!((terminal.ends(), home.result().as_str()), (0, "A?: One\nB?: Three"));
}
