//! What a model's reply may do to a question, and what the asker then learns.

use querent_core::assist::{Message, Task};
use querent_core::{Draft, Edit, Interview, Policy, Report, RuleError, Via, read};
use serde_json::{Value, json};

const REVIEW: &str = r#"{"question": "Where should the data live?", "options": [
    {"value": "o2", "label": "PostgreSQL", "recommended": true}, {"value": "o1", "label": "SQLite", "description": "One file"}]}"#;

fn open(extra: Value) -> Interview {
    let mut call = json!({"id": "db", "question": "db?", "options": ["SQLite", "pg"], "recommended": "SQLite"});
    call.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    Interview::new(read(call.to_string().as_bytes()).unwrap(), Policy::default(), 0)
}

fn apply(interview: &mut Interview, edit: Edit) -> Result<(), String> {
    interview.apply(&edit, Via::Terminal, 0).map(drop).map_err(|why| why.to_string())
}

fn assist(interview: &mut Interview, task: Task, reply: &str) -> Result<(), String> {
    let edit = task.read_reply(&interview.entries[0], reply).map_err(|why| why.to_string())?;
    apply(interview, edit)
}

fn choose(interview: &mut Interview, option: usize) {
    let draft = Draft { selected: vec![option], ..interview.entries[0].response.draft.clone() };
    apply(interview, Edit::Answer { question: "db".into(), draft, phrase: None }).unwrap();
}

fn labels(interview: &Interview) -> Vec<&str> {
    interview.entries[0].question.options.iter().map(|it| it.label.as_str()).collect()
}

fn sent(mut interview: Interview) -> String {
    apply(&mut interview, Edit::Submit).unwrap();
    Report::new("id", &interview).to_text("")
}

#[test]
fn more_options_are_new_clean_and_never_recommended() {
    let mut interview = open(json!({}));
    let reply = "<think>[hm]</think>Sure!\n```json\n[\"sqlite\", {label: 'Duck\\u001b[2JDB (Recommended)', content: {source: 'a', lang: 'sql'}}, \"duckdb\", \"Other\",]\n```";
    assist(&mut interview, Task::More, reply).unwrap();
    assert_eq!(labels(&interview), ["SQLite", "pg", "DuckDB"]);
    assert_eq!(interview.entries[0].question.recommended(), [0]);
    assert_eq!(interview.entries[0].question.options[2].preview.as_deref(), Some("~~~sql\na\n~~~"));
    choose(&mut interview, 2);
    assert_eq!(sent(interview), "db?: DuckDB (not one of yours: a model generated it)");
}

