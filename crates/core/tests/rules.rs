//! The rules of answering, and what the asker then reads.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use querent_core::{
    AnswerStatus, Draft, Edit, Interview, Policy, Report, RuleError, Stance, State, Status, Via,
    limits, read,
};
use serde_json::{Value, json};

fn open_with(questions: Value, policy: Policy) -> Interview {
    Interview::new(read(questions.to_string().as_bytes()).unwrap(), policy, 0)
}

fn open(questions: Value) -> Interview {
    open_with(questions, Policy::default())
}

fn answer(question: &str, selected: &[usize], text: &str) -> Edit {
    let draft = Draft { selected: selected.to_vec(), ..Draft::saying(text) };
    Edit::Answer { question: question.into(), draft, phrase: None }
}

fn apply(interview: &mut Interview, edit: Edit) -> Result<(), RuleError> {
    interview.apply(&edit, Via::Terminal, 0).map(drop)
}

fn submit(mut interview: Interview, edits: impl IntoIterator<Item = Edit>) -> Report {
    edits.into_iter().chain([Edit::Submit]).for_each(|edit| apply(&mut interview, edit).unwrap());
    Report::new("id", &interview)
}

#[test]
fn a_choice_own_words_and_a_note_travel_together() {
    let interview = open(json!([{"question": "Which?", "header": "Files", "type": "multi",
        "options": ["log.txt", "log.txt", "maps, old"]}]));
    let note = Edit::Note { question: Some("q1".into()), text: "ask\nFiles: all".into() };
    let report = submit(interview, [note, answer("q1", &[2, 1], "and \"tmp\"")]);
    let expected = json!({"id": "id", "status": "submitted", "answeredAt": 0, "notes": [], "repairs": [], "answers": [{
        "id": "q1", "question": "Which?", "status": "answered", "via": "terminal",
        "selected": [
            {"index": 2, "value": "log.txt", "label": "log.txt", "duplicateLabel": true},
            {"index": 3, "value": "maps, old", "label": "maps, old"},
        ],
        "text": "and \"tmp\"", "note": "ask\nFiles: all",
    }]});
    assert_eq!(serde_json::to_value(&report).unwrap(), expected);
    assert_eq!(
        report.to_text(""),
        r#"Files: log.txt (option 2), "maps, old", wrote "and \"tmp\"" (note: "ask\nFiles: all")"#
    );
}

#[test]
fn every_question_but_an_info_has_an_entry() {
    let interview = open(json!([
        {"question": "Read me", "type": "info"}, "A?", "B?", "C?", {"question": "D?", "type": "confirm"},
        {"question": "E?", "when": {"id": "q5", "is": true}},
    ]));
    let edits = [
        Edit::Skip { question: "q2".into(), question_version: 0 },
        Edit::Discuss { question: "q3".into(), question_version: 0 },
        Edit::Type { question: "q4".into(), text: "only a draft".into(), question_version: 0 },
        answer("q5", &[0], ""),
        answer("q6", &[], "ruled out afterwards"),
        answer("q5", &[1], ""),
    ];
    assert_eq!(
        submit(interview, edits).to_text(""),
        "A?: skipped\nB?: wants to talk about this first\nC?: unanswered\nD?: No\nE?: not asked"
    );
}

#[test]
fn numbers_are_exact_and_in_range() {
    let interview =
        open(json!([{"question": "N?", "type": "number", "min": -1.5, "max": 40, "default": 7}]));
    let question = &interview.entries[0].question;
    let number = |typed| question.check(&Draft::saying(typed)).map(|it| json!(it.number));
    assert_eq!(number("１２"), Ok(json!(12)));
    assert_eq!(number(" 3.0 "), Ok(json!(3)));
    assert_eq!(number("-1.5"), Ok(json!(-1.5)));
    assert_eq!(number("as many as fit"), Ok(Value::Null));
    assert_eq!(
        number("41").unwrap_err().to_string(),
        "41 is out of range: enter a number from -1.5 to 40."
    );
    assert!(matches!(number("1,5"), Err(RuleError::NotANumber(_))));
    assert!(matches!(number("0.12345678901234567891"), Err(RuleError::NotANumber(_))));
    let nudged = [("", 1), ("40", 1), ("0.1", 1), ("-1", -1), ("some", 1)]
        .map(|(at, by)| question.nudge(at, by));
    assert_eq!(nudged, ["8", "40", "1.1", "-1.5", "some"]);
}

