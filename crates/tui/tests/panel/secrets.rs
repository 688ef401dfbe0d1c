//! Keys that are, or may be, a secret.

use querent_config::keys::Keymap;
use querent_tui::Arming;
use querent_tui::prompts::dialogs::{Dialog, Dialogs};
use serde_json::{Value, json};

use crate::*;

const VALUE: &str = "?zq/1 jk-Zq7";
const PASTED: &str = "\x1b[200~?zq/1 jk-Zq7\n\x1b[201~";

fn key() -> Value {
    json!({"id": "key", "type": "secret", "question": "Stripe key", "name": "KEY", "into": ".env"})
}

impl Person {
    #[track_caller]
    fn holds_no_secret(&mut self) -> &mut Self {
        let all = self.screen() + &format!("{:?}", self.handle.0);
        assert!(!all.contains("zq") && !all.contains("Zq7"), "{all}");
        self
    }

    fn is_told(&mut self, call: Value) -> &mut Self {
        let call = querent_core::read_within(call.to_string().as_bytes(), Some("id")).unwrap();
        self.frame();
        self.handle.0.apply_call(&call.request, None, self.now).unwrap();
        self
    }
}

#[test]
fn a_secret_is_typed_masked_under_its_destination_and_no_key_opens_another_field() {
    let mut person = ask(json!(["Why?", key()])).at(40, 12);
    person.send("so\r").sees("Goes into /p/.env as KEY").send("\r").sees("Nothing is entered");
    person.send("wrong").send(ESC).send("x\x7f");
    for opener in [CTRL_N, "\x07", "\x16"] {
        assert_eq!(person.send(opener).sees("takes no note").effect, None);
    }
    person
        .send(&VALUE[..4])
        .send(LEFT)
        .send("\t")
        .sees("saves it first")
        .send(&VALUE[4..])
        .sees("••••")
        .sees("12 characters")
        .holds_no_secret();
    person.send("\r").sees("Ready to send").send(PASTED).sees("was not pasted").holds_no_secret();
    assert_eq!(
        person.send("\r").result().lines().nth(1),
        Some("Stripe key: saved the secret KEY in \"/p/.env\"")
    );
    assert_eq!(WRITTEN.take(), [VALUE]);
}

#[test]
fn a_key_in_pem_form_is_whole_even_where_a_paste_comes_as_keys() {
    ask(json!([key()]))
        .send("-----BEGIN KEY-----\rabc\r-----END KEY-----")
        .sees("3 lines")
        .send("\r");
    assert_eq!(WRITTEN.take(), ["-----BEGIN KEY-----\nabc\n-----END KEY-----"]);
}

#[test]
fn a_secret_that_is_typed_over_the_expanded_context_is_whole() {
    let mut question = key();
    question["context"] = "It is under *Developers*.".into();
    ask(json!([question])).send(CTRL_P).send("/n?1").sees("4 characters").send("\r");
    assert_eq!(WRITTEN.take(), ["/n?1"]);
}

#[test]
fn keys_that_come_before_the_panel_is_armed_are_not_kept() {
    let mut person = ask_with(json!([key()]), Keymap::default(), Arming::opened(0));
    person.send(PASTED).send("\r").pause(5000).holds_no_secret().sees("came too early");
    person.send("\r").is_still_asked();
    assert_eq!(WRITTEN.take(), [""; 0]);
}

#[test]
fn the_rest_of_a_secret_never_reaches_what_the_agent_puts_in_its_place() {
    let as_text = json!({"questions": [{"id": "key", "question": "Say it aloud"}]});
    let mut moved = key();
    moved["into"] = "other.env".into();
    let withdrawal = json!({"withdraw": [{"id": "key", "reason": "no need"}]});
    for change in [as_text, json!({"questions": [moved]}), withdrawal] {
        for (before, after) in [(&VALUE[..4], &VALUE[4..]), ("", PASTED)] {
            let mut person = ask(json!({"wait": false, "questions": [key(), "Why?"]}));
            person.send(before).is_told(change.clone()).pause(60_000).frame();
            person.pause(2000).send(after).sees("thrown away").send("\r").holds_no_secret();
            assert_eq!(WRITTEN.take(), [""; 0]);
            assert!(person.handle.0.entries.iter().all(|it| it.response.decision.is_none()));
        }
    }
}

#[test]
fn a_field_closes_when_its_question_becomes_a_secret() {
    let mut person = ask(json!({"wait": false, "questions": [{"id": "key", "question": "Key?"}]}));
    person.send("wait").is_told(json!({"questions": [key()]})).send(VALUE).holds_no_secret();
}

#[test]
fn a_skip_or_a_cancel_says_that_the_secret_stays_saved() {
    let mut person = ask(json!([key(), "Why?"]));
    person.send(PASTED).send("\r").send(ESC).sees("A saved secret stays in its file");
    person
        .send(LEFT)
        .sees("Saved. Type or paste")
        .send(CTRL_S)
        .send(CTRL_S)
        .sees("KEY, saved in /p/.env, stays there");
}

#[test]
fn a_dialog_sends_the_person_elsewhere_and_takes_no_text() {
    let mut handle = ask(json!([key()])).handle;
    let mut dialogs = Dialogs::new(&handle.0);
    let Dialog::Pick { title, rows } = dialogs.next(&handle.0) else { panic!("a text box") };
    assert!(title.contains("querent inbox"), "{title}");
    assert_eq!(rows, ["Chat about this", "Skip"]);
    dialogs.reply(Some(VALUE.into()), &mut handle);
    assert!(!format!("{:?}{:?}", dialogs.next(&handle.0), handle.0).contains("zq"));
}
