//! pi without its own screen: RPC, print and JSON modes.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};

use nix::sys::signal::{SIGCONT, SIGSTOP};
use serde_json::{Value, json};

use crate::support::*;

const AWAITED: &str = "awaited";

struct Client {
    pi: Child,
    dialogs: Receiver<Value>,
}

impl Client {
    fn asking(pi: &Pi, call: &Value) -> Self {
        let mut child = pi.command(&["--mode", "rpc"]).spawn().unwrap();
        let (sender, dialogs) = channel();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let events = lines.map(|line| serde_json::from_str::<Value>(&line).unwrap());
        let is_wanted = |it: &Value| it["type"] == "extension_ui_request" || it["id"] == AWAITED;
        let requests = events.filter(is_wanted);
        std::thread::spawn(move || requests.for_each(|request| drop(sender.send(request))));
        let mut client = Self { pi: child, dialogs };
        client.send(json!({"type": "prompt", "message": "go"}));
        pi.model.turn().ask(&[call]);
        client
    }

    fn send(&mut self, command: Value) {
        writeln!(self.pi.stdin.as_ref().unwrap(), "{command}").unwrap();
    }

    /// Runs a command to its end.
    fn run(&mut self, command: &str) -> &mut Self {
        self.send(json!({"type": command, "id": AWAITED}));
        eventually(|| command.into(), || self.dialogs.try_iter().find(|it| it["id"] == AWAITED));
        self
    }

    fn dialog(&self, titled: &str) -> Value {
        let dialog = eventually(|| titled.into(), || self.dialogs.try_recv().ok());
        assert!(dialog["title"].as_str().unwrap().contains(titled), "{dialog}");
        dialog
    }

    /// Picks the row that holds `reply`, or writes it.
    fn reply(&mut self, titled: &str, reply: &str) -> &mut Self {
        let dialog = self.dialog(titled);
        let value = dialog["options"].as_array().map_or(json!(reply), |rows| {
            rows.iter().find(|row| row.as_str().unwrap().contains(reply)).expect(reply).clone()
        });
        self.send(json!({"type": "extension_ui_response", "id": dialog["id"], "value": value}));
        self
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.pi.kill().and_then(|()| self.pi.wait());
    }
}

#[test]
fn rpc_mode_asks_through_pis_dialogs() {
    let pi = Pi::new();
    let call = json!({"questions": [
        colour(),
        {"question": "Toppings?", "type": "multi", "options": ["Ham", "Ham", "Egg"]},
        {"question": "N?", "type": "number", "max": 5},
        {"question": "Drop?", "type": "confirm", "dangerous": true},
    ]});
    let mut client = Client::asking(&pi, &call);
    client
        .reply("Which colour?", "Add a note")
        .reply("Note:", "bright")
        .reply("Note kept", "Green (recommended)");
    client
        .reply("Toppings?", "2. [ ] Ham")
        .reply("Toppings?", "Something else")
        .reply("Your answer", "kale");
    client.reply("N?", "Answer").reply("Your number", "6").reply("out of range", "5");
    client.reply("Dangerous", "Yes").reply("Type \"yes\"", "yes").reply("Review", "Submit");
    let expected = "Which colour?: Green (note: \"bright\")\nToppings?: Ham (option 2), wrote \"kale\"\nN?: 5\nDrop?: Yes";
    assert_eq!(pi.model.turn().finish(), [expected]);
}

#[test]
fn dialogs_have_no_field_for_a_secret_and_end_when_it_is_given_elsewhere() {
    let (pi, value) = (Pi::new(), "zebraquartz");
    let key = json!({"question": "Key?", "type": "secret", "name": "KEY", "into": ".env"});
    let client = Client::asking(&pi, &key);
    let dialog = client.dialog("querent inbox");
    assert!(
        dialog["method"] == "select" && !dialog["options"].to_string().contains("note"),
        "{dialog}"
    );
    assert_eq!(pi.home.feed(&["answer", &pi.home.pending_id(), "q1=-"], value).code, 0);
    let turn = pi.model.turn();
    assert!(!turn.request.to_string().contains(value));
    assert!(turn.finish()[0].contains("saved the secret KEY"));
    pi.saves("Understood.");
    let holders = pi.home.command("grep", &["-rlaF", "-D", "skip", value, ".."]).output();
    assert_eq!(holders.unwrap().stdout, b"../project/.env\n");
}

