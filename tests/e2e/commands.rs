//! The commands and the table of endings, as a script meets them.

use nix::sys::signal::SIGKILL;
use serde_json::json;

use crate::support::*;

#[test]
fn check_prints_the_call_as_understood() {
    let checked = Home::new().feed(
        &["check", "-"],
        r#"{"questions": "[{\"question\": \"A?\", \"options\": [\"x\"]}]"}"#,
    );
    let question = json!({"id": "q1", "type": "single", "question": "A?", "options": [{"label": "x", "value": "x"}]});
    assert_eq!(checked.json()["request"], json!({"wait": true, "questions": [question]}));
    assert_eq!(checked.json()["repairs"].as_array().unwrap().len(), 1);
}

#[test]
fn bad_input_exits_2_and_names_its_cause_on_standard_error() {
    let home = Home::new();
    let cases: [(&[&str], &str, &str); 6] = [
        (&["ask", "-"], r#"{"questions": [{"options": ["a"]}]}"#, "questions[0].question"),
        (&["ask", "-"], r#"{"questions": ["A?", "B"#, "cut off"),
        (&["ask", "missing.json"], "", "missing.json"),
        (&["check", "/dev/zero"], "", "2 MiB"),
        (&["wait", "nosuch"], "", "no interview with the id \"nosuch\""),
        (&["ask", "-", "--ui", "telepathy"], "", "telepathy"),
    ];
    for (args, input, cause) in cases {
        let refused = home.feed(args, input);
        assert!(
            refused.code == 2 && refused.out.is_empty() && refused.err.contains(cause),
            "{refused:?}"
        );
    }
    assert!(home.pending().is_empty());
}

#[test]
fn with_nobody_there_the_call_is_unavailable_and_the_interview_stays() {
    let home = Home::new();
    let asked = home.feed(&["ask", "-", "--json"], &colour().to_string());
    let id = home.pending_id();
    assert_eq!((asked.code, &asked.json()["status"]), (5, &json!("unavailable")));
    assert_eq!(asked.json()["hint"], format!("querent inbox {id}"));
    assert_eq!(asked.json()["answers"][0]["status"], "unanswered");
}

#[test]
fn a_pending_interview_is_answered_by_script_and_collected_later() {
    let home = Home::new();
    home.write("shot.gif", IMAGE);
    let id = home.leave_pending(&json!([
        colour(),
        {"id": "files", "question": "Files?", "type": "multi", "options": ["a, b", "c", "d", "d"]},
        {"id": "n", "question": "N?", "type": "number", "when": {"id": "colour", "is": "Red"}},
        {"id": "ok", "question": "OK?", "type": "confirm"},
        {"id": "shot", "question": "Shot?", "type": "image"},
    ]));
    let early = home.run(&["wait", &id, "--max-wait", "0.05"]);
    assert!(early.code == 4 && early.out.starts_with("Pending"), "{early:?}");

    let waiting = home.start(&["wait", &id, "--json"]);
    let answered = home.run(&[
        "answer",
        &id,
        "n=3",
        "colour=red",
        "files=a, b",
        "files=c,#4",
        "ok=no",
        "shot=shot.gif",
    ]);
    let lines: Vec<&str> = answered.out.lines().collect();
    let expected = [
        "Which colour?: Red (via: cli)",
        "Files?: \"a, b\", c, d (option 4) (via: cli)",
        "N?: 3 (via: cli)",
        "OK?: No (via: cli)",
    ];
    assert_eq!(lines[..4], expected);
    let collected = Output::of(waiting);
    assert_eq!(collected.code, 0);
    assert_eq!(
        collected.json()["answers"][2],
        json!({"id": "n", "question": "N?", "status": "answered", "via": "cli", "number": 3})
    );
    let copy = collected.json()["answers"][4]["attachments"][0].clone();
    assert_eq!(std::fs::read(copy.as_str().unwrap()).unwrap(), IMAGE);
    assert_eq!(home.run(&["show", &id, "--json"]).out, collected.out);

    let late = home.run(&["answer", &id, "colour=Blue"]);
    assert!(late.code == 1 && late.err.contains("already submitted"), "{late:?}");
}

#[test]
fn a_script_is_refused_dangerous_and_invalid_answers_all_at_once() {
    let home = Home::new();
    let id = home.leave_pending(&json!([
        {"question": "Drop?", "type": "confirm", "dangerous": true},
        {"question": "N?", "type": "number", "max": 5},
        {"question": "Which?", "options": ["a", "a"]},
        "Why?",
        {"question": "Any?", "type": "multi", "options": ["a"]},
    ]));
    let refused = home.run(&["answer", &id, "q1=yes", "q2=6", "q3=a", "q4=fine", "q5="]);
    assert_eq!(refused.code, 2);
    for cause in [
        "q1: A dangerous question needs a person",
        "q5: Nothing is entered",
        "q2: 6 is out of range",
        "q3: \"a\" names more than one",
    ] {
        assert!(refused.err.contains(cause), "{refused:?}");
    }
    assert!(!home.run(&["show", &id]).out.contains("fine"));
    assert!(home.run(&["answer", &id, "q9=x"]).err.contains("the ids are q1, q2, q3, q4"));
}

#[test]
fn a_time_out_never_returns_the_recommendation() {
    let asked = Home::new()
        .feed(&["ask", "-", "--ui", "inbox", "--timeout", "1", "--json"], &colour().to_string());
    let expected = json!([{"id": "colour", "question": "Which colour?", "status": "unanswered"}]);
    assert_eq!(
        (asked.code, &asked.json()["status"], &asked.json()["answers"]),
        (4, &json!("timed_out"), &expected)
    );
}

#[test]
fn a_dead_askers_interview_is_marked_and_its_answers_wait_for_it_alone() {
    let home = Home::new().with("QUERENT_ASKER", "build-7");
    home.write("request.json", colour().to_string());
    let mut asker = home.start(&["ask", "request.json", "--ui", "inbox"]);
    let id = home.pending_id();
    assert_eq!(home.pending()[0]["askerWaiting"], true);
    kill(asker.id(), SIGKILL);
    asker.wait().unwrap();
    assert_eq!(home.pending()[0]["askerWaiting"], false);
    assert!(home.run(&["list"]).out.contains("(not waiting)"));

    home.run(&["answer", &id, "colour=Blue"]);
    assert_eq!(home.run(&["ask", "request.json"]).out, "Which colour?: Blue (via: cli)\n");
    assert_eq!(home.run(&["ask", "request.json"]).code, 5, "delivered answers are not given twice");
}

#[test]
fn only_its_own_askers_wait_marks_a_result_as_read() {
    let home = Home::new().with("QUERENT_ASKER", "mcp-7");
    let id = home.leave_pending(&colour());
    home.run(&["answer", &id, "colour=Blue"]);
    let store = querent_store::Store::open(&home.path("~/querent")).unwrap();
    let is_read_after = |name: &str| {
        let waiter = home.command(BINARY, &["wait", &id]).env("QUERENT_ASKER", name).spawn();
        assert_eq!(Output::of(waiter.unwrap()).out, "Which colour?: Blue (via: cli)\n");
        store.get(&id.as_str().into()).unwrap().is_delivered()
    };
    // A name is only a name, whatever it starts with.
    assert_eq!(["mcp-8", "unnamed:8", "mcp-7"].map(is_read_after), [false, false, true]);
}

#[test]
fn a_store_that_cannot_be_used_is_named_and_not_replaced() {
    let home = Home::new();
    let damaged = home.write("~/querent/querent.db", "not a database, but somebody's file");
    let listed = home.run(&["list"]);
    assert!(listed.code == 1 && listed.err.contains("querent.db"), "{listed:?}");
    assert_eq!(home.feed(&["ask", "-", "--no-wait"], &colour().to_string()).code, 1);
    assert_eq!(std::fs::read_to_string(damaged).unwrap(), "not a database, but somebody's file");
}

#[test]
fn install_and_uninstall_touch_only_their_own_files() {
    let home = Home::new().with("PI_CODING_AGENT_DIR", "~/agent");
    let neighbour = home.write("~/agent/extensions/other.ts", "");
    for _ in 0..2 {
        assert_eq!(home.run(&["install", "pi"]).code, 0);
    }
    let entry =
        std::fs::read_to_string(home.path("~/agent/extensions/querent/querent.mjs")).unwrap();
    assert!(entry.contains(env!("CARGO_BIN_EXE_querent")));
    for _ in 0..2 {
        assert_eq!(home.run(&["uninstall", "pi"]).code, 0);
    }
    assert!(neighbour.exists() && !home.path("~/agent/extensions/querent").exists());

    let foreign = home.write("~/agent/extensions/querent/package.json", r#"{"name": "theirs"}"#);
    assert_eq!([home.run(&["install", "pi"]).code, home.run(&["uninstall", "pi"]).code], [1, 1]);
    assert_eq!(std::fs::read_to_string(foreign).unwrap(), r#"{"name": "theirs"}"#);
}
