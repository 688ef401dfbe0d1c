//! The reader. `calls.jsonl` holds model-written calls, each with its right reading.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use querent_core::tool::{self, Schema};
use querent_core::{Fence, Kind, limits, read, text};
use serde_json::{Value, json};

fn understood(call: Value) -> Value {
    serde_json::to_value(read(call.to_string().as_bytes()).unwrap()).unwrap()
}

fn error_of(call: impl ToString) -> String {
    read(call.to_string().as_bytes()).unwrap_err().to_string()
}

#[test]
fn sample_calls_read_as_stated() {
    for line in include_str!("calls.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (name, file) = (&case["name"], case["file"].as_str().unwrap());
        if let Some(named) = case["refusal_names"].as_str() {
            let error = read(file.as_bytes()).unwrap_err();
            let mut said = error.problems.iter().map(|it| format!("{} {}", it.path, it.message));
            assert!(said.any(|problem| problem.contains(named)), "{name}: {error}");
            continue;
        }
        let call = read(file.as_bytes()).unwrap_or_else(|error| panic!("{name}: {error}"));
        let reading = call.request.questions.iter().map(|question| {
            let mut seen = json!({"type": question.kind, "question": question.text});
            if matches!(question.kind, Kind::Single | Kind::Multi) {
                let options = question.options.iter();
                seen["options"] = options.clone().map(|it| it.label.clone()).collect();
                seen["recommended"] =
                    options.filter(|it| it.recommended).map(|it| it.label.clone()).collect();
            }
            seen
        });
        assert_eq!(reading.collect::<Value>(), case["reads"], "{name}");
        let shown = serde_json::to_string(&call.request).unwrap();
        assert!(shown.contains(case["shows"].as_str().unwrap_or_default()), "{name}: {shown}");
    }
}

#[test]
fn ids_types_and_values_are_filled_in_and_a_plain_call_needs_no_repair() {
    let call = understood(json!({"questions": [
        {"question": "A?", "options": ["x"]}, {"question": "B?", "id": "q3"}, {"question": "C?"},
    ]}));
    let expected = json!([
        {"id": "q1", "type": "single", "question": "A?", "options": [{"label": "x", "value": "x"}]},
        {"id": "q3", "type": "text", "question": "B?"},
        {"id": "q4", "type": "text", "question": "C?"},
    ]);
    assert_eq!(call, json!({"request": {"wait": true, "questions": expected}, "repairs": []}));
}

#[test]
fn json_in_a_string_is_read_at_every_level() {
    let option = json!({"label": "x"}).to_string();
    let question = json!({"question": "A?", "options": json!([option]).to_string()}).to_string();
    let call = json!(json!({"questions": json!([question]).to_string()}).to_string());
    assert_eq!(understood(call)["request"]["questions"][0]["options"][0]["label"], "x");
}

#[test]
fn labels_that_look_like_json_stay_labels() {
    let labels = ["[]", "{\"a\": 1}", "[x] done", "`null`"];
    let call = understood(json!({"question": "Which default?", "options": labels}));
    let options = call["request"]["questions"][0]["options"].as_array().unwrap();
    assert_eq!(options.iter().map(|it| it["label"].as_str().unwrap()).collect::<Vec<_>>(), labels);
}

#[test]
fn an_error_names_every_problem_by_path_with_an_example() {
    let said = error_of(json!({"questions": [
        {"options": ["a", {"preview": "no label"}]},
        {"question": "B?", "type": "mulit", "dangerous": "very"},
        {"question": "C?", "when": {"id": "nope", "is": "a"}, "dependsOn": ["q9"]},
        {"question": "D?", "when": {"id": "q1", "is": ["b"]}, "options": "x, y"},
    ]}));
    for expected in [
        "questions[0].question: missing",
        "questions[0].options[1].label: missing",
        "did you mean \"multi\"?",
        "questions[1].dangerous: expected true or false, got \"very\"",
        "questions[2].when: no question has the id \"nope\"",
        "questions[2].dependsOn: no question has the id \"q9\"",
        "questions[3].when: \"b\" is not an option",
        "questions[3].options: one string could be one option or several",
        tool::EXAMPLE,
    ] {
        assert!(said.contains(expected), "{expected} is not in:\n{said}");
    }
    assert!(read(tool::EXAMPLE.as_bytes()).is_ok());
}

#[test]
fn circles_and_forward_conditions_are_refused() {
    let said = error_of(json!({"questions": [
        {"question": "A?", "dependsOn": "q2", "when": {"id": "q2", "is": "x"}},
        {"question": "B?", "dependsOn": "q1"},
    ]}));
    assert!(said.contains("questions[0].when: must name a question that comes earlier"));
    assert!(said.contains("questions[1].dependsOn: leads into a circle"));
}

