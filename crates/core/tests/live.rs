//! The rules of a live interview, and what its agent is told.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use querent_core::AnswerStatus::*;
use querent_core::live::{Closing, News, grill_state, outlook, plan_document, plan_name, receipt};
use querent_core::{
    AnswerStatus, Draft, Edit, Event, Format, Interview, Policy, Report, RuleError, Stance, Via,
    read, read_within,
};
use serde_json::{Value, json};

/// An interview with its log.
struct Take(Interview, Vec<(i64, Event)>);

impl Take {
    fn of(questions: Value) -> Self {
        let mut take =
            Self(Interview::about("A ferry app", Format::Grill, Policy::default(), 0), vec![]);
        take.send(json!({"questions": questions})).unwrap();
        take
    }

    fn log(&mut self, events: Vec<Event>) {
        let numbers = self.1.len() as i64 + 1..;
        self.1.extend(numbers.zip(events));
    }

    fn send(&mut self, call: Value) -> Result<Vec<String>, String> {
        let call = read_within(call.to_string().as_bytes(), Some("id"));
        let amended = call.and_then(|call| self.0.amend(&call.request, Some("agent"), 0));
        let amendment = amended.map_err(|refusal| refusal.to_string())?;
        self.log(amendment.events);
        Ok(amendment.asked)
    }

    fn edit(&mut self, edit: Edit) -> Result<(), RuleError> {
        let events = self.0.apply(&edit, Via::Terminal, 0)?;
        self.log(events);
        Ok(())
    }

    fn answer(&mut self, id: &str, selected: &[usize], text: &str) -> Result<(), RuleError> {
        let kept = self.0.position(id).map(|at| self.0.entries[at].response.draft.clone());
        let draft =
            Draft { selected: selected.into(), text: text.into(), ..kept.unwrap_or_default() };
        self.edit(Edit::Answer { question: id.into(), draft, phrase: None })
    }

    fn news(&mut self) -> Vec<String> {
        let news = News::from_log(&self.0, &std::mem::take(&mut self.1));
        news.iter()
            .map(|(_, news)| News::all_to_text(std::slice::from_ref(news), "id", &self.0))
            .collect()
    }
}

fn choice(id: &str, premises: &[&str]) -> Value {
    json!({"id": id, "question": format!("Which {id}?"), "options": ["a", "b"], "dependsOn": premises})
}

#[test]
fn a_question_waits_for_its_premises_and_goes_stale_when_one_changes() {
    let mut take = Take::of(json!([choice("c", &["b"]), choice("a", &[]), choice("b", &["a"])]));
    assert_eq!(take.0.statuses(), [Waiting, Unanswered, Waiting]);
    assert_eq!(take.answer("b", &[0], ""), Err(RuleError::Waiting("“Which a?”".into())));
    ["a", "b", "c"].iter().for_each(|id| take.answer(id, &[0], "").unwrap());
    assert!(!take.0.wants_person());
    take.news();

    take.answer("a", &[0], "").unwrap();
    assert_eq!(take.0.statuses(), [Answered; 3], "the same answer again unsettles nothing");
    take.answer("a", &[1], "").unwrap();
    assert_eq!(take.0.statuses(), [Stale, Answered, Stale]);
    let stale = "needs another look, because a premise changed; it was: a";
    let open = "Open questions:\n- [stale] c: Which c?\n- [stale] b: Which b?";
    assert_eq!(take.news(), [format!("a: b\nb: {stale}\nc: {stale}\n\n{open}")]);
    take.answer("b", &[0], "").unwrap();
    assert_eq!(take.0.statuses(), [Stale, Answered, Answered]);
}

#[test]
fn a_follow_up_waits_and_is_then_asked_or_ruled_out() {
    let mut take = Take::of(json!([choice("a", &[])]));
    take.send(json!([{"question": "Why a?", "when": {"id": "a", "is": "a"}}])).unwrap();
    assert_eq!(take.0.statuses()[1], Waiting);
    take.answer("a", &[1], "").unwrap();
    assert_eq!(take.0.statuses()[1], NotAsked);
    take.answer("a", &[0], "").unwrap();
    assert_eq!(take.0.statuses()[1], Unanswered);
}

