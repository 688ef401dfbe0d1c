//! `querent hook claude` and `querent hook opencode`

use std::io::Write;
use std::process::Child;

use nix::sys::signal::Signal;
use querent_answering::Answering;
use querent_core::{Draft, Edit, State, Via};
use querent_store::Store;
use querent_system::now;
use serde_json::{Value, json};

use crate::support::{Home, Output, eventually, kill};

struct Person {
    store: Store,
    home: Home,
}

impl Person {
    fn new() -> Self {
        let home = Home::new();
        let store = Store::open(&home.path("~/querent")).unwrap();
        Self { store, home }
    }

    fn hook(&self, input: &Value) -> (Child, String) {
        let mut hook = self.home.start(&["hook", "claude"]);
        hook.stdin.take().unwrap().write_all(format!("{input:#}").as_bytes()).unwrap();
        (hook, self.home.pending_id())
    }

    /// Sends edits as the form does.
    fn edit(&self, id: &str, edits: &[Edit]) {
        self.store
            .edit(&mut self.store.get(&id.into()).unwrap(), edits, &Via::Browser.into(), now())
            .unwrap();
    }
}

fn question(text: &str) -> Value {
    let options = json!([
        {"label": "SQLite (Recommended)", "description": "One file", "preview": "app.db"},
        {"label": "Postgres, managed", "description": "A server"},
    ]);
    json!({"question": text, "header": "Store", "options": options, "multiSelect": false})
}

fn call(questions: &[Value]) -> Value {
    let input = json!({"questions": questions});
    json!({"hook_event_name": "PermissionRequest", "tool_name": "AskUserQuestion", "tool_input": input})
}

fn answer(question: &str, draft: Draft) -> Edit {
    Edit::Answer { question: question.into(), draft, phrase: None }
}

#[track_caller]
fn assert_silent(output: Output) {
    assert_eq!((output.code, &*output.out, &*output.err), (0, "", ""));
}

#[test]
fn the_persons_choice_comes_back_in_claude_codes_own_words() {
    let person = Person::new();
    let mut input = call(&[question("Which store? ")]);
    input["cwd"] = json!(person.home.path("~/querent"));
    input["tool_input"]["metadata"] = json!({"source": "plan"});
    input["tool_input"]["answers"] = json!({"Which store? ": "Postgres, managed", "More?": "Yes"});
    let (hook, id) = person.hook(&input);
    let listed = &person.home.pending()[0];
    assert_eq!((&listed["host"], &listed["folder"]), (&json!("claude"), &input["cwd"]));

    let panel = person.home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
    panel.armed("Which store?").send("\r");
    let mut updated = input["tool_input"].clone();
    updated["answers"] = json!({"Which store? ": "SQLite (Recommended)"});
    updated["annotations"] = json!({"Which store? ": {"preview": "app.db"}});
    let output = json!({"hookEventName": "PermissionRequest", "decision": {"behavior": "allow", "updatedInput": updated}});
    assert_eq!(Output::of(hook).json(), json!({"hookSpecificOutput": output}));
    assert!(person.store.get(&id.as_str().into()).unwrap().is_delivered());
}

#[test]
fn every_kind_of_answer_has_its_string_and_its_notes() {
    let person = Person::new();
    let mut questions = ["Ticks", "Words", "Image", "Skip", "Chat"].map(question);
    questions[0]["multiSelect"] = json!(true);
    let (hook, id) = person.hook(&call(&questions));
    let image = Draft { attachments: vec!["/a.png".into()], ..Draft::default() };
    person.edit(
        &id,
        &[
            answer("q1", Draft { selected: vec![0, 1], ..Draft::saying("Redis") }),
            answer("q2", Draft::saying("flat\nfiles")),
            Edit::Note { question: Some("q2".into()), text: "for now".into() },
            Edit::Attach { question: "q3".into(), path: "/a.png".into() },
            answer("q3", image),
            Edit::Skip { question: "q4".into(), question_version: 0 },
            Edit::Discuss { question: "q5".into(), question_version: 0 },
            Edit::Note { question: None, text: "be quick".into() },
            Edit::Submit,
        ],
    );
    let updated = &Output::of(hook).json()["hookSpecificOutput"]["decision"]["updatedInput"];
    let answers = json!({
        "Ticks": "SQLite (Recommended), Postgres, managed, Redis",
        "Words": "flat\nfiles",
        "Image": "(an image; its path is in the notes)",
        "Skip": "(skipped: nothing was chosen; do not assume an answer)",
        "Chat": "(not decided: the user wants to talk about this first)",
    });
    let ticks = r#"Options chosen: ["SQLite (Recommended)","Postgres, managed"]"#;
    let annotations = json!({
        "Ticks": {"notes": format!("{ticks}\nOn all the questions: be quick")},
        "Words": {"notes": "for now"},
        "Image": {"notes": "Attached image: /a.png"},
    });
    assert_eq!((&updated["answers"], &updated["annotations"]), (&answers, &annotations));
}