#[test]
fn an_empty_call_gets_the_field_guide() {
    for empty in ["{}", "", "{\"questions\": []}"] {
        assert!(error_of(empty).contains(tool::FIELD_GUIDE), "{empty}");
    }
}

#[test]
fn answers_that_the_model_filled_in_are_ignored_and_it_is_told() {
    let call = understood(json!({
        "questions": [{"question": "Go?", "type": "confirm", "answer": "yes"}], "answers": {"q1": "yes"},
    }));
    let expected = ["answers", "questions[0].answer"]
        .map(|it| format!("{it}: ignored; only the person answers"));
    assert_eq!(call["repairs"], json!(expected));
}

#[test]
fn each_limit_is_refused_by_name_and_not_before() {
    let questions = |count| json!({"questions": vec!["Why?"; count]});
    let options = |count| json!({"question": "Which?", "options": vec!["x"; count]});
    let nested = |depth: usize| {
        format!(
            r#"{{"questions":["Why?"],"x":{}{}}}"#,
            "[".repeat(depth - 1),
            "]".repeat(depth - 1)
        )
    };
    understood(questions(limits::QUESTIONS));
    understood(options(limits::OPTIONS));
    assert!(read(nested(limits::NESTING).as_bytes()).is_ok());
    assert!(error_of(questions(limits::QUESTIONS + 1)).contains("the limit is 200 a call"));
    assert!(error_of(options(limits::OPTIONS + 1)).contains("the limit is 500 a question"));
    assert!(error_of(nested(limits::NESTING + 1)).contains("nesting limit of 32"));
    assert!(error_of(nested(100_000)).contains("nesting limit of 32"));
    assert!(error_of(format!("// comment\n{}", nested(100_000))).contains("Nothing was asked"));
    assert!(error_of(json!({"question": "x".repeat(limits::REQUEST_BYTES)})).contains("2 MiB"));
}

#[test]
fn cleaning_keeps_joiners_right_to_left_text_and_line_breaks() {
    let kept = "👨‍👩‍👧 می‌خواهم שלום\u{200f}\n\tnext";
    assert_eq!(text::clean(kept), kept);
    let hostile =
        "a\x1b[2Jb\x1b]8;;http://x\x1b\\c\u{9b}31md\u{202e}e\u{2066}f\x07\x1b(0g\x1b]unended";
    assert_eq!(text::clean(hostile), "abcdefgunended");
}

#[test]
fn an_invisible_character_stays_only_where_writing_needs_it() {
    for needed in [
        "❤\u{fe0f}\u{200d}🔥 👩🏽\u{200d}💻 1\u{fe0f}\u{20e3} ☺\u{fe0e}",
        "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
        "葛\u{e0100}城 क्\u{200d}ष ไทย\u{200b}ไทย ᠨ\u{180e}ᠠ بَ\u{200c}",
        "שלום C++\u{200e}",
    ] {
        assert_eq!(text::clean(needed), needed);
    }
    let invisible = "\u{ad}\u{34f}\u{61c}\u{180e}\u{200b}\u{200c}\u{200d}\u{200f}\u{2060}\u{206a}\
        \u{206d}\u{3164}\u{fe00}\u{fe0f}\u{1d173}\u{e0041}\u{e0100}\u{e0172}\u{e0fff}";
    for c in invisible.chars() {
        assert_eq!(text::clean(&format!("{c}Y{c}é{c}{c}1{c} {c}")), "Yé1 ", "{c:?}");
    }
    assert_eq!(text::clean("葛\u{e0100}\u{e0101}城\u{e0172}"), "葛\u{e0100}城");
    assert_eq!(text::clean("🔥\u{200d}\u{200d}\u{fe0f}"), "🔥\u{200d}");
}

#[test]
fn the_tool_is_small_and_plain() {
    let small = serde_json::to_string(&tool::definition(Schema::Small)).unwrap();
    assert!(small.len() <= 1100, "{} bytes", small.len());
    let full = serde_json::to_string(&tool::definition(Schema::Full)).unwrap();
    assert!(full.contains("requiresText") && !small.contains("requiresText"));
    for keyword in ["$ref", "anyOf", "oneOf", "maxLength", "maxItems"] {
        assert!(!full.contains(keyword));
    }
}

