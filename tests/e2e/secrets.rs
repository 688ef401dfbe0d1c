//! After a secret is given on each surface, or cut short, its bytes are nowhere but at its destination.

use std::io::Write;

use nix::sys::signal::SIGKILL;
use serde_json::{Value, json};

use crate::support::*;

/// Like no known credential, so that masking cannot hide a leak.
const START: &str = "zebraquartz";
const END: &str = "violetfjord";
const VALUE: &str = "zebraquartz #violetfjord";
const LINE: &str = "KEY='zebraquartz #violetfjord'\n";
const PROMPT: &str = "It does not show";

fn key() -> Value {
    json!({"id": "key", "type": "secret", "question": "Stripe key", "name": "KEY", "into": ".env"})
}

fn pasted(text: &str) -> String {
    format!("\x1b[200~{text}\x1b[201~")
}

/// With temporary files inside it, and all that can be logged.
fn home() -> Home {
    let home = Home::new();
    let temporary = home.write("~/tmp/keep", "").with_file_name("");
    home.with("TMPDIR", temporary).with("QUERENT_LOG", "trace")
}

/// The files under HOME that hold either half of the value.
fn holders(home: &Home) -> Vec<String> {
    let grep =
        home.command("grep", &["-rlaF", "-D", "skip", "-e", START, "-e", END, ".."]).output();
    String::from_utf8(grep.unwrap().stdout).unwrap().lines().map(String::from).collect()
}

#[track_caller]
fn never_showed(terminal: &Pty) {
    let written = terminal.written();
    assert!(!written.contains("zebra") && !written.contains("fjord"), "{written}");
}

#[track_caller]
fn is_only_in_dotenv(home: &Home, terminal: &Pty) {
    assert_eq!(holders(home), ["../project/.env"]);
    assert_eq!(home.finds(".env", "KEY"), LINE);
    never_showed(terminal);
}

#[test]
fn the_panel_saves_a_secret_and_a_kill_in_mid_entry_leaves_nothing() {
    let home = home();
    home.write("~/querent/config.toml", "snapshots.on_submit = \"always\"");
    let mut killed = home.ask(&json!([key()]), "");
    killed.armed("Goes into ~/project/.env as KEY").send(START).sees("11 characters");
    kill(killed.pid(), SIGKILL);
    killed.ends();
    assert_eq!(holders(&home), [""; 0]);

    let mut terminal = home.ask(&json!([key()]), "--json");
    terminal.armed("Type or paste it").send(&pasted(VALUE)).sees("24 characters").send("\r");
    assert_eq!(terminal.ends(), 0);
    let result: Value = serde_json::from_str(&home.result()).unwrap();
    assert_eq!(result["answers"][0]["secret"], json!({"name": "KEY", "file": home.path(".env")}));
    is_only_in_dotenv(&home, &terminal);

    let snapshot = home.run(&["export", result["id"].as_str().unwrap()]).out;
    home.finds(snapshot.trim(), "KEY, saved in");
    let reopened = home.feed(&["ask", snapshot.trim(), "--ui", "plain"], "\n/cancel\n");
    assert!(reopened.err.contains("Nothing is chosen"), "{reopened:?}");
}

#[test]
fn the_inbox_saves_a_secret_and_keeps_the_rest_of_one_from_the_next_question() {
    let home = home();
    let first = home.leave_pending(&json!([key()]));
    let inbox = home.shell(&format!("exec \"$0\" inbox {first}"), (80, 24));
    inbox.armed("Type or paste it").send(START).sees("11 characters");
    assert_eq!(home.run(&["forget", &first]).code, 0);
    inbox.sees("thrown away").send(END).send("\r").sees("Cancelled elsewhere");
    never_showed(&inbox);
    assert_eq!(holders(&home), [""; 0]);

    let second = home.leave_pending(&json!([key()]));
    let mut inbox = home.shell(&format!("exec \"$0\" inbox {second}"), (80, 24));
    inbox.armed("Type or paste it").send(VALUE).sees("24 characters").send("\r").sees("Sent");
    inbox.ends();
    is_only_in_dotenv(&home, &inbox);
}

#[test]
fn several_lines_that_are_pasted_without_marks_stay_one_secret() {
    let request = json!({"questions": [key(), "Why?"]});
    let (alone, pi) = (home(), Pi::within(home()));
    for (home, terminal) in [(&alone, alone.ask(&request, "")), (&pi.home, pi.asking(&[&request]))]
    {
        terminal.armed("Type or paste it").send(&format!("{VALUE}\r{VALUE}\r")).sees("2 lines");
        terminal.send("\r").sees("It has several lines");
        never_showed(&terminal);
        assert_eq!(holders(home), [""; 0]);
    }
}