#[test]
fn dialogs_offer_model_help() {
    let pi = Pi::new();
    let mut client = Client::asking(&pi, &colour());
    client.reply("Which colour?", "Model help").reply("Which colour?", "Ask about 2. Green");
    client.reply("Ask about \"Green\"", "Is it calm?").dialog("Asking the model…");
    pi.model.turn().say("Very.");
    client.reply("The model says: Very.", "Model help").reply("Which colour?", "More options");
    client.dialog("Asking for more options…");
    pi.model.turn().say(r#"["Teal"]"#);
    client.reply("The model added 1 option", "Teal (generated)");
    assert!(pi.model.turn().finish()[0].starts_with("Which colour?: Teal"));
}

#[test]
fn a_dialog_that_is_dismissed_twice_cancels() {
    let pi = Pi::new();
    let mut client = Client::asking(&pi, &colour());
    for title in ["Which colour?", "Dismiss this again to cancel"] {
        let id = client.dialog(title)["id"].clone();
        client.send(json!({"type": "extension_ui_response", "id": id, "cancelled": true}));
    }
    assert!(pi.model.turn().finish()[0].starts_with("Cancelled"));
}

#[test]
fn text_that_comes_after_the_interview_has_ended_is_shown() {
    let pi = Pi::new();
    let mut client = Client::asking(&pi, &json!({"questions": ["Why?"]}));
    let id = client.reply("Why?", "Answer").dialog("Your answer")["id"].clone();
    pi.home.run(&["answer", &pi.home.pending_id(), "q1=because"]);
    pi.model.turn().finish();
    client.send(json!({"type": "extension_ui_response", "id": id, "value": "my essay"}));
    let shows_it = |it: &Value| it["message"].to_string().contains("not sent: my essay");
    eventually(|| "a notice".into(), || client.dialogs.try_iter().find(shows_it));
}

#[test]
fn an_answer_that_a_stalled_bridge_returns_after_an_abort_follows_as_a_message() {
    let pi = Pi::new();
    let mut client = Client::asking(&pi, &colour());
    let (dialog, parent) = (client.dialog("Which colour?"), client.pi.id());
    let is_bridge = |it: &(u32, u32, String)| it.1 == parent && it.2.ends_with(" bridge");
    let bridge = || processes().into_iter().find(is_bridge).map(|(pid, ..)| pid);
    let stalled = bridge().unwrap();
    kill(stalled, SIGSTOP);
    let red = &dialog["options"][0];
    client.send(json!({"type": "extension_ui_response", "id": dialog["id"], "value": red}));
    client.run("get_state").run("abort");
    kill(stalled, SIGCONT);
    eventually(|| "the bridge to end".into(), || bridge().is_none().then_some(()));
    client.send(json!({"type": "prompt", "message": "so?"}));
    assert!(pi.model.turn().finish().iter().any(|it| it.contains("Which colour?: Red")));
}

fn headless(pi: &Pi, mode: &[&str]) -> Child {
    let mut child = pi.command(mode).arg("go").spawn().unwrap();
    drop(child.stdin.take());
    pi.model.turn().ask(&[&colour()]);
    child
}

#[test]
fn print_and_json_modes_are_unavailable_at_once_when_nobody_is_there() {
    for mode in [&["-p"][..], &["--mode", "json"]] {
        let pi = Pi::new();
        let child = headless(&pi, mode);
        let said = &pi.model.turn().finish()[0];
        assert!(
            said.starts_with("Unavailable")
                && said.contains(&format!("querent inbox {}", pi.home.pending_id()))
        );
        assert_eq!(Output::of(child).code, 0);
    }
}

#[test]
fn print_mode_waits_while_an_inbox_is_open() {
    let pi = Pi::new();
    let inbox = pi.home.shell("exec \"$0\" inbox", (100, 24));
    inbox.sees("No questions are waiting");
    let child = headless(&pi, &["-p"]);
    inbox.armed("Which colour?").sees("  pi  ").send("\r");
    assert_eq!(pi.model.turn().finish(), ["Which colour?: Green"]);
    assert_eq!(Output::of(child).out, "Understood.\n");
}
