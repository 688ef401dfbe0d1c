//! The rules of a live interview, and what its agent is told.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use querent_core::AnswerStatus::*;
use querent_core::live::{
    PlanConfirmation, Update, UpdateStyle, live_call_text, open_questions_text, plan_document,
    plan_name,
};
use querent_core::{
    AnswerReport, AnswerStatus, Draft, Edit, Event, EventDetails, EventNumber, Interview,
    LoggedEvent, Policy, Report, RuleError, Stance, Via, read, read_within,
};
use serde_json::{Value, json};

const STYLE: UpdateStyle = UpdateStyle {
    names_interview: false,
    answer_line: |it: &AnswerReport| format!("{}: {}", it.id, it.summary()),
};

/// An interview with its log.
struct Logged(Interview, Vec<LoggedEvent>);

impl Logged {
    fn of(questions: Value) -> Self {
        let mut live = Self(Interview::about("A ferry app", Policy::default(), 0), vec![]);
        live.send(json!({"questions": questions})).unwrap();
        live
    }

    fn log(&mut self, events: Vec<Event>) {
        for event in events {
            let (number, details) =
                (EventNumber(self.1.len() as i64 + 1), EventDetails::of(&event, "id", &self.0));
            self.1.push(LoggedEvent { number, at: 0, event, details });
        }
    }

    fn send(&mut self, call: Value) -> Result<Vec<String>, String> {
        let call = read_within(call.to_string().as_bytes(), Some("id"));
        let applied = call.and_then(|call| self.0.apply_call(&call.request, Some("agent"), 0));
        let changes = applied.map_err(|error| error.to_string())?;
        self.log(changes.events);
        Ok(changes.asked)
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
        let question = self.0.position(id).map(|at| &self.0.entries[at].question);
        let draft = question.map_or(draft.clone(), |it| it.with_text_on_options(draft));
        self.edit(Edit::Answer { question: id.into(), draft, phrase: None })
    }

    fn updates(&mut self) -> Vec<String> {
        let updates = Update::from_log("id", &self.0, &std::mem::take(&mut self.1));
        updates
            .iter()
            .map(|(_, updates)| {
                Update::all_to_text(std::slice::from_ref(updates), "id", &self.0, STYLE, 0)
            })
            .collect()
    }
}

fn choice(id: &str, premises: &[&str]) -> Value {
    json!({"id": id, "question": format!("Which {id}?"), "options": ["a", "b"], "dependsOn": premises})
}

#[test]
fn a_question_waits_for_its_premises_and_goes_stale_when_one_changes() {
    let mut live = Logged::of(json!([choice("c", &["b"]), choice("a", &[]), choice("b", &["a"])]));
    assert_eq!(live.0.statuses(), [Waiting, Unanswered, Waiting]);
    assert_eq!(live.answer("b", &[0], ""), Err(RuleError::Waiting("“Which a?”".into())));
    ["a", "b", "c"].iter().for_each(|id| live.answer(id, &[0], "").unwrap());
    assert!(!live.0.wants_person());
    live.updates();

    live.answer("a", &[0], "").unwrap();
    assert_eq!(live.0.statuses(), [Answered; 3], "the same answer again unsettles nothing");
    live.answer("a", &[1], "").unwrap();
    assert_eq!(live.0.statuses(), [Stale, Answered, Stale]);
    let stale = "needs another look, because a premise changed; it was: a";
    let open = "Open questions:\n- [stale] c: Which c?\n- [stale] b: Which b?";
    assert_eq!(live.updates(), [format!("a: b\nb: {stale}\nc: {stale}\n\n{open}")]);
    live.answer("b", &[0], "").unwrap();
    assert_eq!(live.0.statuses(), [Stale, Answered, Answered]);
}

#[test]
fn accepting_all_follows_premises_and_makes_none_of_its_own_answers_stale() {
    let recommended = |id: &str, premises: &[&str]| {
        let mut question = choice(id, premises);
        question["recommended"] = "a".into();
        question
    };
    let follow_up = |id: &str, is: &str| {
        let mut question = recommended(id, &[]);
        question["when"] = json!({"id": "b", "is": is});
        question
    };
    let mut live = Logged::of(json!([
        recommended("c", &["b"]),
        recommended("a", &[]),
        recommended("b", &["a"]),
        follow_up("asked", "a"),
        follow_up("not", "b"),
        choice("open", &[]),
        recommended("waits", &["open"]),
    ]));
    live.updates();
    live.edit(Edit::AcceptRecommendations { question_versions: live.0.question_versions() })
        .unwrap();
    assert_eq!(
        live.0.statuses(),
        [Answered, Answered, Answered, Answered, NotAsked, Unanswered, Waiting]
    );
    let events = Vec::from_iter(live.1.iter().filter_map(|it| it.event.question()));
    assert_eq!(events, ["a", "b", "asked", "c"]);
}