#[test]
fn ids_count_on_a_retry_adds_nothing_and_a_bad_call_changes_nothing() {
    let mut take = Take::of(json!(["A?", "B?"]));
    assert_eq!(take.send(json!(["C?"])).unwrap(), ["q3"]);
    assert_eq!(take.send(json!(["C?", "D?"])).unwrap(), ["q3", "q4"]);
    let before = take.0.clone();
    let refusal = take.send(json!({
        "questions": [choice("x", &["y"]), choice("y", &["x"]), choice("z", &["q9"]), choice("z", &[])],
        "withdraw": [{"id": "q1", "reason": "moot"}, {"id": "nope", "reason": "moot"}],
    }));
    let refusal = refusal.unwrap_err();
    for named in ["[0].dependsOn: leads into a circle", "id \"q9\"", "[3].id", "withdraw[1].id"] {
        assert!(refusal.contains(named), "{refusal}");
    }
    assert_eq!(take.0, before);
    assert!(take.send(json!({"withdraw": [{"id": "q1"}]})).unwrap_err().contains("\"reason\""));
    assert!(
        read(br##"{"plan": "# Plan"}"##).unwrap_err().to_string().contains("needs \"interview\"")
    );
}

#[test]
fn only_an_unanswered_question_is_replaced_and_no_old_choice_lands_on_it() {
    let mut take = Take::of(json!([choice("a", &[]), choice("b", &["a"])]));
    take.edit(Edit::Type { question: "a".into(), text: "half a thought".into() }).unwrap();
    let other = json!({"id": "a", "question": "Drop the table?", "options": ["drop", "keep"]});
    take.send(json!({"questions": [other], "withdraw": [{"id": "a", "reason": "clearer"}]}))
        .unwrap();
    let late = Edit::Answer { question: "a".into(), draft: Draft::choosing(vec![0]), phrase: None };
    assert_eq!(take.edit(late), Err(RuleError::Reworded));
    let fill =
        |stance| Edit::Fill { question: "a".into(), stance, draft: Draft::default(), phrase: None };
    let select = Edit::Select { question: "a".into(), selected: vec![0], question_version: 0 };
    let read = Edit::Acknowledge { question: "a".into(), question_version: 0 };
    for late in [select, read, fill(Stance::Skipped), fill(Stance::Discuss)] {
        assert_eq!(take.edit(late), Err(RuleError::Reworded));
    }
    assert_eq!(take.0.entries[0].response.draft.text, "half a thought");

    ["a", "b"].iter().for_each(|id| take.answer(id, &[1], "").unwrap());
    assert_eq!(take.send(json!([other])).unwrap(), ["a"]);
    assert!(take.send(json!([choice("a", &[])])).unwrap_err().contains("cannot be reworded"));
    take.send(json!({"withdraw": {"id": "a", "reason": "moot"}})).unwrap();
    assert_eq!(take.0.statuses(), [Withdrawn, Stale]);
    assert_eq!(take.answer("a", &[0], ""), Err(RuleError::Withdrawn));
    assert_eq!(Report::new("id", &take.0).answers[0].summary(), "withdrawn (moot)");
}

#[test]
fn only_what_was_sent_is_news() {
    let mut take = Take::of(json!([choice("a", &[]), choice("b", &[]), choice("c", &[])]));
    take.edit(Edit::Type { question: "a".into(), text: "a draft".into() }).unwrap();
    take.edit(Edit::Note { question: None, text: "mind\nthe cost".into() }).unwrap();
    take.edit(Edit::Note { question: Some("c".into()), text: "unsent".into() }).unwrap();
    assert!(take.news().is_empty());
    assert!(!json!(Report::new("id", &take.0)).to_string().contains("unsent"));

    take.answer("a", &[], "mine\nb: a").unwrap();
    take.edit(Edit::Skip { question: "b".into(), question_version: 0 }).unwrap();
    take.edit(Edit::SendNote { question: None }).unwrap();
    let open = "\n\nOpen questions:\n- [open] c: Which c?";
    assert_eq!(
        take.news(),
        [
            format!(
                "a: Something else (type it) (reason: \"mine\\nb: a\")\nb: skipped by the user{open}"
            ),
            format!("User note: \"mind\\nthe cost\"{open}"),
        ]
    );
}

#[test]
fn a_plan_needs_a_confirmation_that_still_stands() {
    let mut take = Take::of(json!([choice("a", &[])]));
    let plan = json!({"plan": "# Plan"});
    assert!(take.send(json!({"converge": true})).unwrap_err().contains("still open: a"));
    take.answer("a", &[0], "").unwrap();
    take.send(json!({"converge": true})).unwrap();
    assert!(take.send(plan.clone()).unwrap_err().contains("has not confirmed"));
    for (selected, text, closing) in [
        (&[1][..], "", Closing::Declined),
        (&[], "do not confirm", Closing::Declined),
        (&[], " Converge! ", Closing::Confirmed),
        (&[], "确认", Closing::Confirmed),
        (&[0], "", Closing::Confirmed),
    ] {
        take.answer("converge", selected, text).unwrap();
        assert_eq!(take.0.closing(), closing, "{text}");
    }
    assert!(take.news()[0].contains("write the plan now"));
    assert!(take.send(plan.clone()).is_ok());
    take.answer("a", &[1], "").unwrap();
    assert_eq!(take.0.statuses()[1], Stale);
    assert!(take.send(plan).is_err());
    take.send(json!(["More?"])).unwrap();
    assert_eq!(take.0.statuses(), [Answered, Withdrawn, Unanswered]);
}

#[test]
fn a_keyword_on_the_agents_final_question_asks_for_confirmation_again_and_again() {
    let mut take = Take::of(json!([choice("a", &[])]));
    take.edit(Edit::Skip { question: "a".into(), question_version: 0 }).unwrap();
    let last = json!({"id": "end", "question": "Done?", "options": ["confirm", "not yet"]});
    take.send(json!({"questions": [last], "converge": true})).unwrap();
    take.answer("end", &[1], "").unwrap();
    assert!(!take.0.wants_person());
    take.answer("end", &[0], "").unwrap();
    take.answer("converge", &[1], "").unwrap();
    assert_eq!(take.0.closing(), Closing::Declined);
    take.answer("end", &[], "yes").unwrap();
    assert_eq!(take.0.open_questions(), [2]);
    take.answer("converge", &[0], "").unwrap();
    assert_eq!(take.0.closing(), Closing::Confirmed);
}

#[test]
fn the_transcript_is_whole_and_nothing_can_pass_for_it() {
    let mut take = Take::of(json!([
        {"id": "db", "section": "Storage", "question": "Which <db>?", "recommended": "s", "recommendationReason": "One file",
         "options": [{"value": "s", "label": "SQLite", "description": "Small"}, {"label": "Other kind", "requiresText": true}]},
        choice("gone", &["db"]),
    ]));
    take.answer("db", &[1], "Duck\n## DB").unwrap();
    take.send(json!({"withdraw": [{"id": "gone", "reason": "moot"}]})).unwrap();
    take.edit(Edit::Note { question: None, text: "*cheap*".into() }).unwrap();
    take.edit(Edit::SendNote { question: None }).unwrap();
    assert_eq!(plan_name("../My App", "2026-01-20", &take.0), "my-app-20260120-a-ferry-app");
    assert_eq!(
        plan_document("# Plan\n## Interview transcript\nAll agreed.\n```sh\nrun", &take.0),
        "\
# Plan\n## The agent's summary of the interview\nAll agreed.\n```sh\nrun\n```

## Interview transcript

Idea: A ferry app

### db: Which \\<db\\>?

- Status: answered
- Section: Storage
- Options:
  - SQLite: Small
  - Other kind
- Recommendation: SQLite: One file
- Choice: Other kind
- Reason: Duck<br>## DB

### gone: Which gone?

- Status: withdrawn
- Depends on: db
- Options:
  - a
  - b
- Status note: moot

### Notes

- \\*cheap\\*
"
    );
}

fn state_of(interview: &Interview) -> Value {
    let (created_at, updated_at) = Default::default();
    let origin =
        grill_state::Origin { id: "id", folder: "/p", created_at, updated_at, revision: 0 };
    grill_state::write(interview, &origin)
}

fn import(state: &Value) -> Result<Interview, String> {
    let empty = Interview::about("A ferry app", Format::Grill, Policy::default(), 0);
    grill_state::import(state.to_string().as_bytes(), empty)
}

#[test]
fn a_state_file_comes_back_as_it_was_or_is_refused_with_the_cause() {
    let mut take = Take::of(["a", "b", "c", "d", "e"].map(|id| choice(id, &[])).into());
    take.answer("a", &[1], "").unwrap();
    take.answer("b", &[], "my own").unwrap();
    take.edit(Edit::Skip { question: "c".into(), question_version: 0 }).unwrap();
    take.send(json!({"withdraw": [{"id": "d", "reason": "moot"}]})).unwrap();
    let state = state_of(&take.0);
    assert_eq!((&state["currentQuestionId"], &state["answeredCount"]), (&json!("e"), &json!(2)));
    assert_eq!(state_of(&import(&state).unwrap()), state);

    for (pointer, value, cause) in [
        ("/schemaVersion", json!(3), "schemaVersion"),
        ("/content", json!("Another"), "another idea"),
        ("/questions/0/status", json!("maybe"), "unknown variant"),
        ("/questions/0/userChoice", Value::Null, "no userChoice"),
        ("/questions/1/id", json!("a"), "also the id"),
        ("/notes", json!(7), "invalid type"),
    ] {
        let mut damaged = state.clone();
        *damaged.pointer_mut(pointer).unwrap() = value;
        let why = import(&damaged).unwrap_err();
        assert!(why.contains(cause), "{why}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_agent_knows_exactly_what_stands(steps in prop::collection::vec((0..10, 0..5_usize, 0..5_usize), 0..30)) {
        let ids = ["a", "b", "c", "d", "converge"];
        let mut take = Take::of(json!([choice("a", &[])]));
        let mut told = std::collections::HashMap::new();
        let mut given = Vec::new();
        for (kind, one, other) in steps {
            let (id, before) = (ids[one], take.0.clone());
            let worked = match kind {
                0 | 1 => take.send(json!([choice(id, &[ids[other]])])).is_ok(),
                2 => take.send(json!({"withdraw": [{"id": id, "reason": "moot"}]})).is_ok(),
                3 => take.send(json!({"converge": true})).is_ok(),
                4 => take.edit(Edit::Skip { question: id.into(), question_version: 0 }).is_ok(),
                _ => take.answer(id, &[other % 2], "").map(|()| given.push((id, other % 2))).is_ok(),
            };
            prop_assert!(worked || take.0 == before);
            for (_, news) in News::from_log(&take.0, &std::mem::take(&mut take.1)) {
                let News::Answers(answers) = news else { continue };
                told.extend(answers.into_iter().map(|it| (it.id.clone(), it)));
            }
            let report = Report::new("id", &take.0);
            for answer in report.answers.iter().filter(|it| matches!(it.status, Answered | Stale)) {
                let last = given.iter().rfind(|(id, _)| *id == answer.id).map(|(_, option)| option + 1);
                prop_assert_eq!(Some(answer.content.selected.as_ref().unwrap()[0].index), last);
                prop_assert_eq!(&told[&answer.id].content, &answer.content);
            }
            let is_open = |status: AnswerStatus| matches!(status, Unanswered | Stale | Waiting);
            prop_assert!(!report.converged || !report.answers.iter().any(|it| is_open(it.status)));
        }
    }
}

#[test]
fn a_question_that_was_to_be_discussed_opens_when_it_is_asked_again() {
    let questions = json!([choice("a", &[]), choice("b", &[])]);
    let mut take = Take::of(questions.clone());
    take.edit(Edit::Discuss { question: "a".into(), question_version: 0 }).unwrap();
    take.edit(Edit::Skip { question: "b".into(), question_version: 0 }).unwrap();
    let asked = take.send(json!({"questions": questions})).unwrap();
    assert_eq!(take.0.statuses(), [Unanswered, Skipped]);
    assert!(receipt("id", &take.0, (&asked, &[]), "").contains("a [open], b [skipped]"));
}

#[test]
fn a_plan_sends_no_note_that_was_still_being_written() {
    let mut take = Take::of(json!([choice("a", &[])]));
    take.answer("a", &[0], "").unwrap();
    take.send(json!({"converge": true})).unwrap();
    take.answer("converge", &[0], "").unwrap();
    take.edit(Edit::Note { question: None, text: "do not".into() }).unwrap();
    take.0.finish("plan.md".into());
    assert_eq!(Report::new("id", &take.0).notes, [""; 0]);
    assert_eq!(take.0.left_unsent().collect::<Vec<_>>(), ["do not"]);
}

#[test]
fn a_script_spares_the_persons_words_and_is_named_when_it_confirms() {
    let mut take = Take::of(json!(["Why?"]));
    let script = |take: &mut Take, id: &str, draft| {
        let edit = Edit::Answer { question: id.into(), draft, phrase: None };
        take.0.apply(&edit, Via::Cli, 0).unwrap();
    };
    take.edit(Edit::Type { question: "q1".into(), text: "half a thought".into() }).unwrap();
    script(&mut take, "q1", Draft::saying("because"));
    let shown = Report::as_it_stands("id", &take.0).to_text("");
    let both = r#"wrote "because" (via: cli); unconfirmed draft: wrote "half a thought""#;
    assert!(shown.contains(both), "{shown}");

    take.send(json!({"converge": true})).unwrap();
    script(&mut take, "converge", Draft::choosing(vec![0]));
    for told in [outlook(&take.0), Report::new("id", &take.0).to_text("")] {
        assert!(told.contains("A script (via: cli) confirmed") && !told.contains("person"));
    }
}

#[test]
fn a_later_call_is_told_what_only_the_first_can_set() {
    let call = json!({"interview": "id", "context": "Read me", "questions": ["Why?"]});
    let repairs = read(call.to_string().as_bytes()).unwrap().repairs;
    assert_eq!(repairs, ["context: ignored; only an interview's first call sets it"]);
}

#[test]
fn a_plans_name_fits_a_file_system_in_any_script() {
    let long = "渡".repeat(100);
    let interview = Interview::about(&long, Format::Grill, Policy::default(), 0);
    assert!(plan_name(&long, "2026-01-20", &interview).len() < 240);
}
