//! Writing an interview as a page, and reading pages back.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use querent_core::{Analysis, Call, Clarification, Draft, Edit, Interview, Policy, Via, read};
use querent_snapshots::{self as snapshot, Origin, SnapshotError};
use serde_json::{Value, json};

const SCRIPT: &str = r#"<script type="application/json" id="pi-interview-data">"#;

fn open(request: Value) -> Interview {
    Interview::new(read(request.to_string().as_bytes()).unwrap(), Policy::default(), 0)
}

fn after(mut interview: Interview, via: Via, edits: impl IntoIterator<Item = Edit>) -> Interview {
    edits.into_iter().for_each(|edit| drop(interview.apply(&edit, via, 0).unwrap()));
    interview
}

fn answer(question: &str, selected: &[usize], text: &str) -> Edit {
    let draft = Draft { selected: selected.to_vec(), ..Draft::saying(text) };
    Edit::Answer { question: question.into(), draft, phrase: None }
}

/// What a person reads, and what a script does.
fn written(interview: &Interview) -> (String, Value) {
    let page = snapshot::page(interview, &Origin::default());
    let (shown, data) = page.split_once(SCRIPT).unwrap();
    let data = data.split_once("</script>").unwrap().0;
    (shown.split_once("<body>").unwrap().1.to_owned(), serde_json::from_str(data).unwrap())
}

fn reopen(page: &str) -> Result<Call, SnapshotError> {
    snapshot::read_page(page.as_bytes(), &|path| Ok(format!("/saved/{path}")))
}

fn theirs(data: Value) -> Result<Call, SnapshotError> {
    reopen(&format!(
        "<script>1</script><SCRIPT id='pi-interview-data' type='application/json'>{data}</SCRIPT>"
    ))
}

#[test]
fn the_data_has_the_shape_that_pi_interviews_scripts_read() {
    let mut interview = open(json!({"title": "Harbour", "description": "Tides", "questions": [
        {"id": "boat", "question": "Boat?", "options": ["Sloop", "Ketch"], "recommended": "Ketch"},
        {"id": "gear", "question": "Gear?", "type": "multi", "options": ["Rope", "Net"]},
        {"id": "why", "question": "Why?"},
    ]}));
    let analysis = Analysis { option: 1, prompt: "Fast?".into(), reply: "Not **very**".into() };
    interview.entries[0].response.analyses.push(analysis);
    let unsent =
        Edit::Type { question: "why".into(), text: "half a thought".into(), question_version: 0 };
    let edits = [answer("boat", &[0], ""), answer("gear", &[1], "a bucket"), unsent, Edit::Submit];
    let (shown, data) = written(&after(interview, Via::Browser, edits));

    assert_eq!((&data["title"], &data["description"]), (&json!("Harbour"), &json!("Tides")));
    let boat = json!({"id": "boat", "type": "single", "question": "Boat?",
        "options": ["Sloop", "Ketch"], "recommended": "Ketch"});
    assert_eq!(data["questions"][0], boat);
    let answers = data["savedAnswers"].as_array().unwrap();
    let values: Vec<&Value> = answers.iter().map(|answer| &answer["value"]).collect();
    assert_eq!(values, [&json!("Sloop"), &json!(["Net", "a bucket"])]);
    assert_eq!(
        data["savedOptionInsights"][0]["optionKey"],
        data["optionKeysByQuestion"]["boat"][1]
    );
    assert_eq!(data["wasSubmitted"], true);
    for words in ["Submitted.", "2 of 3", "never sent", "half a thought", "<strong>very</strong>"] {
        assert!(shown.contains(words), "{words} is not in {shown}");
    }
}

#[test]
fn only_a_persons_submit_reads_as_their_answer() {
    let interview = open(json!(["Name?", "Port?"]));
    let edits =
        || [answer("q1", &[], "Tern"), Edit::Skip { question: "q2".into(), question_version: 0 }];
    let entered = after(interview.clone(), Via::Terminal, edits());
    for unsent in [entered.clone(), after(entered, Via::Terminal, [Edit::Cancel])] {
        let (shown, data) = written(&unsent);
        assert!(shown.contains("Unconfirmed draft") && shown.contains("Skipped, unconfirmed"));
        assert!(shown.to_lowercase().contains("not submitted") && !shown.contains("Answered"));
        assert_eq!(data["wasSubmitted"], false);
    }
    let (shown, data) =
        written(&after(interview, Via::Cli, edits().into_iter().chain([Edit::Submit])));
    assert!(shown.contains("Submitted by a script") && shown.contains("Answered by a script"));
    assert_eq!(data["savedAnswers"][0]["via"], "cli");
}

