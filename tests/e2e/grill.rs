//! `/grill` in real pi.

use nix::sys::signal::{SIGCONT, SIGKILL, SIGSTOP};
use serde_json::{Value, json};
use sha1::{Digest, Sha1};

use crate::live::{backups, storage};
use crate::support::*;

const GRILL: &str = "grill_ask";
const START: &str = "/grill a storage layer";
const TOGGLE: &str = "\x1b\x07";
const CTRL_N: &str = "\x0e";

fn has_grill_ask(turn: &Turn) -> bool {
    turn.request["tools"].as_array().unwrap().iter().any(|it| it["function"]["name"] == GRILL)
}

/// The model makes this call, reads what it returns and ends its turn.
#[track_caller]
fn publish(pi: &Pi, turn: Turn, call: Value) -> String {
    assert!(has_grill_ask(&turn));
    turn.call(GRILL, &[&call]);
    pi.model.turn().finish().join("\n")
}

/// The model's next turn, which must bring exactly this message.
#[track_caller]
fn hears(pi: &Pi, start: &str) -> Turn {
    let turn = pi.model.turn();
    let messages = turn.new_messages();
    assert!(messages.len() == 1 && messages[0].starts_with(start), "{messages:?}");
    turn
}

/// A recommended answer, a follow-up and a note.
fn first_half(pi: &Pi) -> Pty {
    let terminal = pi.start(&[], (100, 30));
    terminal.pi_has_started().send(START).send("\r");
    let turn = hears(pi, "Interview me about this idea until we can write its plan:\n\na storage");
    let reply = publish(pi, turn, json!({"questions": [storage()], "converge": false}));
    assert!(reply.contains("Asked: db.") && reply.contains("[open] db"), "{reply}");
    terminal.armed("❯ 1. SQLite").sees("db  Which database?").send("\r");
    let turn = hears(pi, "db: SQLite\n\nOpen questions: none.");
    terminal.sees("1 of 1 done ·");
    let naming = json!({"id": "name", "section": "Naming", "question": "What is it called?",
        "options": [{"value": "s", "label": "Store"}]});
    publish(pi, turn, json!({"questions": [backups(), naming]}));
    terminal.armed("❯ 1. Hourly").send(CTRL_N).send(CTRL_N).send("keep it small\r");
    hears(pi, "User note: \"keep it small\"\n\nOpen questions:\n- [open] backup").say("Noted.");
    terminal
}

/// A custom answer, convergence and the plan, after the skip has been heard.
fn second_half(pi: &Pi, terminal: &Pty) {
    terminal.armed("❯ 1. Store").send("Cellar\r");
    let turn = hears(pi, "name: Something else (type it) (reason: Cellar)");
    publish(pi, turn, json!({"converge": true}));
    terminal.armed("Write the plan?").send("1\r");
    let turn = hears(pi, "converge: Yes\n\nThe person confirmed");
    turn.call(GRILL, &[&json!({"plan": "# Cellar\n\nIt uses SQLite."})]);
    let last = pi.model.turn();
    assert!(!has_grill_ask(&last) && last.new_messages()[0].starts_with("The plan is saved"));
    last.finish();
    terminal.sees("ctrl+r to review").until("no widget", |screen| !screen.contains("grill: "));
    terminal.send(CTRL_R).armed("Go ahead with this plan?").send("/It uses\r").sees("match 1 of 1");
    terminal.send("Say why\t").sees("❯ 2. Request changes").send("\r");
    let told = pi.model.turn().finish().join("\n");
    assert!(told.starts_with("The person opened the plan that you saved"), "{told}");
    assert!(told.contains(".md, line 3: \"It uses SQLite.\"\n     Comment: \"Say why\""), "{told}");
    terminal.has_no_bridge();
    assert!(!terminal.screen().contains("in another terminal"), "{}", terminal.screen());

    let plans: Vec<_> = std::fs::read_dir(pi.home.path("docs/plans")).unwrap().collect();
    let [Ok(plan)] = &plans[..] else { panic!("{plans:?}") };
    let plan = std::fs::read_to_string(plan.path()).unwrap();
    let (body, transcript) = plan.split_once("## Interview transcript").unwrap();
    assert_eq!(body, "# Cellar\n\nIt uses SQLite.\n\n");
    let overview = "\n\n| Id | Question | Decision |\n|---|---|---|\n| db | Which database? | SQLite |\n\
        | name | What is it called? | “Cellar” |\n\n\
        Still open:\n\n- backup: How often is it backed up? (skipped)\n";
    assert!(transcript.starts_with(overview), "{transcript}");
    for part in [
        "### db: Which database?\n\n- Status: answered",
        "- Recommendation: SQLite: No server to run\n- Choice: SQLite",
        "### backup: How often is it backed up?\n\n- Status: skipped",
        "- Own answer: Cellar",
        "### Notes\n\n- keep it small",
    ] {
        assert!(transcript.contains(part), "{part} is not in {transcript}");
    }
}