#[test]
fn content_and_media_become_fences_that_their_source_cannot_close() {
    let call = understood(json!({"question": "Q?", "context": "Intro",
        "content": {"source": "a\n~~~\nb", "lang": "ts", "file": "a b.ts", "highlights": [1, 3]},
        "media": [{"type": "table", "table": {"headers": ["A|B"], "rows": [[1, null]], "highlights": [0]}}, {"type": "image"}],
    }));
    let expected = "Intro\n\n~~~~ts file='a b.ts' highlights='1,3'\na\n~~~\nb\n~~~~\n\n\
        ~~~table highlights=1\n| A\\|B |  |\n| --- | --- |\n| 1 |  |\n~~~";
    assert_eq!(call["request"]["questions"][0]["context"], expected);
    assert_eq!(call["repairs"], json!(["media[1]: ignored; it holds nothing to show"]));

    let fence = Fence::parse("TS {2,4-9} title=\"A b\" file=x.ts");
    assert_eq!((fence.highlights(5), fence.heading()), (vec![2, 4, 5], Some("A b · x.ts".into())));
}

#[test]
fn wrappers_and_lists_in_disguise_are_opened() {
    let plain = understood(json!({"questions": [{"question": "A?", "options": ["x", "y"]}]}));
    let question = json!({"Question": "A?", "options": [], "choices": {"0": "x", "1": "y"}, "multi_select": "no"});
    for call in [
        json!({"name": "ask_human", "arguments": json!({"questions": question}).to_string()}),
        json!({"input": {"params": {"questions": {"items": [question]}}}}),
        json!({"question": "A?</parameter>\n<parameter name=\"options\">[\"x\", \"y\"]</parameter>"}),
    ] {
        let read = understood(call);
        assert_eq!(read["request"], plain["request"]);
        assert_ne!(read["repairs"], json!([]));
    }
    let utf16: Vec<u8> = "\u{feff}[\"Größe?\"]".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(&utf16).unwrap().request.questions[0].text, "Größe?");
}

