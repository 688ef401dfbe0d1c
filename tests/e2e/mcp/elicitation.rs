//! Questions in the host's own forms.

use querent_answering::Answering;
use querent_core::{Edit, Via};
use serde_json::{Value, json};

use super::wire::Wire;
use super::{ASK, RED, WAIT, answer, id_in, request};
use crate::support::*;

/// Opens as Codex does: with discovery, and when that is refused, with `initialize`.
fn codex(home: &Home) -> Wire {
    let (name, capabilities) = ("codex-mcp-client", json!({"elicitation": {"form": {}}}));
    let mut wire = Wire::connect(home.command(BINARY, &["mcp"]));
    let meta = json!({
        "io.modelcontextprotocol/clientInfo": {"name": name, "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": capabilities,
    });
    wire.send("server/discover", json!({"_meta": meta}));
    assert_eq!(wire.next()["error"]["code"], -32601);
    wire.initialize(name, capabilities);
    wire
}

impl Wire {
    #[track_caller]
    fn form(&self, text: &str) -> Value {
        let form = self.next();
        assert!(form["params"]["message"].as_str().is_some_and(|it| it.contains(text)), "{form}");
        form
    }

    fn reply(&mut self, form: &Value, result: Value) {
        self.write(json!({"jsonrpc": "2.0", "id": form["id"], "result": result}));
    }

    /// Accepts the next form, with the row that starts with `value` if there is one.
    #[track_caller]
    fn fills(&mut self, text: &str, value: &str) -> &mut Self {
        let form = self.form(text);
        let rows = form["params"]["requestedSchema"]["properties"]["answer"]["enum"].as_array();
        let mut rows = rows.into_iter().flatten().filter_map(Value::as_str);
        let value = rows.find(|row| row.starts_with(value)).unwrap_or(value);
        self.reply(&form, json!({"action": "accept", "content": {"answer": value}}));
        self
    }
}

#[test]
fn a_secret_goes_to_the_inbox_and_never_over_the_wire() {
    let (home, value) = (Home::new().with("QUERENT_LOG", "trace"), "zebraquartz");
    let inbox = home.shell("exec \"$0\" inbox", (80, 24));
    inbox.sees("No questions are waiting");
    let mut wire = codex(&home);
    let key = json!({"question": "Key?", "type": "secret", "name": "KEY", "into": ".env"});
    let call = wire.start(ASK, json!({"questions": [key]}));
    inbox.armed("Type or paste it").send(value).sees("11 characters").send("\r");
    let text = wire.text(call);
    assert!(text.starts_with("Key?: saved the secret KEY") && !text.contains(value), "{text}");
    let holders = home.command("grep", &["-rlaF", "-D", "skip", value, ".."]).output();
    assert_eq!(holders.unwrap().stdout, b"../project/.env\n");
}

#[test]
fn a_stray_enter_chooses_nothing_and_a_dangerous_answer_needs_its_phrase() {
    let home = Home::new();
    let mut wire = codex(&home);
    let call = wire.start(ASK, request());
    let first_row = "";
    wire.fills("Which colour?", first_row).fills("Which colour?", "Red");
    wire.fills("You chose: Red", "Back")
        .fills("Which colour?", "Blue")
        .fills("You chose: Blue", "Send it");
    assert_eq!(wire.text(call), "Which colour?: Blue");

    let call = wire.start(ASK, request());
    wire.fills("Which colour?", "teal, typed under Other");
    assert_eq!(wire.text(call), "Which colour?: wrote \"teal, typed under Other\"");

    let checks = json!({"question": "Checks?", "type": "multi", "options": ["Lint", "Types"]});
    let call = wire.start(ASK, json!({"questions": [checks]}));
    wire.fills("Checks?", "[ ] Lint").fills("Checks?", "smoke test");
    assert_eq!(wire.text(call), "Checks?: Lint, wrote \"smoke test\"");

    let wipe =
        json!({"question": "Wipe it?", "header": "Wipe", "type": "confirm", "dangerous": true});
    let call = wire.start(ASK, json!({"questions": [wipe]}));
    wire.fills("Wipe it?", "Yes")
        .fills("You chose: Yes", "Send it")
        .fills("to confirm", "ok")
        .fills("to confirm", "wipe");
    assert_eq!(wire.text(call), "Wipe: Yes");
}

#[test]
fn a_form_that_the_host_closes_leaves_the_question_open_and_does_not_come_again() {
    let home = Home::new();
    let mut wire = codex(&home);
    for result in [
        json!({"action": "cancel"}),
        json!({"action": "decline"}),
        json!({"action": "accept", "content": {}}),
    ] {
        let call = wire.start(ASK, request());
        let form = wire.form("Which colour?");
        wire.reply(&form, result);
        let id = id_in(&wire.text(call), "Unavailable");
        let call = wire.start(WAIT, json!({"id": id}));
        answer(&home, &id);
        let next = wire.next();
        assert!(next["id"] == call && next["result"]["content"][0]["text"] == RED, "{next}");
    }
}

#[test]
fn a_note_that_is_typed_elsewhere_is_shown_before_it_is_sent() {
    let home = Home::new();
    let mut wire = codex(&home);
    let call = wire.start(ASK, request());
    let form = wire.form("Which colour?");
    let (store, id) = (super::store(&home), home.pending_id());
    let note = Edit::Note { question: Some("colour".into()), text: "not the".into() };
    store
        .edit(&mut store.get(&id.as_str().into()).unwrap(), &[note], &Via::Browser.into(), 0)
        .unwrap();
    wire.reply(&form, json!({"action": "accept", "content": {"answer": "Blue"}}));
    wire.fills("You chose", "Send it").fills("not the", "Blue").fills("You chose", "Send it");
    assert_eq!(wire.text(call), "Which colour?: Blue (note: \"not the\")");
}

#[test]
fn an_answer_given_elsewhere_closes_the_form() {
    let home = Home::new();
    let mut wire = codex(&home);
    let call = wire.start(ASK, request());
    let form = wire.form("Which colour?");
    answer(&home, &home.pending_id());
    let cancel = wire.next();
    assert!(
        cancel["method"] == "notifications/cancelled"
            && cancel["params"]["requestId"] == form["id"]
    );
    assert_eq!(wire.text(call), RED);
}

#[test]
fn no_form_is_sent_that_its_client_may_not_show_faithfully() {
    let home = Home::new();
    let previewed = json!({"question": "Which?", "options": [{"label": "A", "preview": "a"}, "B"]});
    let mut unknown = Wire::connect(home.command(BINARY, &["mcp"]));
    unknown.initialize("some-framework", json!({"elicitation": {}}));
    let mut claude = Wire::connect(home.command(BINARY, &["mcp"]));
    claude.initialize("claude-code", json!({"elicitation": {}}));
    let long = json!({"question": "Delete?", "options": ["The bucket in Ireland, but not its backups", "No"]});
    let numbers = json!({"question": "Replicas?", "options": ["1", "3"]});
    let secret = json!({"question": "Key?", "isSecret": true});
    let calls = [
        (codex(&home), previewed),
        (codex(&home), secret),
        (codex(&home), numbers),
        (claude, long),
        (unknown, colour()),
    ];
    for (mut wire, question) in calls {
        wire.start(ASK, json!({"questions": [question]}));
        id_in(wire.next()["result"]["content"][0]["text"].as_str().unwrap(), "Unavailable");
    }
}