#[test]
fn the_whole_take() {
    let pi = Pi::new();
    let terminal = first_half(&pi);
    terminal.armed("❯ 1. Hourly").send(CTRL_S);
    hears(&pi, "backup: skipped").finish();
    second_half(&pi, &terminal);

    let session =
        Output::of(pi.home.command("sh", &["-c", "cat ~/.pi/agent/sessions/*/*"]).spawn().unwrap());
    let entries: Vec<Value> =
        session.out.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let first =
        |kind: &str| &entries.iter().find(|it| it["customType"] == kind).unwrap()["details"];
    assert_eq!(first("grill-answers")["answers"][0]["label"], "SQLite");
    assert_eq!(first("grill-note")["state"]["notes"], json!(["keep it small"]));
    let result = entries.iter().find(|it| it["message"]["role"] == "toolResult").unwrap();
    assert_eq!(result["message"]["details"]["publishedQuestionIds"], json!(["db"]));
}

#[test]
fn a_note_that_reaches_the_bridge_together_with_the_plan_is_heard() {
    let pi = Pi::new();
    let terminal = pi.start(&[START], (100, 30));
    publish(&pi, pi.model.turn(), json!({"questions": [storage()]}));
    terminal.armed("❯ 1. SQLite").send("\r");
    publish(&pi, pi.model.turn(), json!({"converge": true}));
    terminal.armed("Write the plan?").send("1\r");
    let (turn, bridge, id) = (hears(&pi, "converge: Yes"), terminal.bridge(), pi.home.pending_id());
    let person = pi.home.shell(&format!("exec \"$0\" inbox {id}"), (100, 30));
    person.armed("Plan");

    kill(bridge, SIGSTOP);
    person.send(CTRL_N).send("keep it small\r").sees("Note sent.");
    turn.call(GRILL, &[&json!({"plan": "# Cellar"})]);
    // pi runs a call as soon as it has saved it, so it is then waiting in the bridge's pipe.
    pi.saves("# Cellar");
    kill(bridge, SIGCONT);
    let told = pi.model.turn().finish().join("\n");
    assert!(told.contains("The plan is saved") && told.contains("keep it small"), "{told}");
}

#[test]
fn the_same_with_pi_killed_halfway() {
    let pi = Pi::new();
    let mut terminal = first_half(&pi);
    let bridge = terminal.armed("❯ 1. Hourly").bridge();
    // Without the reply, the model would rightly read the note again after the restart.
    pi.saves("Noted.");
    kill(terminal.pid(), SIGKILL);
    terminal.ends();
    eventually(
        || "the bridge's end".into(),
        || processes().iter().all(|it| it.0 != bridge).then_some(()),
    );
    let person = pi.home.shell(&format!("exec \"$0\" inbox {}", pi.home.pending_id()), (100, 30));
    person.armed("❯ 1. Hourly").send(CTRL_S).sees("❯ 1. Store");
    drop(person);

    let terminal = pi.start(&["-c"], (100, 30));
    hears(&pi, "backup: skipped").finish();
    second_half(&pi, &terminal);
}

#[test]
fn the_panel_gives_way_and_comes_back_without_taking_keys() {
    let pi = Pi::new();
    let terminal = pi.start(&["hello"], (100, 30));
    let turn = pi.model.turn();
    assert!(!has_grill_ask(&turn));
    turn.finish();
    terminal.pi_is_idle().send(START).send("\r");
    publish(&pi, pi.model.turn(), json!({"questions": [storage()]}));
    let is_hidden =
        |screen: &str| !screen.contains("Postgres") && screen.contains("0 of 1 done · 1 open");
    for (hide, show) in [(ESC, TOGGLE), (CTRL_C, "/grill-panel\r")] {
        terminal.armed("❯ 1. SQLite").send(hide).until("the widget", is_hidden).send(show);
    }
    terminal.armed("❯ 1. SQLite").send("\r");
    let turn = hears(&pi, "db: SQLite");
    terminal.sees("1 of 1 done ·").send("a thought").sees("a thought");
    publish(&pi, turn, json!({"questions": [backups()]}));
    terminal.sees("Hourly · ").sees("ctrl+r to answer").send(CTRL_R);
    terminal.armed("❯ 1. Hourly").send("\r").repeats("\r", 500, 3);
    let turn = hears(&pi, "backup: Hourly");
    terminal.sees("2 of 2 done ·").sees("a thought");

    let last = json!({"id": "last", "question": "Done?", "options": ["Confirm", "Do not confirm"]});
    publish(&pi, turn, json!({"questions": [last], "converge": true}));
    terminal
        .sees("Confirm · Do not confirm")
        .send(CTRL_R)
        .armed("❯ 1. Confirm")
        .send("\r")
        .armed("Write the plan?")
        .send("2\r");
    eventually(
        || "the refusal".into(),
        || pi.model.turn().finish().join("").contains("does not want the plan").then_some(()),
    );
    terminal
        .armed("No plan yet")
        .escapes_from("No plan yet")
        .sees("grill: ")
        .send("\x15/grill-stop\r");
    terminal.until("no widget", |screen| !screen.contains("grill: ")).has_no_bridge();
    assert!(pi.model.is_left_alone() && pi.home.pending().is_empty());

    terminal.send(START).send("\r").sees("Resume").send("\r");
    let prompt = pi.model.turn().finish().join("\n");
    assert!(prompt.contains("- backup (How often is it backed up?): Hourly"), "{prompt}");
    terminal
        .pi_is_idle()
        .sees("grill: ")
        .send(START)
        .send("\r")
        .sees("Restart")
        .send(DOWN)
        .send("\r");
    assert!(!pi.model.turn().finish().join("\n").contains("Hourly"));
    assert_eq!(pi.home.pending()[0]["questions"], 0);
}

