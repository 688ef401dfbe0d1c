//! Live interviews through commands.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;

use querent_answering::Answering;
use querent_core::{Edit, Via};
use querent_store::Store;
use querent_system::now;
use serde_json::{Value, json};

use crate::support::*;

pub fn storage() -> Value {
    json!({"id": "db", "section": "Storage", "question": "Which database?", "options": [
        {"label": "SQLite", "recommended": true, "reason": "No server to run"}, "Postgres"]})
}

pub fn backups() -> Value {
    json!({"id": "backup", "section": "Storage", "question": "How often is it backed up?",
        "dependsOn": ["db"], "options": ["Hourly", "Daily"]})
}

pub fn call(home: &Home, request: Value) -> Output {
    home.feed(&["ask", "-", "--json"], &request.to_string())
}

pub fn start(home: &Home, questions: Value) -> String {
    let started =
        call(home, json!({"title": "Storage layer", "wait": false, "questions": questions}));
    assert_eq!((started.code, &started.json()["status"]), (0, &json!("pending")));
    started.json()["id"].as_str().unwrap().to_owned()
}

pub fn statuses(home: &Home, id: &str) -> Vec<String> {
    let shown = home.run(&["show", id, "--json"]).json();
    let answers = shown["answers"].as_array().unwrap().iter();
    answers.map(|it| format!("{} {}", it["id"], it["status"]).replace('"', "")).collect()
}

fn answer(home: &Home, id: &str, pair: &str) {
    let answered = home.run(&["answer", id, pair]);
    assert_eq!(answered.code, 0, "{answered:?}");
}

/// Takes a new interview as far as its plan.
fn plan(home: &Home, body: &str) -> Output {
    let id = start(home, json!([storage()]));
    answer(home, &id, "db=SQLite");
    call(home, json!({"interview": id, "converge": true}));
    answer(home, &id, "converge=yes");
    call(home, json!({"interview": id, "plan": body}))
}

#[test]
fn a_script_adds_questions_follows_events_and_finishes_with_a_plan() {
    let home = Home::new();
    let id = start(&home, json!([storage(), backups()]));
    let mut follower = home.start(&["events", &id]);
    let lines = BufReader::new(follower.stdout.take().unwrap()).lines();
    let mut events = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    assert_eq!(statuses(&home, &id), ["db unanswered", "backup waiting"]);
    assert_eq!(home.run(&["answer", &id, "backup=Daily"]).code, 2);

    answer(&home, &id, "db=SQLite");
    let first = events.next().unwrap();
    assert_eq!((&first["event"], &first["answer"]["via"]), (&json!("decided"), &json!("cli")));
    assert_eq!(first["answer"]["selected"][0]["label"], "SQLite");
    answer(&home, &id, "backup=Daily");
    answer(&home, &id, "db=Postgres");
    assert_eq!(statuses(&home, &id), ["db answered", "backup stale"]);
    let early = call(&home, json!({"interview": id, "converge": true}));
    assert!(early.code == 2 && early.err.contains("still open: backup"), "{early:?}");
    assert!(!early.err.contains("Example"));

    let added = call(
        &home,
        json!({"interview": id, "questions": ["Who is on call?"],
        "withdraw": [{"id": "backup", "reason": "The host does that"}]}),
    );
    assert_eq!(added.json()["asked"], json!(["q3"]));
    answer(&home, &id, "q3=Nobody");
    let plan = json!({"interview": id, "plan": "# Storage\n\nUse Postgres."});
    assert!(call(&home, plan.clone()).err.contains("has not confirmed"));
    assert_eq!(call(&home, json!({"interview": id, "converge": true})).code, 0);
    answer(&home, &id, "converge=yes");
    let confirmed = home.run(&["wait", &id, "--json"]);
    assert_eq!((confirmed.code, &confirmed.json()["converged"]), (4, &json!(true)));

    let finished = call(&home, plan.clone()).json();
    let path = finished["plan"].as_str().unwrap();
    assert!(path.contains("docs/plans/project-") && path.ends_with("-storage-layer.md"), "{path}");
    let saved = std::fs::read_to_string(path).unwrap();
    assert!(
        saved.starts_with("# Storage\n\nUse Postgres.\n\n## Interview transcript\n"),
        "{saved}"
    );
    for part in ["Choice: Postgres", "Status note: The host does that", "(via: cli)", "Nobody"] {
        assert!(saved.contains(part), "{part} is not in {saved}");
    }
    let rest: Vec<Value> = events.collect();
    let kinds: Vec<&str> = rest.iter().map(|it| it["event"].as_str().unwrap()).collect();
    let expected = "decided decided staled withdrawn added decided added decided planned";
    assert_eq!(kinds.join(" "), expected);
    assert_eq!(rest.last().unwrap()["result"]["plan"], path);
    assert_eq!(Output::of(follower).code, 0);
    assert!(call(&home, plan).err.contains("it has ended"));

    let later = home.run(&["events", &id, "--after", &rest[7]["number"].to_string()]);
    assert_eq!(later.json()["event"], "planned");
}