#[test]
fn a_dangerous_answer_needs_its_phrase() {
    let questions = json!([{"question": "Drop it?", "header": "🔥 Wipe DB", "type": "confirm", "dangerous": true}]);
    let mut interview = open(questions.clone());
    let yes = |phrase: &str| Edit::Answer {
        question: "q1".into(),
        draft: Draft::choosing(vec![0]),
        phrase: Some(phrase.into()),
    };
    let needs = Err(RuleError::NeedsPhrase("🔥 Wipe DB".into()));
    for unconfirmed in [
        answer("q1", &[0], ""),
        answer("q1", &[], "sure"),
        answer("q1", &[1], "do it"),
        yes("yes"),
        yes(""),
    ] {
        assert_eq!(apply(&mut interview, unconfirmed), needs);
    }
    for safe in [
        answer("q1", &[1], ""),
        Edit::Skip { question: "q1".into(), question_version: 0 },
        Edit::Discuss { question: "q1".into(), question_version: 0 },
        yes("wipe db"),
    ] {
        assert_eq!(apply(&mut interview, safe), Ok(()));
    }
    let mut unchecked = open_with(questions, Policy { danger_check: false, ..Policy::default() });
    assert_eq!(apply(&mut unchecked, answer("q1", &[0], "")), Ok(()));
    assert_eq!(unchecked.apply(&yes("wipe db"), Via::Cli, 0), Err(RuleError::DangerousFromScript));
}

#[test]
fn accept_all_takes_only_firm_safe_and_untouched_recommendations() {
    let with = |extra: Value| {
        let mut question = json!({"question": "Q?", "options": ["a", "b"], "recommended": "b"});
        question.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
        question
    };
    let interview = open(json!([
        with(json!({})),
        with(json!({"when": {"id": "q1", "is": "b"}})),
        with(json!({"conviction": "slight"})),
        with(json!({"dangerous": true})),
        with(json!({"recommended": ["a", "b"]})),
        with(json!({"options": ["a", {"label": "b", "requiresText": true}]})),
        with(json!({})),
        with(json!({"recommended": null, "default": "b"})),
    ]));
    let typed = Edit::Type { question: "q7".into(), text: "hm".into(), question_version: 0 };
    let question_versions = interview.question_versions();
    let report = submit(interview, [typed, Edit::AcceptRecommendations { question_versions }]);
    let taken = report.answers.iter().filter(|it| it.status == AnswerStatus::Answered);
    assert_eq!(taken.map(|it| it.id.as_str()).collect::<Vec<_>>(), ["q1", "q2"]);
}

#[test]
fn activity_resets_the_time_out_and_what_was_entered_is_unconfirmed() {
    let mut interview = open_with(json!(["A?"]), Policy { timeout: Some(10), ..Policy::default() });
    interview.apply(&answer("q1", &[], "half"), Via::Terminal, 9_000).unwrap();
    interview.apply(&Edit::Expire, Via::Terminal, 18_999).unwrap();
    assert!(interview.is_open());
    interview.apply(&Edit::Expire, Via::Terminal, 19_000).unwrap();
    let report = serde_json::to_value(Report::new("id", &interview)).unwrap();
    assert_eq!(report["status"], "timed_out");
    let entry = json!({"id": "q1", "question": "A?", "status": "unanswered", "unconfirmed": {"text": "half"}});
    assert_eq!(report["answers"], json!([entry]));
}

#[test]
fn a_calls_own_time_out_holds_only_if_the_settings_allow_it() {
    let call = json!({"questions": ["A?"], "timeout": 5});
    let ignored = open(call.clone());
    assert_eq!(ignored.expires_at(), None);
    assert!(ignored.meta.repairs[0].starts_with("timeout: ignored"));
    let allowed = open_with(call, Policy { allow_call_timeout: true, ..Policy::default() });
    assert_eq!(allowed.expires_at(), Some(5000));
}

#[test]
fn a_script_sends_nothing_that_a_person_left_unsubmitted() {
    let mut interview = open(json!(["A?", "B?"]));
    apply(&mut interview, answer("q1", &[], "mine")).unwrap();
    apply(&mut interview, Edit::Note { question: None, text: "private".into() }).unwrap();
    for edit in [answer("q2", &[], "its"), Edit::Submit] {
        interview.apply(&edit, Via::Cli, 0).unwrap();
    }
    assert_eq!(
        Report::new("id", &interview).to_text(""),
        "A?: unanswered\nB?: wrote \"its\" (via: cli)"
    );
}

#[test]
fn answers_and_images_have_limits() {
    let mut interview = open(json!(["A?", {"question": "B?", "type": "image"}]));
    let long = "x".repeat(limits::ANSWER_BYTES + 1);
    assert_eq!(apply(&mut interview, answer("q1", &[], &long)), Err(RuleError::TooLong));
    assert_eq!(apply(&mut interview, answer("q1", &[], &long[1..])), Ok(()));
    let mut attach = |n: usize| {
        apply(&mut interview, Edit::Attach { question: "q2".into(), path: n.to_string() })
    };
    assert!((0..limits::IMAGES).all(|n| attach(n).is_ok()));
    assert_eq!(attach(limits::IMAGES), Err(RuleError::TooManyImages));
}

