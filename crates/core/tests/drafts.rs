//! All that is entered is either sent or listed as not sent, and what is sent can be corrected.

use querent_core::view::UnsentKind::{self, *};
use querent_core::{
    AnswerStatus, CorrectionReport, Edit, EventDetails, EventNumber, Interview, LoggedEvent,
    Policy, Report, RuleError, Via, limits, read, read_within,
};
use serde_json::{Value, json};

fn asked(call: Value) -> Interview {
    Interview::new(read(call.to_string().as_bytes()).unwrap(), Policy::default(), 0)
}

/// Makes an edit to `q1`, unless it names another question.
fn edit(interview: &mut Interview, mut edit: Value) -> Result<(), RuleError> {
    edit.as_object_mut().unwrap().entry("question").or_insert("q1".into());
    interview.apply(&serde_json::from_value(edit).unwrap(), Via::Browser, 0).map(drop)
}

/// Commits a question as the form shows it.
fn fill(interview: &mut Interview, position: usize, stance: &str) -> Result<(), RuleError> {
    let (id, draft) = (&interview.entries[position].question.id, &interview.form()[position].draft);
    edit(interview, json!({"edit": "fill", "question": id, "stance": stance, "draft": draft}))
}

fn submit(interview: &mut Interview) -> String {
    interview.apply(&Edit::Submit, Via::Browser, 0).unwrap();
    Report::new("id", interview).to_text("")
}

fn unsent(interview: &Interview) -> Vec<(UnsentKind, String)> {
    interview.unsent().into_iter().map(|it| (it.kind, it.text)).collect()
}

fn teams(kind: &str) -> Interview {
    let options = ["Team", "Person"].map(|label| json!({"label": label, "requiresText": true}));
    asked(json!({"question": "Who?", "type": kind, "options": options}))
}

#[test]
fn an_options_words_go_with_that_option_alone() {
    let mut single = teams("single");
    edit(&mut single, json!({"edit": "type", "text": "nobody"})).unwrap();
    edit(&mut single, json!({"edit": "clarify", "option": 0, "text": "Billing"})).unwrap();
    edit(&mut single, json!({"edit": "select", "selected": [1]})).unwrap();
    assert_eq!(fill(&mut single, 0, "open"), Err(RuleError::NeedsText("Person".into())));
    edit(&mut single, json!({"edit": "clarify", "option": 1, "text": "Ada"})).unwrap();
    fill(&mut single, 0, "open").unwrap();
    let left = [(OwnWords, "nobody".to_owned()), (OptionText, "Billing".to_owned())];
    assert_eq!(unsent(&single), left);
    assert_eq!(submit(&mut single), "Who?: Person, wrote \"Ada\"");
    assert_eq!(unsent(&single), left);

    let mut multi = teams("multi");
    edit(&mut multi, json!({"edit": "select", "selected": [0, 1]})).unwrap();
    edit(&mut multi, json!({"edit": "clarify", "option": 0, "text": "Billing"})).unwrap();
    edit(&mut multi, json!({"edit": "clarify", "option": 1, "text": "Ada"})).unwrap();
    fill(&mut multi, 0, "open").unwrap();
    assert_eq!(
        submit(&mut multi),
        "Who?: Team (clarified: \"Billing\"), Person (clarified: \"Ada\")"
    );
    assert_eq!(unsent(&multi), []);
}

#[test]
fn a_chat_carries_words_and_images_and_a_skip_says_that_it_does_not() {
    let mut interview = asked(json!(["Why?", "How?"]));
    for (position, stance) in ["discuss", "skipped"].into_iter().enumerate() {
        let id = format!("q{}", position + 1);
        edit(&mut interview, json!({"edit": "type", "question": id, "text": "hm"})).unwrap();
        edit(&mut interview, json!({"edit": "attach", "question": id, "path": "a.png"})).unwrap();
        fill(&mut interview, position, stance).unwrap();
    }
    let text = submit(&mut interview);
    let chat = "Why?: wants to talk about this first and wrote \"hm\", attached \"a.png\"";
    assert_eq!(text, format!("{chat}\nHow?: skipped"));
    assert_eq!(unsent(&interview), [(OwnWords, "hm".into()), (Image, "a.png".into())]);
}

#[test]
fn an_image_on_its_way_holds_the_answer_back_and_never_undoes_a_skip() {
    let start = |id| json!({"edit": "startUpload", "upload": {"id": id, "name": "a.png"}});
    let end = |id| json!({"edit": "endUpload", "id": id, "path": format!("{id}.png")});
    let mut interview = asked(json!(["Why?"]));
    edit(&mut interview, json!({"edit": "type", "text": "see"})).unwrap();
    fill(&mut interview, 0, "open").unwrap();
    edit(&mut interview, start("first")).unwrap();
    let waits = Err(RuleError::Uploading("\"a.png\"".into()));
    assert_eq!(interview.apply(&Edit::Submit, Via::Terminal, 0).map(drop), waits);
    fill(&mut interview, 0, "discuss").unwrap();
    assert_eq!(interview.apply(&Edit::Submit, Via::Terminal, 0).map(drop), waits);

    fill(&mut interview, 0, "skipped").unwrap();
    edit(&mut interview, end("first")).unwrap();
    edit(&mut interview, end("removed")).unwrap();
    assert_eq!(submit(&mut interview), "Why?: skipped");
    assert_eq!(unsent(&interview), [(OwnWords, "see".into()), (Image, "first.png".into())]);
}