#[test]
fn what_is_not_its_to_answer_is_left_alone() {
    let input = call(&[question("Which?")]);
    let broken = Home::new();
    broken.write("~/querent", "a file, where the store's folder should be");
    assert_silent(broken.feed(&["hook", "claude"], &input.to_string()));

    let person = Person::new();
    for other in [
        input.to_string().replace("AskUserQuestion", "Bash"),
        input.to_string().replace("PermissionRequest", "PreToolUse"),
        input.to_string().replace("PermissionRequest", "PostToolUse"),
        call(&[]).to_string(),
        call(&[question("Same"), question("Same")]).to_string(),
        "{\"tool_name\":".to_owned(),
        String::new(),
    ] {
        assert_silent(person.home.feed(&["hook", "claude"], &other));
    }
    assert!(person.home.pending().is_empty());
}

#[test]
fn only_a_persons_answers_allow_the_call() {
    let person = Person::new();
    let input = call(&[question("One"), question("Two")]);
    let chosen = answer("q1", Draft::choosing(vec![0]));
    for edits in [
        vec![chosen.clone(), Edit::Cancel],
        vec![Edit::Skip { question: "q1".into(), question_version: 0 }, Edit::Submit],
        vec![Edit::Submit],
    ] {
        let (hook, id) = person.hook(&input);
        person.edit(&id, &edits);
        assert_silent(Output::of(hook));
    }
    let (hook, id) = person.hook(&input);
    person.edit(&id, &[chosen]);
    assert_eq!(person.home.run(&["answer", &id, "q2=SQLite"]).code, 0);
    assert_silent(Output::of(hook));
}

#[test]
fn a_signal_takes_the_question_back_and_keeps_its_drafts() {
    let person = Person::new();
    for signal in [Signal::SIGTERM, Signal::SIGINT, Signal::SIGHUP] {
        let (hook, id) = person.hook(&call(&[question("Which?")]));
        person.edit(
            &id,
            &[Edit::Type { question: "q1".into(), text: "half a".into(), question_version: 0 }],
        );
        kill(hook.id(), signal);
        assert_silent(Output::of(hook));
        let left = person.store.get(&id.as_str().into()).unwrap().interview;
        assert_eq!(
            (left.state, &*left.entries[0].response.draft.text),
            (State::Cancelled, "half a")
        );
    }
}

#[test]
fn what_comes_back_holds_only_what_the_person_saw() {
    let person = Person::new();
    let hidden = "\u{e0070}\u{e0075}\u{e0073}\u{e0068}";
    let skipped = "(skipped: nothing was chosen; do not assume an answer)";
    let mut questions = [question(&format!("Push{hidden}?")), question("Tag?")];
    questions[0]["options"][0] = json!({"label": format!("Yes{hidden} (Recommended)"), "preview": format!("a\x1b[8m{hidden}")});
    questions[1]["options"][1]["label"] = json!(skipped);
    let (hook, id) = person.hook(&call(&questions));
    let choose = |question, option| answer(question, Draft::choosing(vec![option]));
    person.edit(&id, &[choose("q1", 0), choose("q2", 1), Edit::Submit]);
    let updated = &Output::of(hook).json()["hookSpecificOutput"]["decision"]["updatedInput"];
    assert_eq!(updated["questions"][0]["question"], "Push?");
    assert_eq!(
        updated["answers"],
        json!({"Push?": "Yes (Recommended)", "Tag?": format!("\"{skipped}\"")})
    );
    assert_eq!(updated["annotations"], json!({"Push?": {"preview": "a"}}));
}

