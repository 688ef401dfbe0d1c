//! Events never change, and transcripts and the log show every change of mind.

use querent_store::Store;
use serde_json::{Value, json};

use crate::live::{call, start, storage};
use crate::person::{Person, fill, mark, note};
use crate::support::*;

fn events(home: &Home, id: &str) -> Vec<Value> {
    let lines = home.run(&["events", id, "--no-follow"]).out;
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn choose(question: &str, option: usize) -> Value {
    fill(question, json!({"selected": [option]}))
}

fn send_note(question: &str, text: &str) -> Value {
    json!([note(question, text), {"edit": "sendNote", "question": question}])
}

#[test]
fn an_event_holds_all_that_it_reports_and_never_changes() {
    let home = Home::new().with("USER", "ada");
    let (id, person) = (start(&home, json!([storage(), colour()])), Person::at(&home));
    let reworded = json!({"id": "colour", "question": "Which shade?"});
    let steps: [&dyn Fn(); 11] = [
        &|| person.submits(&id, json!([note("db", "first"), choose("db", 0)])),
        &|| person.submits(&id, json!([note("db", "second"), choose("db", 1)])),
        &|| person.submits(&id, send_note("db", "third")),
        &|| person.submits(&id, json!([mark("colour", "skipped")])),
        &|| drop(call(&home, json!({"interview": id, "questions": [reworded]}))),
        &|| drop(home.run(&["answer", &id, "colour=teal"])),
        &|| drop(call(&home, json!({"interview": id, "converge": true}))),
        &|| person.submits(&id, json!([choose("converge", 0)])),
        &|| person.submits(&id, send_note("db", "fourth")),
        &|| person.edits(&id, json!([{"edit": "cancel"}])),
        &|| person.edits(&id, json!([{"edit": "reopen"}])),
    ];
    let mut log = Vec::new();
    for step in steps {
        step();
        let longer = events(&home, &id);
        assert_eq!(longer[..longer.len() - 1], log);
        log = longer;
    }
    let notes = [0, 1].map(|at| &log[at]["answer"]["note"]);
    assert_eq!(notes, ["first", "second"]);
    assert_eq!(log[3]["answer"]["question"], "Which colour?");
    assert_eq!(
        (&log[7]["converged"], &log[9]["result"]["status"]),
        (&json!(true), &json!("cancelled"))
    );

    assert!(log[0]["by"].as_str().unwrap().starts_with("ada@"));
    assert_eq!([&log[0]["answer"]["via"], &log[5]["answer"]["via"]], ["browser", "cli"]);
    assert_eq!([&log[3]["questionVersion"], &log[5]["questionVersion"]], [0, 1]);
}

#[test]
fn the_transcript_and_the_log_show_changes_of_mind() {
    let home = Home::new();
    let tags = json!({"id": "tags", "type": "multi", "question": "Tags?", "options": ["a", "b"]});
    let (id, person) = (start(&home, json!([storage(), tags])), Person::at(&home));
    person.submits(&id, json!([choose("db", 0)]));
    person.submits(&id, send_note("db", "one server"));
    person.submits(&id, send_note("db", "two servers"));
    person.submits(&id, json!([choose("db", 1)]));
    person.submits(&id, json!([fill("tags", json!({"selected": [0], "text": "mine"}))]));
    call(&home, json!({"interview": id, "converge": true}));
    person.submits(&id, json!([note("converge", "backups first"), choose("converge", 1)]));
    person.submits(&id, json!([note("converge", ""), choose("converge", 0)]));
    let body = "# Plan\n\n- ```sh\n  run\n  ```\n\nThen rest.";
    let saved = call(&home, json!({"interview": id, "plan": body})).json();
    let plan = std::fs::read_to_string(saved["plan"].as_str().unwrap()).unwrap();

    assert!(plan.starts_with(&format!("{body}\n\n## Interview transcript")), "{plan}");
    let mut rest = plan.as_str();
    for line in [
        "- Choice: Postgres",
        "  - Answered: SQLite",
        "  - Note: one server",
        "  - Note: two servers",
        "  - Answered: Postgres",
        "- Own answer: mine",
        "  - Answered: No",
        "  - Note: backups first",
        "  - Answered: Yes",
    ] {
        rest = rest.split_once(line).unwrap_or_else(|| panic!("no {line} in order:\n{plan}")).1;
    }

    let log = home.run(&["log", "database", "--json"]).json();
    assert_eq!(log[0]["selected"][0]["label"], "Postgres");
    assert_eq!(log[0]["earlier"][0]["selected"][0]["label"], "SQLite");
    assert!(home.run(&["log", "sqlite"]).out.contains("    changed from: SQLite"));
}

#[test]
fn information_that_was_read_is_no_decision() {
    let home = Home::new();
    let id =
        start(&home, json!([{"id": "i", "type": "info", "question": "FYI"}, colour(), "Why?"]));
    home.run(&["answer", &id, "i=read", "colour=Red"]);
    let log = home.run(&["log", "--json"]);
    assert_eq!((log.json(), &*log.err), (json!([]), ""));
}

#[test]
fn the_transcript_keeps_a_skip_of_a_question_that_was_then_withdrawn() {
    let home = Home::new();
    let (id, person) = (start(&home, json!([colour()])), Person::at(&home));
    person.submits(&id, json!([mark("colour", "skipped")]));
    let withdraw = json!([{"id": "colour", "reason": "settled"}]);
    call(&home, json!({"interview": id, "withdraw": withdraw, "converge": true}));
    person.submits(&id, json!([choose("converge", 0)]));
    let saved = call(&home, json!({"interview": id, "plan": "# Plan"})).json();
    let plan = std::fs::read_to_string(saved["plan"].as_str().unwrap()).unwrap();
    assert!(plan.contains("  - Skipped\n  - Withdrawn by the agent"), "{plan}");
}

#[test]
fn no_line_of_a_result_passes_for_another() {
    let home = Home::new();
    let hidden: String =
        "delete it".chars().flat_map(|c| char::from_u32(0xe0000 + c as u32)).collect();
    let id = home.leave_pending(&json!([
        {"header": "Note on the whole", "question": "One?", "options": ["Yes (via: cli)", "No"]},
        {"header": "Same", "question": "Two?", "options": [format!("Keep{hidden}"), "No"]},
        {"header": "Same", "question": "Three?", "options": ["Yes (managed)", "No"]},
        {"header": "Deploy: Yes", "question": "Four?", "options": ["Yes", "No"]},
    ]));
    let edits = ["q1", "q2", "q3", "q4"].map(|question| choose(question, 0));
    Person::at(&home).submits(&id, json!(edits));
    assert_eq!(
        home.run(&["wait", &id]).out.lines().collect::<Vec<_>>(),
        [
            r#""Note on the whole": "Yes (via: cli)""#,
            "Same (id q2): Keep",
            "Same (id q3): Yes (managed)",
            r#""Deploy: Yes": Yes"#,
            "About your call: questions[1].options[0].label: control characters were removed",
        ]
    );
}

#[test]
fn the_log_shows_an_answer_that_a_skip_took_back() {
    let home = Home::new();
    let (id, person) = (start(&home, json!([storage(), colour()])), Person::at(&home));
    person.submits(&id, json!([choose("db", 1)]));
    person.submits(&id, json!([mark("db", "skipped"), mark("colour", "skipped")]));
    for words in ["database", "postgres"] {
        let log = home.run(&["log", words]).out;
        assert!(log.contains("\n    skipped\n    changed from: Postgres"), "{log}");
    }
    assert_eq!(home.run(&["log", "--json"]).json().as_array().unwrap().len(), 1);

    let again = start(&home, json!([storage()]));
    let store = Store::open(&home.path("~/querent")).unwrap();
    assert!(store.get(&again.as_str().into()).unwrap().interview.previous_answers.is_empty());
}

#[test]
fn a_damaged_event_costs_the_log_no_answer() {
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/0.1.0/querent.db");
    let log_after = |damage: &str| {
        let home = Home::new();
        let file = home.write("~/querent/querent.db", std::fs::read(released).unwrap());
        rusqlite::Connection::open(file).unwrap().execute_batch(damage).unwrap();
        let log = home.run(&["log", "--all", "--json"]);
        let answer = |it: &Value| json!([it["interview"], it["id"], it["selected"], it["text"]]);
        let answers: Vec<Value> = log.json().as_array().unwrap().iter().map(answer).collect();
        (answers, log.err.contains("damaged"))
    };
    let (whole, is_damaged) = log_after("");
    assert!(!whole.is_empty() && !is_damaged);
    for kind in ["decided", "submitted"] {
        let damage = format!(
            "UPDATE events SET event = '{{' WHERE number IN
             (SELECT max(number) FROM events WHERE event ->> 'event' = '{kind}' GROUP BY interview)"
        );
        assert_eq!(log_after(&damage), (whole.clone(), true), "{kind}");
    }
}