#[test]
fn images_of_a_hidden_follow_up_do_not_count_until_it_is_asked() {
    let mut interview = asked(json!([
        {"question": "Broken?", "type": "confirm"},
        {"question": "Where?", "when": {"id": "q1", "is": "yes"}},
    ]));
    let attach =
        |id, n: usize| json!({"edit": "attach", "question": id, "path": format!("{n}.png")});
    edit(&mut interview, json!({"edit": "select", "selected": [0]})).unwrap();
    (0..limits::IMAGES).for_each(|n| edit(&mut interview, attach("q2", n)).unwrap());
    assert_eq!(edit(&mut interview, attach("q1", 0)), Err(RuleError::TooManyImages));
    edit(&mut interview, json!({"edit": "select", "selected": [1]})).unwrap();
    edit(&mut interview, attach("q1", 0)).unwrap();
    edit(&mut interview, json!({"edit": "select", "selected": [0]})).unwrap();
    (0..2).for_each(|position| fill(&mut interview, position, "open").unwrap());
    assert_eq!(interview.apply(&Edit::Submit, Via::Browser, 0), Err(RuleError::TooManyImages));
}

#[test]
fn only_a_preselection_that_was_left_alone_is_marked() {
    let question = |text| json!({"question": text, "options": ["A", "B"], "recommended": "B"});
    let mut interview =
        asked(json!([question("Left?"), question("Clicked?"), question("Unseen?")]));
    edit(&mut interview, json!({"edit": "select", "question": "q2", "selected": [1]})).unwrap();
    (0..2).for_each(|position| fill(&mut interview, position, "open").unwrap());
    let text = submit(&mut interview);
    assert_eq!(
        text,
        "Left?: B (preselected, and left as it was)\nClicked?: B\nUnseen?: unanswered"
    );
}

#[test]
fn a_question_to_talk_about_holds_the_plan_back_and_a_planned_interview_can_be_corrected() {
    let mut live = asked(json!({"wait": false, "questions": ["Name?", "Size?", "Moot?"]}));
    let send = |live: &mut Interview, call: Value| {
        let call = read_within(call.to_string().as_bytes(), Some("id")).unwrap();
        live.apply_call(&call.request, None, 0).map(drop).map_err(|why| why.to_string())
    };
    let answer = |interview: &mut Interview, position: usize, text: &str| {
        let id = interview.entries[position].question.id.clone();
        edit(interview, json!({"edit": "type", "question": id, "text": text})).unwrap();
        fill(interview, position, "open").unwrap();
    };
    send(&mut live, json!({"withdraw": [{"id": "q3", "reason": "moot"}]})).unwrap();
    answer(&mut live, 0, "Cellar");
    fill(&mut live, 1, "discuss").unwrap();
    assert!(send(&mut live, json!({"converge": true})).unwrap_err().contains("still open: q2"));
    answer(&mut live, 1, "small");
    send(&mut live, json!({"converge": true})).unwrap();
    edit(&mut live, json!({"edit": "answer", "question": "converge", "draft": {"selected": [0]}}))
        .unwrap();
    assert_eq!(live.copy_to_correct("id", 0), Err(RuleError::NothingToCorrect));
    live.finish("plan.md".into());
    assert_eq!(querent_core::live::open_questions_text(&live), "No question was left open.");

    let mut copy = live.copy_to_correct("id", 0).unwrap();
    assert_eq!(copy.entries.len(), 2);
    answer(&mut copy, 1, "large");
    edit(&mut copy, json!({"edit": "note", "question": null, "text": "sorry"})).unwrap();
    submit(&mut copy);
    let log = live.correct(&mut copy, 0).into_iter().map(|event| {
        let details = EventDetails::of(&event, "id", &live);
        LoggedEvent { number: EventNumber(1), at: 0, event, details }
    });
    let text = CorrectionReport::from_log("id", &log.collect::<Vec<_>>()).to_text();
    let lines = [
        "Corrected: Size?: wrote \"large\"",
        "Corrected from: wrote \"small\"",
        "Corrected premise, so now stale: converge",
        "Corrected note on the whole: \"sorry\"",
    ];
    assert_eq!(text.lines().skip(1).collect::<Vec<_>>(), lines);
    assert_eq!(live.statuses()[1], AnswerStatus::Answered);
    assert_eq!(unsent(&live), []);
    assert!(!Report::new("id", &live).converged);
    live.resume(0);
    assert!(live.open_questions().is_empty(), "the old confirmation is not asked again");
}