#[test]
fn a_follow_up_waits_and_is_then_asked_or_ruled_out() {
    let mut live = Logged::of(json!([choice("a", &[])]));
    live.send(json!([{"question": "Why a?", "when": {"id": "a", "is": "a"}}])).unwrap();
    assert_eq!(live.0.statuses()[1], Waiting);
    live.answer("a", &[1], "").unwrap();
    assert_eq!(live.0.statuses()[1], NotAsked);
    live.answer("a", &[0], "").unwrap();
    assert_eq!(live.0.statuses()[1], Unanswered);
}

#[test]
fn ids_count_on_a_retry_adds_nothing_and_a_bad_call_changes_nothing() {
    let mut live = Logged::of(json!(["A?", "B?"]));
    assert_eq!(live.send(json!(["C?"])).unwrap(), ["q3"]);
    assert_eq!(live.send(json!(["C?", "D?"])).unwrap(), ["q3", "q4"]);
    let before = live.0.clone();
    let error = live.send(json!({
        "questions": [choice("x", &["y"]), choice("y", &["x"]), choice("z", &["q9"]), choice("z", &[])],
        "withdraw": [{"id": "q1", "reason": "moot"}, {"id": "nope", "reason": "moot"}],
    }));
    let error = error.unwrap_err();
    for named in ["[0].dependsOn: leads into a circle", "id \"q9\"", "[3].id", "withdraw[1].id"] {
        assert!(error.contains(named), "{error}");
    }
    assert_eq!(live.0, before);
    assert!(live.send(json!({"withdraw": [{"id": "q1"}]})).unwrap_err().contains("\"reason\""));
    assert!(
        read(br##"{"plan": "# Plan"}"##).unwrap_err().to_string().contains("needs \"interview\"")
    );
}

#[test]
fn only_an_unanswered_question_is_replaced_and_no_old_choice_lands_on_it() {
    let mut live = Logged::of(json!([choice("a", &[]), choice("b", &["a"])]));
    live.edit(Edit::Type {
        question: "a".into(),
        text: "half a thought".into(),
        question_version: 0,
    })
    .unwrap();
    let other = json!({"id": "a", "question": "Drop the table?", "options": ["drop", "keep"]});
    live.send(json!({"questions": [other], "withdraw": [{"id": "a", "reason": "clearer"}]}))
        .unwrap();
    let late = Edit::Answer { question: "a".into(), draft: Draft::choosing(vec![0]), phrase: None };
    assert_eq!(live.edit(late), Err(RuleError::Reworded));
    let fill =
        |stance| Edit::Fill { question: "a".into(), stance, draft: Draft::default(), phrase: None };
    let select = Edit::Select { question: "a".into(), selected: vec![0], question_version: 0 };
    let read = Edit::Acknowledge { question: "a".into(), question_version: 0 };
    for late in [select, read, fill(Stance::Skipped), fill(Stance::Discuss)] {
        assert_eq!(live.edit(late), Err(RuleError::Reworded));
    }
    let text = "half a thought, finished".to_owned();
    live.edit(Edit::Type { question: "a".into(), text: text.clone(), question_version: 0 })
        .unwrap();
    assert_eq!(live.0.entries[0].response.draft.text, "");
    assert_eq!(live.0.unsent().into_iter().map(|it| it.text).collect::<Vec<_>>(), [text]);

    ["a", "b"].iter().for_each(|id| live.answer(id, &[1], "").unwrap());
    assert_eq!(live.send(json!([other])).unwrap(), ["a"]);
    assert!(live.send(json!([choice("a", &[])])).unwrap_err().contains("cannot be reworded"));
    live.send(json!({"withdraw": {"id": "a", "reason": "moot"}})).unwrap();
    assert_eq!(live.0.statuses(), [Withdrawn, Stale]);
    assert_eq!(live.answer("a", &[0], ""), Err(RuleError::Withdrawn));
    assert_eq!(Report::new("id", &live.0).answers[0].summary(), "withdrawn (moot)");
}

#[test]
fn only_what_was_sent_is_an_update() {
    let mut live = Logged::of(json!([choice("a", &[]), choice("b", &[]), choice("c", &[])]));
    live.edit(Edit::Type { question: "a".into(), text: "a draft".into(), question_version: 0 })
        .unwrap();
    live.edit(Edit::Note { question: None, text: "mind\nthe cost".into() }).unwrap();
    live.edit(Edit::Note { question: Some("c".into()), text: "unsent".into() }).unwrap();
    assert!(live.updates().is_empty());
    assert!(!json!(Report::new("id", &live.0)).to_string().contains("unsent"));

    live.answer("a", &[], "mine\nb: a").unwrap();
    live.edit(Edit::Skip { question: "b".into(), question_version: 0 }).unwrap();
    live.edit(Edit::SendNote { question: None }).unwrap();
    let open = "\n\nOpen questions:\n- [open] c: Which c?";
    assert_eq!(
        live.updates(),
        [
            format!("a: wrote \"mine\\nb: a\"\nb: skipped{open}"),
            format!("User note: \"mind\\nthe cost\"{open}"),
        ]
    );
}

#[test]
fn a_plan_needs_a_confirmation_that_still_stands() {
    let mut live = Logged::of(json!([choice("a", &[])]));
    let plan = json!({"plan": "# Plan"});
    assert!(live.send(json!({"converge": true})).unwrap_err().contains("still open: a"));
    live.answer("a", &[0], "").unwrap();
    live.send(json!({"converge": true})).unwrap();
    assert!(live.send(plan.clone()).unwrap_err().contains("has not confirmed"));
    for (selected, text, expected) in [
        (&[1][..], "", PlanConfirmation::Declined),
        (&[], "do not confirm", PlanConfirmation::Declined),
        (&[], " Converge! ", PlanConfirmation::Confirmed),
        (&[], "确认", PlanConfirmation::Confirmed),
        (&[0], "", PlanConfirmation::Confirmed),
    ] {
        live.answer("converge", selected, text).unwrap();
        assert_eq!(live.0.plan_confirmation(), expected, "{text}");
    }
    assert!(live.updates()[0].contains("write the plan now"));
    assert!(live.send(plan.clone()).is_ok());
    live.answer("a", &[1], "").unwrap();
    assert_eq!(live.0.statuses()[1], Stale);
    assert!(live.send(plan).is_err());
    live.send(json!(["More?"])).unwrap();
    assert_eq!(live.0.statuses(), [Answered, Withdrawn, Unanswered]);
}

#[test]
fn a_keyword_on_the_agents_final_question_asks_for_confirmation_again_and_again() {
    let mut live = Logged::of(json!([choice("a", &[])]));
    live.edit(Edit::Skip { question: "a".into(), question_version: 0 }).unwrap();
    let last = json!({"id": "end", "question": "Done?", "options": ["confirm", "not yet"]});
    live.send(json!({"questions": [last], "converge": true})).unwrap();
    live.answer("end", &[1], "").unwrap();
    assert!(!live.0.wants_person());
    live.answer("end", &[0], "").unwrap();
    live.answer("converge", &[1], "").unwrap();
    assert_eq!(live.0.plan_confirmation(), PlanConfirmation::Declined);
    live.answer("end", &[], "yes").unwrap();
    assert_eq!(live.0.open_questions(), [2]);
    live.answer("converge", &[0], "").unwrap();
    assert_eq!(live.0.plan_confirmation(), PlanConfirmation::Confirmed);
}

#[test]
fn the_transcript_is_whole_and_nothing_can_pass_for_it() {
    let mut live = Logged::of(json!([
        {"id": "db", "section": "Storage", "question": "Which <db>?", "recommended": "s", "recommendationReason": "One file",
         "options": [{"value": "s", "label": "SQLite", "description": "Small"}, {"label": "Other kind", "requiresText": true}]},
        choice("gone", &["db"]),
    ]));
    live.answer("db", &[1], "Duck\n## DB").unwrap();
    live.send(json!({"withdraw": [{"id": "gone", "reason": "moot"}]})).unwrap();
    live.edit(Edit::Note { question: None, text: "*cheap*".into() }).unwrap();
    live.edit(Edit::SendNote { question: None }).unwrap();
    assert_eq!(plan_name("../My App", "2026-01-20", &live.0), "my-app-20260120-a-ferry-app");
    assert_eq!(
        plan_document("# Plan\n## Interview transcript\nAll agreed.\n```sh\nrun", &live.0, &live.1),
        "\
# Plan\n## The agent's summary of the interview\nAll agreed.\n```sh\nrun\n```

## Interview transcript

| Id | Question | Decision |
|---|---|---|
| db | Which \\<db\\>? | Other kind, “Duck ## DB” |

Still open: nothing.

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

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_agent_knows_exactly_what_stands(steps in prop::collection::vec((0..10, 0..5_usize, 0..5_usize), 0..30)) {
        let ids = ["a", "b", "c", "d", "converge"];
        let mut live = Logged::of(json!([choice("a", &[])]));
        let mut told = std::collections::HashMap::new();
        let mut given = Vec::new();
        for (kind, one, other) in steps {
            let (id, before) = (ids[one], live.0.clone());
            let worked = match kind {
                0 | 1 => live.send(json!([choice(id, &[ids[other]])])).is_ok(),
                2 => live.send(json!({"withdraw": [{"id": id, "reason": "moot"}]})).is_ok(),
                3 => live.send(json!({"converge": true})).is_ok(),
                4 => live.edit(Edit::Skip { question: id.into(), question_version: 0 }).is_ok(),
                _ => live.answer(id, &[other % 2], "").map(|()| given.push((id, other % 2))).is_ok(),
            };
            prop_assert!(worked || live.0 == before);
            for (_, updates) in Update::from_log("id", &live.0, &std::mem::take(&mut live.1)) {
                let Update::Answers(answers) = updates else { continue };
                told.extend(answers.into_iter().map(|it| (it.id.clone(), it)));
            }
            let report = Report::new("id", &live.0);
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
    let mut live = Logged::of(questions.clone());
    live.edit(Edit::Discuss { question: "a".into(), question_version: 0 }).unwrap();
    live.edit(Edit::Skip { question: "b".into(), question_version: 0 }).unwrap();
    let asked = live.send(json!({"questions": questions})).unwrap();
    assert_eq!(live.0.statuses(), [Unanswered, Skipped]);
    assert!(
        live_call_text("id", &live.0, (&asked, &[]), "", STYLE).contains("a [open], b [skipped]")
    );
}

#[test]
fn a_plan_sends_no_note_that_was_still_being_written() {
    let mut live = Logged::of(json!([choice("a", &[])]));
    live.answer("a", &[0], "").unwrap();
    live.send(json!({"converge": true})).unwrap();
    live.answer("converge", &[0], "").unwrap();
    live.edit(Edit::Note { question: None, text: "do not".into() }).unwrap();
    live.0.finish("plan.md".into());
    assert_eq!(Report::new("id", &live.0).notes, [""; 0]);
    assert_eq!(live.0.unsent().into_iter().map(|it| it.text).collect::<Vec<_>>(), ["do not"]);
}

#[test]
fn a_script_spares_the_persons_words_and_is_named_when_it_confirms() {
    let mut live = Logged::of(json!(["Why?"]));
    let script = |live: &mut Logged, id: &str, draft| {
        let edit = Edit::Answer { question: id.into(), draft, phrase: None };
        live.0.apply(&edit, Via::Cli, 0).unwrap();
    };
    live.edit(Edit::Type {
        question: "q1".into(),
        text: "half a thought".into(),
        question_version: 0,
    })
    .unwrap();
    script(&mut live, "q1", Draft::saying("because"));
    let shown = Report::as_it_stands("id", &live.0).to_text("");
    let both = r#"wrote "because" (via: cli); unconfirmed draft: wrote "half a thought""#;
    assert!(shown.contains(both), "{shown}");

    live.send(json!({"converge": true})).unwrap();
    script(&mut live, "converge", Draft::choosing(vec![0]));
    for told in [open_questions_text(&live.0), Report::new("id", &live.0).to_text("")] {
        assert!(told.contains("A script (via: cli) confirmed") && !told.contains("person"));
    }
}

#[test]
fn a_later_call_sets_no_title_and_shows_its_context_with_its_first_question() {
    let call =
        json!({"interview": "id", "title": "T", "context": "Read me", "questions": ["Why?"]});
    let call = read(call.to_string().as_bytes()).unwrap();
    assert_eq!(call.repairs[0], "title: ignored; only an interview's first call sets it");
    assert_eq!(call.request.questions[0].context.as_deref(), Some("Read me"));
}

#[test]
fn a_plans_name_fits_a_file_system_in_any_script() {
    let long = "渡".repeat(100);
    let interview = Interview::about(&long, Policy::default(), 0);
    assert!(plan_name(&long, "2026-01-20", &interview).len() < 240);
}

#[test]
fn no_fence_in_a_plan_swallows_the_transcript() {
    let live = Logged::of(json!([choice("a", &[])]));
    for (body, expected) in [
        ("- ```sh\n  run\n  ```", ""),
        ("1. ```sh\n   run", ""),
        ("> ```\n> run", ""),
        ("    ```\n\ntext", ""),
        ("````md\n```\nrun\n```", "\n````"),
        ("~~~\n## Interview transcript", "\n~~~"),
        ("<!-- todo", "\n-->"),
        ("<pre>\nx", "\n</pre>"),
        ("<SCRIPT>\nx", "\n</script>"),
        ("<?php", "\n?>"),
        ("<![CDATA[ x", "\n]]>"),
        ("<!DOCTYPE", "\n>"),
        ("- <!-- todo", "\n\n<!-- -->"),
        ("<details open>\n\n```\nx", "\n```\n\n</details>"),
        ("<details>\n\nA Vec<String> in a `<div>`.\n\n</details>\n\n<!-- done -->", ""),
    ] {
        let plan = plan_document(body, &live.0, &live.1);
        assert!(
            plan.starts_with(&format!("{body}{expected}\n\n## Interview transcript\n")),
            "{plan}"
        );
    }
}
