//! Live interviews and the `grill` prompt over MCP.

use serde_json::json;

use super::wire::Wire;
use super::{ASK, WAIT, id_in, patient};
use crate::live::{backups, storage};
use crate::support::eventually;

fn id_in_prompt(prompt: &str) -> String {
    prompt.split_once("\"interview\": \"").unwrap().1.split_once('"').unwrap().0.to_owned()
}

#[test]
fn claude_code_gets_the_prompt_through_a_tool_and_saves_the_plan_through_another() {
    let home = patient();
    let mut wire = Wire::open(&home, "claude-code", "600");
    assert_eq!(wire.request("prompts/list", json!({}))["prompts"], json!([]));
    let id = id_in_prompt(&wire.call(ASK, json!({"grill": "a todo app"})));
    wire.call(ASK, json!({"interview": id, "questions": [storage()]}));
    assert!(home.pending_id() == id && home.pending()[0]["title"] == "a todo app");

    let tools = wire.request("tools/list", json!({}))["tools"].take();
    let read_only = [0, 1, 2].map(|at| tools[at]["annotations"]["readOnlyHint"].clone());
    assert_eq!(
        (read_only, &tools[2]["name"]),
        ([true, true, false].map(Into::into), &json!("save_plan"))
    );
    home.run(&["answer", &id, "db=SQLite"]);
    wire.call(ASK, json!({"interview": id, "converge": true}));
    home.run(&["answer", &id, "converge=yes"]);
    let plan = json!({"interview": id, "plan": "# Todo"});
    assert!(wire.call(ASK, &plan).contains("save_plan") && home.pending_id() == id);
    assert!(wire.call("save_plan", &plan).contains("The plan is saved at"));
}

#[test]
fn the_grill_prompt_leads_to_a_plan_and_each_answer_comes_once() {
    let home = patient();
    let mut wire = Wire::open(&home, "opencode", "600");
    assert_eq!(wire.request("prompts/list", json!({}))["prompts"][0]["name"], "grill");
    let grill = json!({"name": "grill", "arguments": {"idea": "A storage layer"}});
    let prompt = |wire: &mut Wire| {
        let prompt = wire.request("prompts/get", grill.clone());
        prompt["messages"][0]["content"]["text"].as_str().unwrap().to_owned()
    };
    let text = prompt(&mut wire);
    assert!(text.contains("A storage layer") && home.pending().is_empty());
    let id = id_in_prompt(&text);
    let tools = wire.request("tools/list", json!({}));
    assert!(tools["tools"][0]["inputSchema"]["properties"]["plan"].is_object());

    let reply = wire.call(ASK, json!({"interview": id, "questions": [storage(), backups()]}));
    assert!(reply.contains("Asked: db, backup.") && reply.contains(WAIT), "{reply}");
    let waiting = wire.start(WAIT, json!({"id": id}));
    home.run(&["answer", &id, "db=SQLite"]);
    let updates = wire.text(waiting);
    assert!(
        updates.contains("Which database?: SQLite") && updates.contains("[open] backup"),
        "{updates}"
    );
    wire.request("ping", json!({}));
    let waiting = wire.start(WAIT, json!({"id": id}));
    wire.cancel(waiting);
    wire.request("ping", json!({}));
    wire.hang_up();

    home.run(&["answer", &id, "backup=Daily"]);
    let mut wire = Wire::open(&home, "opencode", "600");
    let updates = wire.call(WAIT, json!({"id": id}));
    assert!(updates.contains("Daily") && !updates.contains("SQLite"), "{updates}");
    assert!(wire.call(WAIT, json!({"id": id})).contains("Nothing is new."));
    assert!(prompt(&mut wire).contains("- db (Which database?): SQLite"));

    wire.call(ASK, json!({"interview": id, "questions": [], "converge": true}));
    home.run(&["answer", &id, "converge=yes"]);
    assert!(wire.call(WAIT, json!({"id": id})).contains("write the plan now"));
    let saved = wire.call(ASK, json!({"interview": id, "questions": [], "plan": "# Storage"}));
    assert!(saved.starts_with("The plan is saved at") && home.pending().is_empty(), "{saved}");
}

#[test]
fn two_agents_on_one_live_interview_each_hear_every_answer() {
    for other in ["two", "one"] {
        let home = patient();
        let (mut first, mut second) =
            (Wire::open(&home, "one", "600"), Wire::open(&home, other, "600"));
        let id =
            id_in(&first.call(ASK, json!({"wait": false, "questions": [storage()]})), "Pending");
        second.call(ASK, json!({"interview": id, "questions": [backups()]}));
        home.run(&["answer", &id, "db=Postgres", "backup=Hourly"]);
        for wire in [&mut second, &mut first] {
            let updates = wire.call(WAIT, json!({"id": id}));
            assert!(updates.contains("Postgres") && updates.contains("Hourly"), "{updates}");
        }
    }
}

#[test]
fn another_agents_question_is_replaced_only_on_purpose() {
    let home = patient();
    let (mut first, mut second) = (Wire::open(&home, "one", "0"), Wire::open(&home, "two", "0"));
    let id = id_in(&first.call(ASK, json!({"wait": false, "questions": [storage()]})), "Pending");
    let asks = |text: &str| json!({"interview": id, "questions": [{"id": "db", "question": text}]});
    let wording = || home.run(&["show", &id, "--json"]).json()["answers"][0]["question"].take();

    let error = second.call(ASK, asks("Which bucket?"));
    assert!(error.contains("another agent's question, \"Which database?\""), "{error}");
    assert_eq!(wording(), "Which database?");
    assert!(!first.call(ASK, asks("Which engine?")).contains("About your call"));
    assert_eq!(wording(), "Which engine?");

    let mut on_purpose = asks("Which bucket?");
    on_purpose["withdraw"] = json!([{"id": "db", "reason": "Files will do"}]);
    second.call(ASK, on_purpose);
    assert!(first.call(ASK, asks("Which engine?")).contains("another agent's"));
    assert_eq!(wording(), "Which bucket?");
}

#[test]
fn a_note_sent_while_the_plan_is_written_comes_with_the_reply_to_the_plan() {
    let home = patient();
    let mut wire = Wire::open(&home, "any", "0");
    let id = id_in(&wire.call(ASK, json!({"wait": false, "questions": [storage()]})), "Pending");
    home.run(&["answer", &id, "db=SQLite"]);
    wire.call(ASK, json!({"interview": id, "converge": true}));
    home.run(&["answer", &id, "converge=yes"]);
    assert!(wire.call(WAIT, json!({"id": id})).contains("write the plan now"));

    let person = home.shell(&format!("exec \"$0\" inbox {id}"), (100, 30));
    person.armed("Plan").send("\x0ekeep it small").sees("keep it small").send("\r");
    let is_sent = || home.run(&["events", &id, "--no-follow"]).out.contains("noted").then_some(());
    eventually(|| person.screen(), is_sent);
    let saved = wire.call(ASK, json!({"interview": id, "plan": "# Storage"}));
    assert!(saved.starts_with("The plan is saved at"), "{saved}");
    assert!(saved.ends_with("\"keep it small\"") && !saved.contains("SQLite"), "{saved}");
    assert!(wire.call(WAIT, "{}").contains("Nothing of yours is pending"));
}
