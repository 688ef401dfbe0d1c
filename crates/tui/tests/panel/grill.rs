//! The panel inside an agent: a design interview, the agent's own keys, and text meant for its chat.

use querent_config::keys::{Action, HostBinding, HostMeaning};
use serde_json::json;

use crate::*;

fn embedded(mut person: Person, arming: Arming) -> Person {
    person.panel = Panel::new(&person.handle.0, Keymap::default(), PanelMode::Embedded, arming, 0);
    person
}

fn grilled() -> Person {
    let options = ["Postgres", "Redis"];
    let mut person = ask(json!({"wait": false, "questions": [
        {"id": "Q1", "question": "How should we store the jobs?", "options": options},
        {"id": "Q2", "question": "How should we retry failures?", "options": options, "dependsOn": ["Q1"]},
        {"id": "Q3", "header": "Locks", "question": "How should we lock?", "options": options, "dependsOn": ["Q2"]},
    ]}));
    person.handle.0.live.as_mut().unwrap().idea = Some("a job queue".into());
    embedded(person, Arming::done())
}

#[test]
fn rows_have_ids_and_can_be_told_apart() {
    let mut person = grilled();
    person.sees("○ Q1 …store the job").sees("… Q2 …retry failure").sees("… Q3 Locks");
    person.sees("Q1  How should we store the jobs?").send("\t").sees("waits for “How should");
}

#[test]
fn a_stale_question_names_the_premise_that_changed_however_far_up() {
    let mut person = grilled().at(120, 24);
    person.send("\r\r\r\x1b12\r\x1b3");
    person.sees("Needs another look: “Q1 How should we store the jobs?” is now Redis.");
    person.send("\x1b2\r\x1b3\r\x1b22\r\x1b3");
    person.sees("Needs another look: “Q2 How should we retry failures?” is now Redis.");
}

#[test]
fn text_typed_after_a_chat_is_not_sent_by_its_enter() {
    let after_chat = || {
        let mut arming = Arming::done();
        arming.follows_chat = true;
        embedded(ask(json!({"question": "Which?", "options": ["a", "b"]})), arming)
    };
    let mut person = after_chat();
    person.send("2 more things\r").sees("Not sent").send(", sorry\r").is_still_asked();
    assert_eq!(person.send("\x12").effect, Some(Effect::MoveToChat("2 more things, sorry".into())));
    assert!(!person.handle.0.has_input());

    assert_eq!(after_chat().send("mine\r\r").result(), "Which?: wrote \"mine\"");
    assert_eq!(after_chat().send(DOWN).send("mine\r").result(), "Which?: wrote \"mine\"");
}

#[test]
fn a_hosts_bindings_hold_in_lists_and_fields_and_displace_no_action() {
    let bind = |meaning, key: &str, replaced: &str| HostBinding {
        meaning,
        keys: vec![key.parse().unwrap()],
        replaced: replaced.parse().ok(),
    };
    let keys = Keymap::default().with_host_bindings(&[
        bind(HostMeaning::Anywhere(Action::Down), "ctrl+n", "down"),
        bind(HostMeaning::InField(Action::Commit), "ctrl+s", "enter"),
        bind(HostMeaning::InField(Action::NewLine), "enter", "ctrl+j"),
        bind(HostMeaning::Editing, "alt+h", "left"),
    ]);
    let asked = || {
        ask_with(json!({"question": "Which?", "options": ["a", "b"]}), keys.clone(), Arming::done())
    };
    assert_eq!(asked().sees("alt+n note").send(CTRL_N).send("\r").result(), "Which?: b");
    let mut person = asked();
    person.send("x\rz\x1bhy").sees("ctrl+s answer").send(CTRL_S);
    assert_eq!(person.result(), "Which?: wrote \"x\\nyz\"");
}