#[test]
fn a_review_keeps_the_selection_as_a_draft_is_reported_and_can_be_undone() {
    let mut interview = open(json!({}));
    apply(&mut interview, Edit::Note { question: Some("db".into()), text: "cheap".into() })
        .unwrap();
    choose(&mut interview, 1);
    assist(&mut interview, Task::Review, REVIEW).unwrap();
    let entry = &interview.entries[0];
    assert_eq!((&entry.response.draft.selected[..], entry.answer()), (&[1][..], None));
    assert_eq!(entry.question.recommended(), [0]);
    choose(&mut interview, 1);
    assert_eq!(
        sent(interview.clone()),
        r#"db?: PostgreSQL (reworded from "pg") (note: "cheap") (the person had it reworded to "Where should the data live?")"#
    );
    assist(&mut interview, Task::More, r#"["Files"]"#).unwrap();
    apply(&mut interview, Edit::RevertRewording { question: "db".into() }).unwrap();
    assert_eq!(labels(&interview), ["SQLite", "pg", "Files"]);
    choose(&mut interview, 1);
    assert_eq!(sent(interview), r#"db?: pg (note: "cheap")"#);
}

#[test]
fn a_model_cannot_have_a_file_shown_that_the_asker_did_not_name() {
    let mut interview = open(json!({"context": "![now](now.png)"}));
    let option =
        |value, path| json!({"value": value, "label": path, "preview": format!("![]({path})")});
    let reply = |value, other| json!([option(value, "~/id.png"), option(other, "now.png")]);
    assist(&mut interview, Task::More, &reply("a", "b").to_string()).unwrap();
    assist(&mut interview, Task::Review, &json!([option("o1", "/scan.png")]).to_string()).unwrap();
    assert_eq!(querent_core::image_paths(&interview), ["now.png"]);
    assert_eq!(labels(&interview), ["/scan.png", "pg", "~/id.png", "now.png"]);
    assert!(interview.entries[0].question.options[3].preview.is_some());
}

#[test]
fn a_review_of_descriptions_alone_is_reported() {
    let mut interview = open(json!({}));
    let review = r#"{"options": [{"value": "o1", "label": "SQLite", "description": "Free"}]}"#;
    assist(&mut interview, Task::Review, review).unwrap();
    choose(&mut interview, 0);
    assert_eq!(sent(interview.clone()), r#"db?: SQLite (described as "Free" by a model)"#);
    choose(&mut interview, 1);
    assert_eq!(sent(interview), "db?: pg (the person had the options reworded)");
}

#[test]
fn generated_options_can_be_removed_and_words_about_them_stay_in_sight() {
    let mut interview = open(json!({}));
    assist(&mut interview, Task::More, r#"["Files"]"#).unwrap();
    let (question, text) = (|| "db".to_owned(), "as CSV".to_owned());
    let clarify = Edit::Clarify { question: question(), option: 2, text, question_version: 0 };
    apply(&mut interview, clarify).unwrap();
    assist(&mut interview, Task::Review, REVIEW).unwrap();
    choose(&mut interview, 2);
    apply(&mut interview, Edit::RemoveGeneratedOptions { question: question() }).unwrap();
    apply(&mut interview, Edit::RevertRewording { question: question() }).unwrap();
    assert_eq!(labels(&interview), ["SQLite", "pg"]);
    assert!(interview.entries[0].response.draft.is_empty());
    assert_eq!((interview.entries[0].answer(), &*interview.unsent()[0].text), (None, "as CSV"));
}

#[test]
fn a_choice_made_before_a_review_and_saved_after_it_stays() {
    let mut interview = open(json!({}));
    assist(&mut interview, Task::Review, REVIEW).unwrap();
    let question = || "db".to_owned();
    let clarify =
        Edit::Clarify { question: question(), option: 1, text: "v17".into(), question_version: 0 };
    apply(
        &mut interview,
        Edit::Select { question: question(), selected: vec![1], question_version: 0 },
    )
    .unwrap();
    apply(&mut interview, clarify).unwrap();
    let draft = &interview.entries[0].response.draft;
    assert_eq!((&draft.selected[..], draft.clarification(1)), (&[1][..], Some("v17")));
}

#[test]
fn nonsense_and_forbidden_tasks_change_nothing() {
    let cut = &REVIEW[..REVIEW.len() - 30];
    let unkept = r#"{"question": "Else?", "options": ["x", "y"]}"#;
    for (extra, task, reply, why) in [
        (json!({}), Task::More, "I cannot help.", "could not be read"),
        (json!({}), Task::More, "I cannot suggest any, see the docs [1].", "could not be read"),
        (json!({}), Task::More, r#"Sorry, see ["the docs"] for more."#, "could not be read"),
        (json!({}), Task::More, "[1]", "could not be read"),
        (json!({}), Task::More, r#"{"error": "I cannot"}"#, "could not be read"),
        (json!({}), Task::More, r#"{"options": "none"}"#, "no options"),
        (json!({}), Task::More, r#"{"options": ["None."]}"#, "no options"),
        (json!({}), Task::More, r#"{"options": []}"#, "no options"),
        (json!({}), Task::More, r#"<think>Maybe: ["x"]"#, "empty"),
        (json!({}), Task::More, r#"["pg"]"#, "no new options"),
        (json!({}), Task::More, " ", "empty"),
        (json!({}), Task::Review, cut, "could not be read"),
        (json!({}), Task::Review, unkept, "did not keep"),
        (json!({"dangerous": true}), Task::Review, REVIEW, "never rewritten"),
        (json!({"dangerous": true}), Task::More, r#"["x"]"#, "never rewritten"),
    ] {
        let mut interview = open(extra);
        let before = interview.clone();
        let outcome = assist(&mut interview, task, reply).unwrap_err();
        assert!(outcome.contains(why), "{outcome}");
        assert_eq!(interview, before);
    }
    let mut live = open(json!({"wait": false}));
    choose(&mut live, 0);
    assert_eq!(live.allows(&Task::Review, 0), Err(RuleError::AlreadyDelivered));
}

#[test]
fn a_follow_up_carries_its_own_thread_and_none_of_the_persons_drafts() {
    let mut interview = open(json!({}));
    let ask = |option, prompt: &str| Task::Ask { option, prompt: prompt.into() };
    apply(
        &mut interview,
        Edit::Type { question: "db".into(), text: "private".into(), question_version: 0 },
    )
    .unwrap();
    assist(&mut interview, ask(1, "Why?"), "It scales.").unwrap();
    assist(&mut interview, ask(0, "And this?"), "It is small.").unwrap();
    let prompt = ask(1, "How far?").prompt(&interview, 0).unwrap();
    let rest = [Message::Assistant("It scales.".into()), Message::User("How far?".into())];
    assert_eq!(prompt.messages[1..], rest);
    assert!(!json!(prompt).to_string().contains("private"));
}
