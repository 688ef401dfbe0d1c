//! Reading a question inside pi at 80x24, with the person's own keys.

use serde_json::json;

use crate::support::*;

const QUESTION: &str = "The tides endpoint calls the upstream feed on every request, and the feed \
    allows only sixty calls a minute, so that it fails at the morning peak. Where should its \
    answers be cached?";

#[test]
fn every_label_shows_the_conversation_scrolls_and_pis_bindings_hold() {
    let pi = Pi::new();
    pi.home.write(
        "~/.pi/agent/keybindings.json",
        json!({"tui.select.down": ["down", "j"]}).to_string(),
    );
    let terminal = pi.start(&["go"], (80, 24));
    let labels = ["Redis", "In memory", "Postgres", "Nowhere"];
    let options =
        labels.map(|label| json!({"label": label, "description": "Much to say. ".repeat(12)}));
    let long =
        json!({"question": QUESTION, "context": "A finding.\n".repeat(20), "options": options});
    let said: String = (1..=40).map(|n| format!("Thought {n}.\n\n")).collect();
    let call = json!({"questions": [long, pick()]});
    pi.model.turn().call_after(Some(&said), "ask_human", &[&call]);

    terminal.armed("❯ 1. Redis").sees("2. In memory").sees("3. Postgres").sees("4. Nowhere");
    assert!(!terminal.screen().contains("Thought 3"), "{}", terminal.screen());
    terminal.send(&"\x1b[1;3A".repeat(4)).sees("Thought 3").send("\x1b[1;5H");
    terminal.until("the conversation's start", |screen| !screen.contains("Thought 3"));
    terminal.send("j").sees("❯ 2. In memory").send("\r").sees("❯ 1. One");
    terminal.send("2\r").sees("Ready to send").send("\r");
    pi.model.turn().finish();
    terminal.pi_is_idle().sees("✓ The tides endpoint").sees("… In memory");
}

fn pick() -> serde_json::Value {
    json!({"question": "How long?", "options": ["One", "Two"]})
}

#[test]
fn a_second_chat_message_that_lands_in_the_panel_is_no_answer() {
    let pi = Pi::new();
    let terminal = pi.asking(&[&json!({"questions": [colour(), pick()]})]);
    terminal.armed("❯ 2. Green").send("5\r").sees("Write to the agent").send("why green?\r");
    pi.model.turn().finish();
    terminal.armed("❯ 1. One").send("and why not red?\r").sees("Not sent: the question is back");
    terminal.send("\x12").sees("Write to the agent").sees("and why not red?").send("\r");
    assert_eq!(pi.model.turn().finish(), ["and why not red?"]);
    terminal.armed("❯ 3. Something else…");
}