#[test]
fn what_follows_chat_about_this_goes_to_the_model_and_not_to_the_next_question() {
    let pi = Pi::new();
    let terminal = pi.start(&[START], (100, 30));
    let question =
        |id: &str| json!({"id": id, "question": format!("{id}?"), "options": ["A", "B"]});
    publish(&pi, pi.model.turn(), json!({"questions": [question("one"), question("two")]}));
    terminal.armed("❯ 1. A").send("4\rwhy not").sees("Write to the agent").sees("why not");
    hears(&pi, "one: wants to talk").finish();
    terminal.send(" both?\r");
    hears(&pi, "why not both?").finish();
    terminal.armed("❯ 1. A").send("2\r");
    hears(&pi, "two: B");
}

#[test]
fn pi_grills_state_is_imported_and_a_corrupt_one_is_left_alone() {
    let home = Home::new();
    let (temporary, folder) = (home.path("~/tmp"), home.path("").canonicalize().unwrap());
    let pi = Pi::within(home.with("TMPDIR", temporary));
    let sha1 =
        |text: &str| Sha1::digest(text).iter().map(|it| format!("{it:02x}")).collect::<String>();
    let place = |idea: &str| {
        format!("~/tmp/grill/project-{}/{}.json", &sha1(folder.to_str().unwrap())[..8], sha1(idea))
    };
    let question = |id: &str, status: &str, choice: Value| {
        json!({"id": id, "section": "1", "question": format!("{id}?"), "status": status, "userChoice": choice,
            "options": [{"value": "a", "label": "Apples"}, {"value": "b", "label": "Beans"}]})
    };
    let questions =
        [question("Q1", "answered", json!("Beans")), question("Q2", "current", Value::Null)];
    let state = json!({"schemaVersion": 4, "content": "a garden", "questions": questions, "notes": ["no lawn"]});
    pi.home.write(&place("a garden"), state.to_string());
    let corrupt = pi.home.write(&place("a shed"), "{\"schemaVersion\": 4, \"con");

    let terminal = pi.start(&[], (100, 30));
    terminal
        .pi_has_started()
        .send("/grill a shed\r")
        .sees("not valid JSON")
        .escapes_from("Start afresh")
        .has_no_bridge();
    assert_eq!(std::fs::read_to_string(corrupt).unwrap(), "{\"schemaVersion\": 4, \"con");
    terminal.send("/grill a garden\r").sees("Resume").send("\r");
    let prompt = pi.model.turn().finish().join("\n");
    assert!(prompt.contains("- Q1 (Q1?): Beans") && prompt.contains("\"no lawn\""), "{prompt}");
    terminal.armed("❯ 1. Apples").send("\r");
    hears(&pi, "Q2: Apples");
    let log = pi.home.run(&["log"]);
    assert!(log.out.contains("Beans") && log.err.is_empty(), "{log:?}");
}

#[test]
fn a_withdrawal_shows_in_the_transcript() {
    let pi = Pi::new();
    let terminal = pi.start(&[], (80, 24));
    terminal.pi_has_started().send(START).send("\r");
    pi.model.turn().call(GRILL, &[&json!({"questions": [storage()]})]);
    publish(&pi, pi.model.turn(), json!({"withdraw": [{"id": "db", "reason": "Settled"}]}));
    terminal.sees("– Withdrawn: Which database?");
}