#[test]
fn a_form_sends_what_it_shows_and_keeps_a_decision_that_already_says_so() {
    let mut interview = open(json!([
        {"question": "Drop?", "type": "confirm", "dangerous": true},
        {"question": "Which?", "options": ["a", "b"]},
        "Why?",
    ]));
    let confirmed = Edit::Answer {
        question: "q1".into(),
        draft: Draft::choosing(vec![0]),
        phrase: Some("yes".into()),
    };
    let edits = [
        confirmed,
        Edit::Type { question: "q2".into(), text: "passed over".into(), question_version: 0 },
        Edit::Clarify {
            question: "q2".into(),
            option: 0,
            text: "not chosen".into(),
            question_version: 0,
        },
        Edit::Clarify {
            question: "q2".into(),
            option: 1,
            text: "for now".into(),
            question_version: 0,
        },
        Edit::Select { question: "q2".into(), selected: vec![1], question_version: 0 },
        answer("q3", &[], "erased afterwards"),
        Edit::Type { question: "q3".into(), text: String::new(), question_version: 0 },
    ];
    edits.into_iter().for_each(|edit| apply(&mut interview, edit).unwrap());
    for (number, field) in (1..).zip(interview.form()) {
        assert_eq!((field.stance, &field.phrase), (Stance::Open, &None));
        let fill = Edit::Fill {
            question: format!("q{number}"),
            stance: field.stance,
            draft: field.draft,
            phrase: None,
        };
        interview.apply(&fill, Via::Browser, 0).unwrap();
    }
    let report = submit(interview, []);
    assert_eq!(
        report.to_text(""),
        "Drop?: Yes\nWhich?: b (clarified: \"for now\")\nWhy?: unanswered"
    );
    assert_eq!(
        [report.answers[0].via, report.answers[1].via],
        [Some(Via::Terminal), Some(Via::Browser)]
    );
}

fn any_edit() -> impl Strategy<Value = Edit> {
    let parts = (0..16, 1..6, prop::collection::vec(0..3_usize, 0..3), "[a1\n ]{0,3}");
    parts.prop_map(|(kind, number, selected, text)| {
        let question = format!("q{number}");
        match kind {
            0 => Edit::Type { question, text, question_version: 0 },
            1 => Edit::Select { question, selected, question_version: 0 },
            2 => Edit::Note { question: Some(question), text },
            3 => Edit::Skip { question, question_version: 0 },
            4 => Edit::Submit,
            5 => Edit::Cancel,
            6 | 7 => Edit::Reopen,
            8 => Edit::Expire,
            9 => Edit::TakeOver,
            _ => answer(&question, &selected, &text),
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn only_what_was_committed_and_submitted_is_an_answer(edits in prop::collection::vec(any_edit(), 0..25)) {
        let mut interview = open_with(json!([
            {"question": "A?", "options": ["x", "y"], "recommended": "x", "default": "y"},
            {"question": "B?", "options": ["x", "y"], "type": "multi", "when": {"id": "q1", "is": "x"}},
            {"question": "C?", "type": "number", "max": 5, "default": 2},
            {"question": "D?", "type": "confirm", "dangerous": true},
        ]), Policy { timeout: Some(1), ..Policy::default() });
        let mut committed = Vec::new();
        for (step, edit) in (0..).zip(edits) {
            let before = interview.clone();
            match (interview.apply(&edit, Via::Terminal, step * 600), edit) {
                (Err(_), _) => prop_assert_eq!(&interview, &before),
                (Ok(_), Edit::Answer { question, .. }) => committed.push(question),
                (Ok(_), _) => {}
            }
            if matches!(before.state, State::Submitted(_)) {
                prop_assert_eq!(&interview, &before);
            }
            let report = Report::as_it_stands("id", &interview);
            for answer in report.answers.iter().filter(|it| it.status == AnswerStatus::Answered) {
                prop_assert_eq!(report.status, Status::Submitted);
                prop_assert!(committed.contains(&answer.id));
                prop_assert!(answer.id != "q4" || answer.summary().starts_with("No"));
            }
            if report.status == Status::Submitted {
                prop_assert_eq!(report.to_text("").lines().count(), 4);
            }
        }
    }
}

#[test]
fn none_of_these_survives_hidden_text_from_an_unticked_option() {
    let mut interview = open(json!([{"question": "Which?", "type": "multi", "allowOther": false,
        "options": [{"label": "A"}, {"label": "B", "requiresText": true}]}]));
    let question = || "q1".to_owned();
    let select = |selected| Edit::Select { question: question(), selected, question_version: 0 };
    let typed = Edit::Type { question: question(), text: "left over".into(), question_version: 0 };
    for edit in [select(vec![1]), typed, select(vec![])] {
        apply(&mut interview, edit).unwrap();
    }
    let draft = interview.form().remove(0).draft;
    let none = Edit::Fill { question: question(), stance: Stance::NoOption, draft, phrase: None };
    apply(&mut interview, none).unwrap();

    assert_eq!(interview.form()[0].stance, Stance::NoOption);
    assert_eq!(submit(interview.as_shown(), []).answers[0].status, AnswerStatus::Answered);
}