#[test]
fn pi_interviews_answers_come_back_as_drafts() {
    let call = theirs(json!({
        "questions": [
            {"id": "boat", "type": "single", "question": "Boat?", "options": ["Other", "Sloop", "Ketch (Recommended)"]},
            {"id": "own", "type": "single", "question": "Port?", "options": ["Oban", "Wick"]},
            {"id": "gear", "type": "multi", "question": "Gear?", "options": ["Rope", "Net"]},
            {"id": "why", "type": "text", "question": "Why?"},
            {"id": "map", "type": "image", "question": "Map?", "media": {"type": "image", "src": "images/bay.png"}},
        ],
        "savedAnswers": [
            {"id": "boat", "value": {"option": "Ketch (Recommended)", "note": "used"}},
            {"id": "own", "value": "oban"},
            {"id": "gear", "value": ["Net", "a bucket"], "attachments": ["images/net.png"]},
            {"id": "why", "value": "images/not-a-path.png"},
            {"id": "map", "value": ["images/map.png"]},
        ],
        "savedOptionInsights": [{"id": "i", "questionId": "boat", "optionKey": "b", "optionText": "Sloop",
            "prompt": "Cost?", "summary": "Low.", "bullets": ["One mast"]}],
        "optionKeysByQuestion": {"boat": ["a", "b", "c"]},
        "savedAt": "2026-01-20T14:15:23.000Z", "wasSubmitted": true, "savedFrom": {"cwd": "/x", "branch": null},
    }))
    .unwrap();
    assert_eq!(call.repairs, [""; 0]);
    let drafts: Vec<Draft> = call.saved.iter().map(|it| it.draft.clone()).collect();
    let attached = |path: &str| vec![format!("/saved/images/{path}")];
    let clarifications = vec![Clarification { option: 1, text: "used".into() }];
    let expected = [
        Draft { clarifications, ..Draft::choosing(vec![1]) },
        Draft::saying("oban"),
        Draft { selected: vec![1], attachments: attached("net.png"), ..Draft::saying("a bucket") },
        Draft::saying("images/not-a-path.png"),
        Draft { attachments: attached("map.png"), ..Draft::default() },
    ];
    assert_eq!(drafts, expected);
    let analysis =
        Analysis { option: 0, prompt: "Cost?".into(), reply: "Low.\n\n- One mast".into() };
    assert_eq!(call.saved[0].analyses, [analysis]);
    assert!(call.request.questions[4].context.as_ref().unwrap().contains("/saved/images/bay.png"));
}

#[test]
fn text_that_the_answer_does_not_use_comes_back_too() {
    let clarify = |option, text: &str| Edit::Clarify {
        question: "q1".into(),
        option,
        text: text.into(),
        question_version: 0,
    };
    let typed =
        |text: &str| Edit::Type { question: "q1".into(), text: text.into(), question_version: 0 };
    let boat = json!({"question": "Boat?", "options": ["Sloop", "Ketch"]});
    let edits = [typed("a raft"), clarify(0, "if cheap"), answer("q1", &[1], "")];
    let entered = after(open(json!([boat])), Via::Terminal, edits);
    let live = open(json!({"wait": false, "questions": ["Why?"]}));
    for interview in [
        entered.clone(),
        after(entered, Via::Terminal, [Edit::Submit]),
        after(live, Via::Terminal, [answer("q1", &[], "sent"), typed("sent, and more")]),
    ] {
        let recovery = snapshot::recovery(&interview, &Origin::default());
        let recovered = snapshot::read_recovery(recovery.as_bytes(), &|path| Ok(path.into()));
        for call in [reopen(&snapshot::page(&interview, &Origin::default())), recovered] {
            assert_eq!(call.unwrap().saved[0].draft, interview.entries[0].response.draft);
        }
    }
}