#[test]
fn other_samples_of_each_kind_read_as_the_plain_call() {
    let question =
        json!({"question": "A?", "type": "multi", "options": ["x", "y"], "recommended": ["x"]});
    let call = json!({"questions": [question]});
    let with = |more: Value| {
        let mut changed = question.clone();
        changed.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        changed
    };
    let marked = |label| with(json!({"options": [label, "y"], "recommended": false}));
    for sample in [
        json!({"type": "tool_use", "id": "1", "name": "ask", "input": call}),
        json!({"function": {"name": "ask", "arguments": call.to_string()}}),
        json!({"AskUserQuestion": call}),
        json!([call]),
        json!({"questions": call.to_string()}),
        json!({"questions": format!("\u{feff}[{question}]")}),
        json!({"questions": [[question]]}),
        json!({"questions": {"question": [question]}}),
        json!({"questions": {"q1": question}}),
        json!({"questions": [{"item": question}]}),
        json!({"question": question}),
        json!({"title": "A?", "Is_Multi_Select": "true", "options": ["x (Recommended)", "y"]}),
        json!([r#"{"prompt": "A?", "kind": "Check-list", "choices": ["x [recommended]", "y"]}"#]),
        with(json!({"options": {"option": ["x", {"item": {"label": "y"}}]}})),
        with(
            json!({"options": [r#"{"Title": "x"}"#, "", "y", {"label": "Other", "description": "Say"}]}),
        ),
        with(json!({"recommended": r#"["x"]"#, "dependsOn": "[]", "dangerous": "null"})),
        with(json!({"recommended": {"label": "x"}})),
        marked("x — recommended"),
        marked("(Recommended) x"),
        marked("x（推荐）"),
    ] {
        assert_eq!(
            understood(sample.clone())["request"],
            understood(call.clone())["request"],
            "{sample}"
        );
    }
}

#[test]
fn a_block_in_a_string_is_opened_but_json_to_look_at_is_not() {
    let preview = |written: Value| {
        let call =
            json!({"question": "Q?", "options": [{"label": "a", "preview": written.to_string()}]});
        understood(call)["request"]["questions"][0]["options"][0]["preview"].clone()
    };
    assert_eq!(
        preview(json!({"type": "mermaid", "content": "graph LR"})),
        "~~~mermaid\ngraph LR\n~~~"
    );
    assert_eq!(
        preview(json!({"type": "post", "content": "hi"})),
        r#"{"type":"post","content":"hi"}"#
    );
}

#[test]
fn two_readings_are_refused() {
    for (call, named) in [
        (
            r#"{"question": "A?", "options": ["x"], "question": "B?"}"#,
            "two values for \"question\"",
        ),
        (
            r#"{"question": "A?", "type": "select_one", "multiple": true, "options": ["x"]}"#,
            "multiple:",
        ),
        (r#"{"question": "A?", "type": "multiple_choice", "options": ["x"]}"#, "type:"),
        (r#"{"questions": ["A?", "B?"], "options": ["x"]}"#, "options:"),
        (r#"{"type": "multi", "items": ["x", "y"]}"#, "nothing to ask"),
    ] {
        assert!(error_of(call).contains(named), "{}", error_of(call));
    }
}

#[test]
fn escapes_are_repaired_only_where_code_or_a_path_cannot_be_meant() {
    let text =
        |written: &str| understood(json!([written]))["request"]["questions"][0]["question"].clone();
    assert_eq!(text(r"Which caf\u00e9?"), "Which café?");
    assert_eq!(text(r#"Say "hi"?\n\nPick one."#), "Say \"hi\"?\n\nPick one.");
    for kept in [
        r"Write \u00e9 or not?",
        r"Split on \n?",
        r"Use C:\new\u1234?",
        r"Use src\uface\bin?",
        r"Split on `\n\n`?",
        "Is `a</question><parameter name=\"b\">c` valid?",
    ] {
        assert_eq!(text(kept), kept);
    }
    let code = r#"print("a\n\nb")"#;
    let call = understood(json!({"question": "Q?", "options": [{"label": "a", "preview": code}]}));
    assert_eq!(call["request"]["questions"][0]["options"][0]["preview"], code);
}

#[test]
fn other_tools_own_shapes_need_no_repair_and_keep_their_units() {
    let option = json!({"title": "a", "preview": {"type": "mermaid", "content": "graph LR"}});
    let lone = understood(
        json!({"question": "Q?", "options": [option], "allowComment": true, "displayMode": "inline", "timeout": 120000}),
    );
    assert_eq!((&lone["request"]["timeout"], &lone["repairs"]), (&json!(120), &json!([])));
    assert_eq!(
        lone["request"]["questions"][0]["options"][0]["preview"],
        "~~~mermaid\ngraph LR\n~~~"
    );
    let listed = understood(
        json!({"questions": ["Q?"], "autoResolutionMs": 90000, "converge": false, "metadata": {"source": "x"}}),
    );
    assert_eq!((&listed["request"]["timeout"], &listed["repairs"]), (&json!(90), &json!([])));
}

/// JSON made mostly of the reader's own words, so that it gets past the first check.
fn loose_json() -> impl Strategy<Value = Value> {
    const WORDS: &[&str] = &[
        "questions",
        "question",
        "options",
        "label",
        "value",
        "type",
        "id",
        "when",
        "is",
        "min",
        "max",
        "default",
        "recommended",
        "header",
        "confirm",
        "multi",
        "number",
        "yes",
        "no",
        "q1",
        "Other",
    ];
    let word = || prop::sample::select(WORDS).prop_map(String::from);
    let leaf = prop_oneof![
        4 => word().prop_map(Value::from),
        1 => ".{0,8}".prop_map(Value::from),
        1 => any::<i8>().prop_map(Value::from),
        1 => any::<bool>().prop_map(Value::from),
        1 => Just(Value::Null),
    ];
    let value = leaf.prop_recursive(3, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((word(), inner), 0..4).prop_map(Value::from_iter),
        ]
    });
    let question = prop::collection::vec((word(), value), 0..4).prop_map(|members| {
        [("question".into(), json!("Why?"))].into_iter().chain(members).collect::<Value>()
    });
    prop::collection::vec(question, 1..3).prop_map(|questions| json!({"questions": questions}))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_understood_reads_back_the_same(call in loose_json()) {
        match read(call.to_string().as_bytes()) {
            Ok(first) => {
                let second = read(&serde_json::to_vec(&first.request).unwrap()).unwrap();
                prop_assert_eq!(second.request, first.request);
            }
            Err(error) => prop_assert!(!error.problems.is_empty()),
        }
    }

    #[test]
    fn a_cut_off_call_is_never_completed(call in loose_json(), cut in any::<prop::sample::Index>()) {
        let whole = call.to_string();
        prop_assert!(read(&whole.as_bytes()[..cut.index(whole.len())]).is_err());
    }

    #[test]
    fn cleaned_text_holds_nothing_that_a_terminal_acts_on(raw in "(\\PC|\\p{Cc}|\x1b[\\[\\]P]|\u{202e}){0,30}") {
        let cleaned = text::clean(&raw);
        prop_assert!(!cleaned.chars().any(|c| text::is_unsafe(c) && c != '\n' && c != '\t'));
        prop_assert_eq!(text::clean(&cleaned), cleaned);
    }
}