#[test]
fn the_inboxes_list_does_not_show_a_secret_that_is_pasted_too_late() {
    let home = home();
    let id = home.leave_pending(&json!([key()]));
    let inbox = home.shell("exec \"$0\" inbox", (80, 24));
    inbox.armed("Type or paste it");
    assert_eq!(home.run(&["forget", &id]).code, 0);
    inbox.sees("No questions are waiting").send(&pasted(VALUE)).sees("your paste is thrown away");
    home.leave_pending(&json!(["Why?"]));
    inbox.armed("Type your answer").send("Because\r").sees("Its agent is not waiting");
    never_showed(&inbox);
}

#[test]
fn plain_prompts_echo_no_secret_and_say_that_it_stays_after_a_cancel() {
    let (home, request) = (home(), json!([key(), "Why?"]));
    let mut killed = home.ask(&request, "--ui plain");
    killed.sees(".env as KEY").sees(PROMPT).send(&format!("{START}\r{END}"));
    killed.until("the line break", |_| killed.look(|it| it.cursor_position().1 == 0));
    kill(killed.pid(), SIGKILL);
    killed.ends();
    never_showed(&killed);
    assert_eq!(holders(&home), [""; 0]);

    let mut terminal = home.ask(&request, "--ui plain");
    terminal.sees(PROMPT).send(&format!("{VALUE}\r")).sees("Type your answer");
    never_showed(&terminal);
    terminal.send(&format!("{VALUE}\r")).sees("so it was not taken");
    terminal.send("/cancel\r").sees("stays there").sees("> /cancel");
    terminal.ends();
    assert!(home.result().contains("Not an answer, but the person saved the secret KEY"));
    assert_eq!(holders(&home), ["../project/.env"]);
    assert_eq!(home.finds(".env", "KEY"), LINE);
}

#[test]
fn a_plain_inbox_keeps_a_late_secret_from_the_next_question() {
    let home = home().with("TERM", "dumb");
    let first = home.leave_pending(&json!([key()]));
    let inbox = home.shell("exec \"$0\" inbox", (120, 40));
    inbox.sees(PROMPT);
    let second = home.leave_pending(&json!(["Why?"]));
    assert_eq!(home.run(&["forget", &first]).code, 0);
    inbox.sees("thrown away").send(&format!("{VALUE}\r"));
    inbox.until("the prompt", |screen| screen.matches("Type your answer").count() == 2);
    inbox.send("Because\r").sees("Sent");
    assert!(home.run(&["show", &second]).out.contains("Because"));
    never_showed(&inbox);
    assert_eq!(holders(&home), [""; 0]);
}

#[test]
fn the_name_of_a_secrets_folder_reaches_plain_prompts_as_text() {
    let home = home();
    let target = home.write("red\u{9b}31m/.env", "");
    std::os::unix::fs::symlink(target, home.path(".env")).unwrap();
    let request = home.write("request.json", json!([key(), "Why?"]).to_string());
    let lines = format!("{VALUE}\nBecause\n/cancel\n");
    let printed = home.feed(&["ask", request.to_str().unwrap(), "--ui", "plain"], &lines).err;
    assert!(printed.contains("saved the secret KEY") && !printed.contains('\u{9b}'), "{printed}");
}

#[test]
fn in_pi_a_secret_reaches_neither_the_model_nor_the_chat_even_if_the_bridge_dies() {
    let pi = Pi::within(home());
    let terminal = pi.asking(&[&json!({"questions": [key()]})]);
    terminal.armed("Type or paste it").send(START).sees("11 characters");
    kill(terminal.bridge(), SIGKILL);
    terminal.sees("thrown away").send(&format!("{END}\r"));
    assert_eq!(holders(&pi.home), [""; 0]);

    terminal.armed("Type or paste it").send(&pasted(VALUE)).sees("24 characters").send("\r");
    let turn = pi.model.turn();
    let request = turn.request.to_string();
    assert!(!request.contains(START) && !request.contains(END));
    assert!(turn.finish()[0].starts_with("Stripe key: saved the secret KEY in"));
    pi.saves("Understood.");
    is_only_in_dotenv(&pi.home, &terminal);
}

