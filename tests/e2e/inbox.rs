//! `querent inbox`: the list, and the panel that opens from it.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;

use serde_json::{Value, json};

use crate::support::*;

fn open(home: &Home, size: (u16, u16)) -> Pty {
    home.shell("exec \"$0\"", size)
}

/// Starts an asker, and returns once its question is pending.
fn asker(home: &Home, question: &str) -> Child {
    home.write(question, json!([question]).to_string());
    let asker = home.start(&["ask", question]);
    let is_pending = || home.pending().iter().any(|it| it["title"] == question).then_some(());
    eventually(|| question.into(), is_pending);
    asker
}

fn call(question: &str) -> Value {
    let options = ["Red", "Green", "Blue"].map(|label| json!({"label": label, "description": ""}));
    json!({"questions": [{"question": question, "options": options}]})
}

#[test]
fn five_mixed_askers_each_get_their_own_answer_from_one_inbox() {
    // MCP clients pass a server few variables, so the store is in its usual place.
    let pi = Pi::within(Home::new().with("QUERENT_HOME", ""));
    let home = &pi.home;
    home.write(".git/HEAD", "ref: refs/heads/trunk\n");
    let inbox = open(home, (100, 30));
    inbox.sees("No questions are waiting");

    let _terminal = pi.asking(&[&call("For pi?")]);
    inbox.armed("For pi?").escapes_to("1 pending");
    home.write("request.json", call("For the shell?").to_string());
    let shell = home.start(&["ask", "request.json"]);
    let mut hook = home.start(&["hook", "claude"]);
    let input = json!({"hook_event_name": "PermissionRequest", "tool_name": "AskUserQuestion", "tool_input": call("For the hook?")});
    hook.stdin.take().unwrap().write_all(input.to_string().as_bytes()).unwrap();
    let clients = ["sdk", "python"].map(|client| {
        let mut agent = mcp_agent(home, client, &call(&format!("For {client}?")));
        let mut lines = BufReader::new(agent.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.any(|line| line.starts_with("Pending")));
        (agent, lines)
    });
    let list = inbox.sees("5 pending").screen();
    for agent in ["pi", "shell", "claude", "sdk", "python"] {
        assert!(list.contains(&format!("  {agent:6}  project  trunk ")), "{agent} in\n{list}");
    }

    for (filter, question, keys) in [
        ("python", "For python?", "1\r"),
        ("claude", "For the hook?", "2\r"),
        ("pi?", "For pi?", "3\r"),
        ("shell", "For the shell?", "mauve\r"),
    ] {
        inbox.armed("type to filter").send(filter).sees(&format!("❯ {question}")).send("\r");
        inbox.armed("1. Red").send(keys).sees(&format!("Sent: {question}"));
    }
    inbox.armed("1. Red").send("teal\r").sees("No questions are waiting");

    assert_eq!(pi.model.turn().finish(), ["For pi?: Blue"]);
    assert!(!inbox.written().contains("pi is not waiting"));
    assert_eq!(Output::of(shell).out, "For the shell?: wrote \"mauve\"\n");
    let answers =
        &Output::of(hook).json()["hookSpecificOutput"]["decision"]["updatedInput"]["answers"];
    assert_eq!(answers, &json!({"For the hook?": "Green"}));
    let results = clients.map(|(agent, lines)| (lines.last().unwrap(), Output::of(agent).code));
    assert_eq!(results, [("For sdk?: wrote \"teal\"".into(), 0), ("For python?: Red".into(), 0)]);
}

#[test]
fn an_arrival_takes_neither_the_panel_nor_the_cursor_and_leaving_cancels_nothing() {
    let home = Home::new();
    home.leave_pending(&json!(["Old?"]));
    home.leave_pending(&json!(["Less old?"]));
    let mut inbox = open(&home, (80, 24));
    inbox.armed("❯ Old?").sees("not waiting").send(DOWN).sees("❯ Less old?");
    let first = asker(&home, "First?");
    let second = asker(&home, "Second?");
    let list = inbox.sees("4 pending, 2 new").screen();
    assert!(list.find("Second?") < list.find("❯ Less old?"), "{list}");

    inbox.send("first\r").armed("Type your answer").send("half");
    let third = asker(&home, "Third?");
    inbox.sees("4 more, 2 new").send(" done\r").sees("Sent: First?");
    assert_eq!(Output::of(first).out, "First?: wrote \"half done\"\n");
    inbox.sees("4 pending").send(CTRL_C);
    assert_eq!((inbox.ends(), inbox.is_restored()), (0, true));
    assert_eq!([second, third].map(|asker| Output::of(asker).code), [5, 5]);
    assert_eq!(home.pending().len(), 4);
}

#[test]
fn escape_goes_back_with_the_draft_and_dismissing_takes_two_keys() {
    let home = Home::new();
    let inbox = open(&home, (40, 12));
    inbox.sees("No questions are waiting");
    home.write("request.json", colour().to_string());
    let asker = home.start(&["ask", "request.json"]);
    inbox.armed("1. Red").send("mauve").sees("mauve").escapes_from("enter answer").sees("mauve");
    inbox.escapes_to("❯ * Which colour?").send(CTRL_S).sees("Dismiss this?");
    inbox.escapes_to("enter open");
    let id = home.stored("mauve");
    inbox.send(CTRL_S).sees("enter dismiss").send("\r").sees("No questions are waiting");
    assert_eq!(Output::of(asker).code, 3);
    home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24)).sees("mauve");
}

#[test]
fn a_plain_inbox_keeps_its_numbers() {
    let home = Home::new().with("TERM", "dumb");
    let [one, ..] = ["One?", "Two?", "Three?"].map(|it| home.leave_pending(&json!([it])));
    let mut inbox = open(&home, (100, 40));
    inbox.sees("3. Three? (shell in project, just now, not waiting)").send("3\n");
    inbox.sees("/inbox goes back").send("drei\n").sees("Sent: Three?").sees("2 pending");
    inbox.send("3\n").sees("Number 3 is not pending").send("/dismiss 1\n");
    inbox.sees(&format!("querent inbox {one}")).sees("\nTwo? (shell").send("/inbox\n");
    inbox.sees("1 pending:\n  2. Two?").send("/quit\n");
    assert_eq!((inbox.ends(), inbox.written().contains('\x1b')), (0, false));
}

#[test]
fn a_live_interview_stays_listed_and_comes_back_with_its_next_question() {
    let home = Home::new();
    let inbox = open(&home, (80, 24));
    inbox.sees("No questions are waiting");
    let call = json!({"title": "Harbour", "wait": false, "questions": ["Which boat?"]});
    let id = home.leave_pending(&call);
    inbox.armed("Which boat?").send("a sloop\r").sees("Answered so far: Harbour").sees("❯ Harbour");
    home.leave_pending(&json!({"interview": id, "wait": false, "questions": ["Which port?"]}));
    inbox.armed("Which port?").send("Oslo\r").sees("❯ Harbour");
    assert!(home.run(&["show", &id]).out.contains("Oslo"));
}