#[test]
fn a_plan_goes_where_plans_are_and_never_over_another() {
    let home = Home::new();
    std::fs::create_dir(home.path("plans")).unwrap();
    let paths = ["First", "Second"].map(|body| plan(&home, body).json()["plan"].clone());
    let paths = paths.each_ref().map(|path| path.as_str().unwrap());
    assert_eq!(paths[1], paths[0].replace(".md", "-2.md"));
    assert!(paths[0].contains("project/plans/") && !home.path("docs").exists());
    assert!(std::fs::read_to_string(paths[0]).unwrap().starts_with("First"));
}

#[test]
fn a_plan_follows_no_link_out_of_the_project() {
    let (home, outside) = (Home::new(), tempfile::tempdir().unwrap());
    symlink(outside.path(), home.path("docs")).unwrap();
    assert!(plan(&home, "One").json()["plan"].as_str().unwrap().contains("project/plans/"));
    std::fs::remove_dir_all(home.path("plans")).unwrap();
    symlink(outside.path(), home.path("plans")).unwrap();
    assert!(plan(&home, "Two").err.contains("lead out of it; the interview is still open"));
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
}

#[test]
fn another_askers_equal_call_takes_back_no_answer_that_was_sent() {
    let home = Home::new();
    let first = start(&home, json!([storage()]));
    answer(&home, &first, "db=SQLite");
    let second = start(&home, json!([storage()]));
    assert_eq!(statuses(&home, &first), ["db answered"]);
    assert_eq!(statuses(&home, &second), ["db unanswered"]);
}

#[test]
fn cycles_unknown_ids_and_rewording_are_refused_and_change_nothing() {
    let home = Home::new();
    let id = start(&home, json!([storage()]));
    answer(&home, &id, "db=SQLite");
    let asks = |id: &str, on: &str| json!({"id": id, "question": "Q?", "dependsOn": [on]});
    for (questions, words) in [
        (json!([asks("a", "b"), asks("b", "a")]), "circle"),
        (json!([asks("a", "nope")]), "nope"),
        (json!([{"id": "db", "question": "Which engine?"}]), "cannot be reworded"),
    ] {
        let refused = call(&home, json!({"interview": id, "questions": questions}));
        assert!(refused.code == 2 && refused.err.contains(words), "{refused:?}");
    }
    assert_eq!(statuses(&home, &id), ["db answered"]);
    assert_eq!(call(&home, json!({"interview": "nope", "questions": ["Q?"]})).code, 2);
}

#[test]
fn two_agents_on_one_interview_lose_no_edit_and_the_mirrors_follow() {
    let home = Home::new();
    let id = start(&home, json!([storage()]));
    std::thread::scope(|scope| {
        for agent in ["a", "b"] {
            let (home, id) = (&home, &id);
            scope.spawn(move || {
                for n in 0..6 {
                    let question = json!({"id": format!("{agent}{n}"), "question": "Why?"});
                    assert_eq!(
                        call(home, json!({"interview": id, "questions": [question]})).code,
                        0
                    );
                    answer(home, id, &format!("{agent}{n}=because {agent}{n}"));
                }
            });
        }
    });
    let details = home.run(&["show", &id, "--format", "grill"]).json();
    let path = std::path::Path::new(details["statePath"].as_str().unwrap());
    let mirror: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!((&mirror["schemaVersion"], &mirror["answeredCount"]), (&json!(4), &json!(12)));
    assert_eq!(mirror["questions"], details["state"]["questions"]);
}