#[test]
fn a_script_gives_a_secret_on_standard_input_and_every_format_says_only_where_it_is() {
    let home = home();
    let id =
        home.leave_pending(&json!([colour(), {"id": "key", "question": "Key?", "isSecret": true}]));
    let refused = home.run(&["answer", &id, &format!("key={VALUE}")]);
    assert!(refused.code == 2 && !refused.err.contains(START), "{refused:?}");

    let result =
        home.feed(&["answer", &id, "key=-", "colour=Red", "--json"], &format!("{VALUE}\n")).json();
    let file = result["answers"][1]["secret"]["file"].as_str().unwrap();
    assert_eq!((std::fs::read_to_string(file).unwrap().as_str(), holders(&home).len()), (VALUE, 1));
    for format in ["native", "interview", "ask-user-question", "ask-user", "questionnaire", "grill"]
    {
        let shown = home.run(&["show", &id, "--format", format]).out;
        assert!(shown.contains(file) && !shown.contains(START), "{format}: {shown}");
    }
    home.run(&["forget", &id]);
    assert_eq!(holders(&home), [""; 0]);

    let mut outside = key();
    outside["into"] = "../.env".into();
    let refused = home.feed(&["ask", "-", "--no-wait"], &json!([outside]).to_string());
    assert!(refused.code == 2 && refused.err.contains("out of the project"), "{refused:?}");
}

#[test]
fn a_key_in_an_ordinary_answer_reaches_its_asker_and_nothing_that_outlasts_the_call() {
    let (home, token) = (home(), ["sk_live", "_", START].concat());
    let question = json!({"question": "What shall I use?"});
    for request in [json!([question]), json!({"wait": false, "questions": [question]})] {
        let id = home.leave_pending(&request);
        let inbox = home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
        inbox.armed("Type your answer");
        assert_eq!(inbox.screen().contains("“take [masked]”"), request["wait"] == false);
        inbox.send(&pasted(&format!("take {token}"))).sees(START).send("\r");
        eventually(|| "the answer".into(), || home.run(&["log"]).out.contains(&id).then_some(()));
        assert!(home.run(&["show", &id]).out.contains(&token));
        home.finds(home.run(&["export", &id]).out.trim(), "take [masked]");
    }
    let log = home.run(&["log", "--all", "--json"]).out;
    assert_eq!((log.matches("take [masked]").count(), log.contains(START)), (2, false));
    assert_eq!(home.run(&["log", START]).out, "");
    assert!(holders(&home).iter().all(|file| file.contains("querent.db")), "{:?}", holders(&home));
}

#[test]
fn a_hook_passes_on_only_where_a_secret_is_and_keeps_none_from_the_hosts_dialog() {
    let home = home();
    let mut input = json!({
        "hook_event_name": "PermissionRequest", "tool_name": "AskUserQuestion", "session_id": "one",
        "tool_input": {"questions": [key()]},
    });
    let start = |input: &Value| {
        let mut hook = home.start(&["hook", "claude"]);
        hook.stdin.take().unwrap().write_all(input.to_string().as_bytes()).unwrap();
        (hook, home.pending_id())
    };
    let (hook, id) = start(&input);
    let inbox = home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
    inbox.armed("Type or paste it").send(VALUE).sees("24 characters").send("\r");
    let reply = Output::of(hook).out;
    assert!(reply.contains("(saved the secret KEY in") && !reply.contains(START), "{reply}");

    input["session_id"] = "two".into();
    let (hook, _) = start(&input);
    input["hook_event_name"] = "PostToolUse".into();
    input["tool_response"] = json!({"answers": {"Stripe key": VALUE}});
    home.feed(&["hook", "claude"], &input.to_string());
    assert_eq!(Output::of(hook).out, "");
    is_only_in_dotenv(&home, &inbox);
}

#[test]
fn a_secret_for_another_machine_is_written_there_and_never_waits_on_this_one() {
    let near = home();
    let far = Remote::at(home(), &near, "box", "QUERENT_LOG=trace exec \"$@\"");
    let id = far.id(&far.home.leave_pending(&json!([key()])));
    let mut terminal = near.shell(&format!("exec \"$0\" inbox {id}"), (100, 24));
    terminal.armed("into box:~/project/.env as KEY").send(&pasted(VALUE)).sees("24 characters");
    far.goes_down();
    terminal.sees("box is offline").send("\r").sees("That has to wait until box is online");
    assert_eq!(holders(&near), [""; 0]);
    far.comes_back();
    terminal.until("the link", |screen| !screen.contains("box is offline")).send("\r");
    assert_eq!(terminal.ends(), 0);
    assert_eq!(holders(&near), [""; 0]);
    is_only_in_dotenv(&far.home, &terminal);
}