#[test]
fn a_damaged_file_says_what_is_wrong() {
    let with = |name: &str, part: Value| theirs(json!({"questions": ["Why?"], name: part}));
    let thirteen = json!([{"id": "q1", "attachments": vec!["a.png"; 13]}]);
    let cases = [
        (reopen("<p>Hello</p>"), "no saved interview"),
        (reopen(&format!("{SCRIPT}{{\"questions\": [")), "cut off"),
        (reopen(&format!("{SCRIPT}{{]</script>")), "not a JSON object"),
        (theirs(json!({"questions": []})), "nothing to ask"),
        (with("savedAnswers", json!(7)), "savedAnswers is damaged"),
        (with("savedAnswers", thirteen), "at most 12 images"),
        (with("savedAnswers", json!([{"id": "q1", "value": "x".repeat(2 << 20)}])), "1 MiB"),
        (with("querent", json!({"entered": {"q1": {"selected": [4]}}})), "no such option"),
    ];
    for (outcome, words) in cases {
        let said = outcome.unwrap_err().to_string();
        assert!(said.contains(words), "{words} is not in {said}");
    }
}

fn words() -> impl Strategy<Value = String> {
    let pieces = vec![
        "same",
        "Same",
        "a, b",
        "<blink>",
        "</script>",
        "<!--",
        "\" onload=\"",
        "&amp;",
        "确认",
        "\n",
        " ",
        "`",
        "{",
        "[x](javascript:1)",
    ];
    prop::collection::vec(prop::sample::select(pieces), 0..3)
        .prop_map(|it| format!("w{}", it.concat()))
}

fn question() -> impl Strategy<Value = (Value, Draft, String)> {
    let option = (words(), prop::option::of(words()), any::<bool>()).prop_map(
        |(label, preview, flag)| json!({"label": label, "preview": preview, "recommended": flag}),
    );
    let kind = prop::sample::select(vec!["single", "multi", "text", "number", "confirm"]);
    let options = prop::collection::vec(option, 3);
    let ticks = prop::sample::subsequence(vec![0, 1, 2], 0..=3);
    (kind, options, ticks, [words(), words(), words()]).prop_map(
        |(kind, options, mut selected, [text, typed, note])| {
            let options = ["single", "multi"].contains(&kind).then_some(options);
            selected.retain(|at| options.is_some() || (kind == "confirm" && *at < 2));
            selected.truncate(if kind == "multi" { 3 } else { 1 });
            let clarify = |option: &usize| Clarification { option: *option, text: note.clone() };
            let clarifications = selected.iter().map(clarify).collect();
            let question = json!({"question": text, "header": text, "section": text,
                "context": typed, "type": kind, "options": options});
            (question, Draft { selected, clarifications, ..Draft::saying(typed) }, note)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_was_entered_stays_text_and_comes_back_unsent(
        cases in prop::collection::vec(question(), 1..5), title in words(), submits: bool,
    ) {
        let questions: Vec<&Value> = cases.iter().map(|(question, ..)| question).collect();
        let mut interview = open(json!({"title": title, "questions": questions}));
        interview.note = title;
        for (at, (_, draft, note)) in cases.iter().enumerate() {
            let response = &mut interview.entries[at].response;
            (response.draft, response.note, response.edited) = (draft.clone(), note.clone(), true);
            let question = format!("q{}", at + 1);
            let commit = Edit::Answer { question, draft: draft.clone(), phrase: None };
            interview = after(interview, Via::Terminal, submits.then_some(commit));
        }
        let interview = after(interview, Via::Terminal, submits.then_some(Edit::Submit));

        let page = snapshot::page(&interview, &Origin::default());
        prop_assert_eq!(page.matches("</script").count(), 1);
        for markup in ["<blink", "<!--", "href=\"javascript", "\" onload=\""] {
            prop_assert!(!page.contains(markup), "{}", markup);
        }
        let recovery = snapshot::recovery(&interview, &Origin::default());
        prop_assert!(snapshot::is_recovery(recovery.as_bytes()));
        let recovered = snapshot::read_recovery(recovery.as_bytes(), &|path| Ok(path.into()));
        for call in [reopen(&page).unwrap(), recovered.unwrap()] {
            let again = Interview::new(call, Policy::default(), 0);
            prop_assert_eq!((&again.meta, &again.note), (&interview.meta, &interview.note));
            for ((new, old), (_, draft, note)) in again.entries.iter().zip(&interview.entries).zip(&cases) {
                prop_assert_eq!(&new.question, &old.question);
                prop_assert_eq!((&new.response.draft, &new.response.note), (draft, note));
                prop_assert!(new.response.decision.is_none());
            }
        }
    }
}