#[test]
fn the_mirrors_follow_a_panel_that_stays_open() {
    let home = Home::new();
    let id = start(&home, json!([storage(), backups(), "Why?"]));
    let panel = home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
    panel.armed("2. Postgres").send("\r").sees("2. Daily").send("\r");
    home.finds(&format!("~/querent/mirrors/{id}.json"), "\"answeredCount\": 2");
    home.finds(&format!("~/querent/mirrors/{id}.html"), "2 of 3 answered");
}

#[test]
fn a_script_that_reuses_an_id_is_told_and_what_the_person_typed_stays() {
    let home = Home::new();
    let id = start(&home, json!([storage()]));
    let store = Store::open(&home.path("~/querent")).unwrap();
    let typed = [
        Edit::Type { question: "db".into(), text: "half a thought".into(), question_version: 0 },
        Edit::Clarify {
            question: "db".into(),
            option: 1,
            text: "if managed".into(),
            question_version: 0,
        },
    ];
    store
        .edit(&mut store.get(&id.as_str().into()).unwrap(), &typed, &Via::Browser.into(), now())
        .unwrap();
    let again = json!({"interview": id, "questions": [{"id": "db", "question": "Which engine?"}]});
    assert_eq!(
        call(&home, again).json()["repairs"],
        json!([r#"questions[0].id: "db" was in use, so this replaced "Which database?""#])
    );
    assert_eq!(home.run(&["show", &id, "--json"]).json()["answers"][0]["unconfirmed"], json!(null));
    let panel = home.shell(&format!("exec \"$0\" inbox {id}"), (100, 24));
    panel.armed("Which engine?").sees("not sent: half a thought").sees("not sent: if managed");
}

#[test]
fn a_script_marks_an_info_as_read_and_so_ends_a_wait() {
    let home = Home::new();
    let info =
        json!({"id": "fyi", "type": "info", "question": "It is backed up.", "dependsOn": ["db"]});
    let id = start(&home, json!([storage(), info]));
    let waiting = home.start(&["wait", &id]);
    assert!(home.run(&["answer", &id, "fyi=read"]).err.contains("waits for"));
    answer(&home, &id, "db=SQLite");
    let refused = home.run(&["answer", &id, "fyi=yes"]);
    assert!(refused.code == 2 && refused.err.contains("\"read\""), "{refused:?}");
    answer(&home, &id, "fyi=read");
    assert!(Output::of(waiting).out.contains("Which database?: SQLite"));
}

#[test]
fn events_keep_a_blocking_interviews_answers_back_until_it_is_submitted() {
    let home = Home::new();
    let id = home.leave_pending(&two_questions());
    let person = home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
    person.armed("Which colour?").send("\r").sees("Type your answer");
    assert_eq!(home.run(&["events", &id, "--no-follow"]).out, "");
    person.send("so\r").sees("Ready to send").send("\r");
    let ending = home.run(&["events", &id]);
    assert_eq!((ending.code, &ending.json()["result"]["answers"][1]["text"]), (0, &json!("so")));
}

#[test]
fn following_an_interview_ends_when_it_is_forgotten() {
    let home = Home::new();
    let id = start(&home, json!([storage(), backups()]));
    answer(&home, &id, "db=SQLite");
    let mut follower = home.start(&["events", &id]);
    let mut lines = BufReader::new(follower.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().contains("decided"));
    assert_eq!(home.run(&["forget", &id]).code, 0);
    assert_eq!(eventually(|| "its end".into(), || follower.try_wait().unwrap()).code(), Some(3));
}