#[test]
fn claude_codes_own_dialog_closes_the_interview_and_its_answers_are_logged() {
    let person = Person::new();
    let transcript = [
        json!({"type": "assistant", "message": {"content": [{"type": "text", "text": "Long ago."}]}}),
        json!({"type": "custom-title", "customTitle": "Tide tables"}),
        json!({"type": "user", "message": {"content": "go on"}}),
        json!({"type": "assistant", "message": {"content": [{"type": "text", "text": "Two fit."}]}}),
        json!({"type": "assistant", "message": {"content": [{"type": "tool_use"}]}}),
    ];
    let transcript =
        person.home.write("~/session.jsonl", transcript.map(|it| format!("{it}\n")).concat());
    let mut questions = ["Ticks", "Words"].map(question);
    questions[0]["multiSelect"] = json!(true);
    let mut input = call(&questions);
    (input["session_id"], input["transcript_path"]) = (json!("one"), json!(transcript));
    let (hook, id) = person.hook(&input);
    let typed = Edit::Type { question: "q2".into(), text: "half a".into(), question_version: 0 };
    person.edit(&id, &[typed, Edit::Note { question: Some("q2".into()), text: "unsent".into() }]);
    let panel = person.home.shell(&format!("exec \"$0\" inbox {id}"), (80, 24));
    panel.armed("Ticks").sees("Two fit.").sees("Tide tables");
    assert!(!panel.screen().contains("Long ago"));

    let ticks = r#"SQLite (Recommended), "Postgres, managed", "and, more""#;
    input["hook_event_name"] = json!("PostToolUse");
    input["tool_response"] = json!({"answers": {"Ticks": ticks, "Words": "flat, files"}});
    let mut other_session = input.clone();
    other_session["session_id"] = json!("two");
    assert_silent(person.home.feed(&["hook", "claude"], &other_session.to_string()));
    assert_eq!(person.home.pending_id(), id);
    assert_silent(person.home.feed(&["hook", "claude"], &input.to_string()));
    assert_silent(Output::of(hook));
    panel.sees("Answered in the agent's own dialog").sees("half a");
    assert_eq!(
        person.home.run(&["show", &id]).out,
        "Store (id q1): SQLite, \"Postgres, managed\", wrote \"and, more\"\nStore (id q2): wrote \"flat, files\"\n"
    );
    let log = person.home.run(&["log", "--json"]).json();
    assert!(log.as_array().unwrap().len() == 2 && log[0]["via"] == "host", "{log}");
}

#[test]
fn the_log_ends_with_what_the_agent_got_whichever_call_was_answered_where() {
    let person = Person::new();
    let input = |first: &str| {
        let mut input =
            call(&[json!({"question": "Go?", "options": [{"label": first}, {"label": "Stop"}]})]);
        input["session_id"] = json!("one");
        input
    };
    let reports = |first: &str, answer: &str| {
        let mut input = input(first);
        input["hook_event_name"] = json!("PostToolUse");
        input["tool_response"] = json!({"answers": {"Go?": answer}});
        assert_silent(person.home.feed(&["hook", "claude"], &input.to_string()));
        let log = person.home.run(&["log", "--json"]).json();
        log.as_array()
            .unwrap()
            .iter()
            .map(|it| it["selected"][0]["label"].clone())
            .collect::<Vec<_>>()
    };
    let (tests, _) = person.hook(&input("Test"));
    let mut wipe = person.home.start(&["hook", "claude"]);
    write!(wipe.stdin.take().unwrap(), "{}", input("Wipe")).unwrap();
    eventually(|| "both calls".into(), || (person.home.pending().len() == 2).then_some(()));
    assert_eq!(reports("Test", "Test"), ["Test"]);
    assert_silent(Output::of(tests));

    person.edit(&person.home.pending_id(), &[answer("q1", Draft::choosing(vec![0])), Edit::Submit]);
    assert!(Output::of(wipe).out.contains("Wipe"));
    assert_eq!(reports("Wipe", "Wipe"), ["Wipe", "Test"]);
    assert_eq!(reports("Wipe", "Stop"), ["Stop", "Wipe", "Test"]);
}

#[test]
fn a_dialog_that_goes_on_because_the_person_is_away_submits_nothing() {
    let person = Person::new();
    let mut input = call(&[question("Which?")]);
    input["session_id"] = json!("one");
    let (hook, id) = person.hook(&input);
    input["hook_event_name"] = json!("PostToolUse");
    input["tool_response"] =
        json!({"answers": {"Which?": "Postgres, managed"}, "afkTimeoutMs": 60_000});
    assert_silent(person.home.feed(&["hook", "claude"], &input.to_string()));
    assert_silent(Output::of(hook));
    assert_eq!(person.store.get(&id.as_str().into()).unwrap().interview.state, State::Cancelled);
}

#[test]
fn opencodes_dialog_and_the_inbox_each_close_the_other() {
    let person = Person::new();
    let ask = || {
        let mut hook = person.home.start(&["hook", "opencode"]);
        let input = json!({"questions": [question("Which?")], "session": "one"});
        writeln!(hook.stdin.as_mut().unwrap(), "{input}").unwrap();
        (hook, person.home.pending_id())
    };
    let (mut hook, id) = ask();
    let note = Edit::Note { question: Some("q1".into()), text: "for now".into() };
    person.edit(&id, &[note, answer("q1", Draft::choosing(vec![0])), Edit::Submit]);
    eventually(|| "the hook's end".into(), || hook.try_wait().unwrap());
    assert_eq!(Output::of(hook).json(), json!([["SQLite (Recommended)", "(notes: for now)"]]));

    let (mut hook, id) = ask();
    writeln!(hook.stdin.take().unwrap(), r#"[["Postgres, managed"]]"#).unwrap();
    assert_silent(Output::of(hook));
    assert!(person.home.run(&["show", &id]).out.contains("Postgres, managed"));

    let (hook, id) = ask();
    assert_silent(Output::of(hook));
    assert_eq!(person.store.get(&id.as_str().into()).unwrap().interview.state, State::Cancelled);
}
