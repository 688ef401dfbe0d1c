//! Other tools' calls, unknown fields, and what a repair must leave alone.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use querent_core::{Call, Draft, Edit, Interview, Policy, Request, Via, read, read_yaml};
use serde_json::{Value, json};

#[track_caller]
fn call_of(call: impl ToString) -> Call {
    let call = call.to_string();
    read(call.as_bytes()).unwrap_or_else(|error| panic!("{call}\n{error}"))
}

#[track_caller]
fn request(call: impl ToString) -> Request {
    call_of(call).request
}

#[track_caller]
fn error_of(call: impl ToString) -> String {
    read(call.to_string().as_bytes()).unwrap_err().problems[0].message.clone()
}

#[track_caller]
fn labels(call: impl ToString) -> Vec<String> {
    request(call).questions[0].options.iter().map(|it| it.label.clone()).collect()
}

#[track_caller]
fn assert_each_reads_as(pairs: Value) {
    for pair in pairs.as_array().unwrap() {
        assert_eq!(request(&pair[0]), request(&pair[1]), "{}", pair[0]);
    }
}

#[test]
fn other_tools_calls_read_as_the_native_ones() {
    let plain = json!({"question": "Q?", "options": ["a", "b"]});
    let advised = json!({"question": "Q?", "options": ["a", "b"], "recommended": "b"});
    let multi = json!({"question": "Q?", "options": ["a", "b"], "type": "multi"});
    assert_each_reads_as(json!([
        [{"question": "Q?", "follow_up": [{"text": "a", "mode": "code"}, {"text": "b"}]}, plain],
        [{"question": "Q?", "follow_up": "<suggest>a</suggest>\n<suggest mode=\"x\">b</suggest>"}, plain],
        [{"question": "Q?", "suggest": [{"answer": "a"}, {"answer": "b"}]}, plain],
        [{"questions": ["Q?"], "follow_up": [{"text": "a"}, {"text": "b"}]}, plain],
        [{"question": "Q?", "answers": ["a", "b"]}, plain],
        [{"question": "Q?", "follow_up": {"suggest": [{"#text": "a", "@_mode": "code"}, "b"]}}, plain],
        [{"text": "Q?"}, {"question": "Q?"}],
        [{"question": plain, "title": "T"}, {"questions": [plain], "title": "T"}],
        [{"type": "function_call", "call_id": "c", "name": "ask", "arguments": plain.to_string()}, plain],
        [{"question": "Q?", "options": ["a", "b"], "type": "multiple_choice", "multiSelect": true}, multi],
        [{"questions": [plain], "multiSelect": true}, multi],
        [{"questions": [plain], "recommended": "b"}, advised],
        [{"questions": ["Q?"], "type": "secret"}, {"question": "Q?", "type": "secret"}],
        [{"questions": ["Q?"], "dangerous": true}, {"question": "Q?", "dangerous": true}],
        [{"method": "select", "title": "Q?", "options": ["a", "b"]}, plain],
        [{"question": "Q?", "options": ["a", "b"], "selectionMode": "single_select"}, plain],
        [{"question": "Q?", "options": ["a", "b"], "selection_mode": "multiple"}, multi],
        [{"question": "Q?", "options": ["a", "b"], "type": "Ｍｕｌｔｉ."}, multi],
        [{"question": "Q?", "type": "multi", "items": ["a", "b"]}, multi],
        [{"question": "Q?", "choices": ["a", "b"], "recommendedChoice": "b"}, advised],
        [{"question": "Q?", "choices": ["a", "b"], "recommendedIndex": 1}, advised],
        [{"question": "Q?", "choices": ["a", "", "Other", "b"], "recommended": 3}, advised],
        [{"question": "Q?", "type": "editor", "prefill": "x"}, {"question": "Q?", "default": "x"}],
        [
            {"question": "Q?", "message": "More.", "options": ["a"], "allowFreeformInput": false},
            {"question": "Q?", "context": "More.", "options": ["a"], "allowOther": false},
        ],
        [
            {"prompt": "Q?", "type": "single", "options": [{"value": "f", "label": "Type it", "freeform": true}]},
            {"question": "Q?", "placeholder": "Type it"},
        ],
        [
            {"question": "Q?", "options": ["a", {"label": "b", "freeform": true}]},
            {"question": "Q?", "options": ["a", {"label": "b", "requiresText": true}]},
        ],
        [
            {"question": "Q?", "options": [{"label": "a", "code": {"code": "x", "lang": "ts", "file": "a.ts"}}]},
            {"question": "Q?", "options": [{"label": "a", "preview": "~~~ts file=a.ts\nx\n~~~"}]},
        ],
        [
            [plain, {"question": "R?", "showWhen": {"questionId": "q1", "equals": "b"}}],
            [plain, {"question": "R?", "when": {"id": "q1", "is": ["b"]}}],
        ],
    ]));
}

#[test]
fn each_property_of_a_schema_is_a_question() {
    let schema = json!({"type": "object", "title": "Form", "required": ["tier"], "properties": {
        "tier": {"type": "string", "title": "Tier", "description": "Which tier?", "default": "p",
                 "oneOf": [{"const": "f", "title": "Free"}, {"const": "p", "title": "Paid", "description": "By card"}]},
        "zone": {"type": "string", "enum": ["eu", "us"], "enumNames": ["Europe", "America"]},
        "tags": {"type": "array", "title": "Tags", "items": {"type": "string", "enum": ["a", "b"]}, "maxItems": 1},
        "days": {"type": "array", "items": {"anyOf": [{"const": "mo", "title": "Monday"}]}, "default": ["mo"]},
        "size": {"type": "integer", "title": "Size", "description": "In GB.", "minimum": 1, "maximum": 9},
        "sure": {"type": "boolean", "description": "Go ahead", "default": false},
        "key": {"type": "string", "format": "password", "title": "Key"},
        "name": {"anyOf": [{"type": "string"}, {"type": "null"}], "title": "Name"},
    }});
    let native = json!({"context": "Set it up.", "questions": [
        {"id": "tier", "header": "Tier", "question": "Which tier?", "default": "p",
         "options": [{"value": "f", "label": "Free"}, {"value": "p", "label": "Paid", "description": "By card"}]},
        {"id": "zone", "question": "zone", "options": [{"value": "eu", "label": "Europe"}, {"value": "us", "label": "America"}]},
        {"id": "tags", "question": "Tags", "type": "multi", "options": ["a", "b"], "context": "**maxItems:** 1"},
        {"id": "days", "question": "days", "type": "multi", "options": [{"value": "mo", "label": "Monday"}], "default": "mo"},
        {"id": "size", "question": "Size", "context": "In GB.", "min": 1, "max": 9},
        {"id": "sure", "question": "Go ahead", "type": "confirm", "default": "no"},
        {"id": "key", "question": "Key", "type": "secret"},
        {"id": "name", "question": "Name"},
    ]});
    let params = json!({"mode": "form", "message": "Set it up.", "requestedSchema": schema});
    assert_each_reads_as(json!([
        [params, native],
        [{"jsonrpc": "2.0", "id": 1, "method": "elicitation/create", "params": params}, native],
        [{"message": "Set it up.", "requested_schema": schema.to_string()}, native],
        [
            {"requestedSchema": {
                "$defs": {"Size": {"title": "Size", "enum": ["s", "m"], "enumDescriptions": ["Small", "Medium"]}},
                "properties": {
                    "one": {"anyOf": [{"$ref": "#/$defs/Size"}, {"type": "null"}]},
                    "many": {"type": "array", "items": {"allOf": [{"$ref": "#/$defs/Size"}]}},
                    "pin": {"type": "string", "writeOnly": true},
                },
            }},
            [
                {"id": "one", "question": "one", "options": {"s": "Small", "m": "Medium"}},
                {"id": "many", "question": "many", "type": "multi", "options": {"s": "Small", "m": "Medium"}},
                {"id": "pin", "question": "pin", "type": "secret"},
            ],
        ],
        [{"message": "Go?", "requestedSchema": {"type": "object", "properties": {}}}, [{"question": "Go?", "type": "confirm"}]],
        [
            {"message": "How many?", "requestedSchema": {"n": {"type": ["number", "null"], "title": "Count"}}},
            [{"id": "n", "header": "Count", "question": "How many?", "type": "number"}],
        ],
    ]));
}

#[test]
fn lists_come_as_maps_pairs_and_lines() {
    let with = |options: Value| json!({"question": "Q?", "options": options});
    let described = with(
        json!([{"label": "a", "description": "One"}, {"label": "name", "description": "Two"}]),
    );
    let plain = with(json!(["a, c", "b"]));
    assert_each_reads_as(json!([
        [with(json!({"a": "One", "name": "Two"})), described],
        [with(json!([["a", "One"], ["name", "Two"]])), described],
        [with(json!({"a": {"description": "One"}, "name": {"description": "Two"}})), described],
        [with(json!([{"a": "One"}, "b"])), with(json!([{"label": "a", "description": "One"}, "b"]))],
        [with(json!({"x": {"label": "a"}})), with(json!([{"label": "a", "value": "x"}]))],
        [with(json!([{"db": "a, c"}, {"db": "b"}])), plain],
        [with(json!([["a, c", "b"]])), plain],
        [with(json!("a, c\nb\n")), plain],
        [with(json!("- a, c\r\n- b")), plain],
        [with(json!("1. a, c\n\n2. b")), plain],
        [{"questions": {"db": "Which?", "title": "Called?"}}, [{"id": "db", "question": "Which?"}, {"id": "title", "question": "Called?"}]],
        [{"questions": {"Q?": ["a, c", "b"]}}, plain],
        [{"questions": {"Q?": {"options": ["a, c", "b"]}}}, plain],
    ]));
    assert!(
        error_of(with(json!({"Fruit": ["a", "b", "c"], "Nuts": ["d"]})))
            .contains("expected an option")
    );
}

#[test]
fn marks_are_read_in_any_language_but_a_rating_or_a_condition_is_none() {
    let with = |first: Value| json!({"question": "Q?", "options": [first, "b"]});
    let advised = request(with(json!({"label": "a", "recommended": true})));
    for label in [
        "a (推奨)",
        "a（推奨）",
        "a (권장)",
        "a (Empfohlen)",
        "【推荐】a",
        "⭐ a",
        "⭐️ a (Recommandé)",
        "Recommended: a",
    ] {
        assert_eq!(request(with(label.into())), advised, "{label}");
    }
    for options in [
        ["⭐ Poor", "⭐⭐ Fair"],
        ["⭐ Star it", "🍴 Fork it"],
        ["a (not recommended)", "b (recommended for teams)"],
        ["Recommended", "Minimal"],
        ["recommended:latest", "eslint:recommended"],
    ] {
        let call = json!({"question": "Q?", "options": options});
        assert_eq!(labels(&call), options);
        assert!(request(call).questions[0].recommended().is_empty());
    }
    let numbered = json!({"question": "Q?", "options": ["1 week", "2 weeks"], "recommended": 1});
    assert!(request(numbered).questions[0].recommended().is_empty());
}

#[test]
fn material_in_an_unknown_field_is_shown_or_refused_at_every_level() {
    const WORDS: &str = "mind the gap";
    let materials = [
        json!(WORDS),
        json!(format!("one\n  {WORDS}")),
        json!(["first", WORDS]),
        json!({"deep": [{"er": WORDS}]}),
    ];
    let places = [
        "",
        "/questions/0",
        "/questions/0/options/0",
        "/questions/0/options/0/content",
        "/questions/0/media",
        "/questions/0/media/table",
        "/questions/1",
        "/questions/1/when",
    ];
    let names = [
        "warning",
        "x",
        "plan",
        "metadata",
        "icon",
        "details",
        "reason",
        "recommendation",
        "default",
        "code",
        "markdown",
        "message",
        "summary",
        "hint",
        "alternatives",
        "weight",
        "name",
    ];
    for (place, name) in places.iter().flat_map(|place| names.map(|name| (place, name))) {
        for material in &materials {
            let mut call = json!({"questions": [
                {"question": "A?", "media": {"table": {"headers": ["h"]}},
                 "options": [{"label": "a", "description": "d", "recommended": true, "reason": "r", "content": {"source": "s"}}]},
                {"question": "B?", "when": {"id": "q1", "is": "a"}},
            ]});
            call.pointer_mut(place).unwrap()[name] = material.clone();
            if let Ok(read) = read(call.to_string().as_bytes()) {
                assert!(json!(read.request).to_string().contains(WORDS), "{call}");
            }
        }
    }
}

#[test]
fn names_code_lists_and_warnings_are_material_too() {
    for (mut call, shown) in [
        (json!({"name": "prod-db-01"}), "prod-db-01"),
        (json!({"version": "2.4.1"}), "2.4.1"),
        (json!({"metadata": {"files": ["src/a.rs"]}}), "src/a.rs"),
        (json!({"mode": ["fast", "safe"]}), "safe"),
        (json!({"type": "text", "answers": ["first", "second"]}), "second"),
        (json!({"answer": "I would wait"}), "I would wait"),
        (json!({"checks": {"backup verified": false}}), "backup verified"),
        (json!({"options": [{"label": "a", "dangerous": true}]}), "dangerous: true"),
        (json!({"content": {"source": "x", "lang": "py", "type": "The old one"}}), "The old one"),
    ] {
        call["question"] = "Q?".into();
        assert!(json!(request(&call)).to_string().contains(shown), "{call}");
    }
    let quiet = json!({"question": "Q?", "name": "db_name", "version": 1, "metadata": {"source": "x", "id": "a1"}});
    assert_eq!(request(quiet), request(json!(["Q?"])));
    assert!(
        error_of(json!({"questions": ["A?", "B?"], "dangerous": true})).contains("each question")
    );
    assert!(
        error_of(json!({"interview": "i", "converge": true, "summary": "All set"}))
            .contains("info")
    );
}

#[test]
fn an_unknown_field_is_shown_under_its_name_as_it_was_written() {
    let call = call_of(json!({
        "question": "Run it?", "command": "rm src/*.o lib/*.o", "diff": "-a\n+b", "required": true,
        "files": ["a.rs", {"path": "b.rs"}], "sessionId": "s-1",
        "options": [{"label": "Go", "description": "Now", "cost": 4, "pros": ["Quick"]}, {"label": "Other", "description": "Name a command"}],
    }));
    let question = &call.request.questions[0];
    let context = "**command:** `rm src/*.o lib/*.o`\n\n**diff:**\n\n~~~diff\n-a\n+b\n~~~\n\n\
        **files:**\n\n- a.rs\n- - **path:** b.rs";
    assert_eq!(question.context.as_deref(), Some(context));
    assert_eq!(question.options[0].description.as_deref(), Some("Now\ncost: 4"));
    assert_eq!(question.options[0].preview.as_deref(), Some("**pros:**\n\n- Quick"));
    assert_eq!(question.placeholder.as_deref(), Some("Other: Name a command"));
    for told in ["command: has no meaning here, and was shown as text", "sessionId: ignored"] {
        assert!(call.repairs.iter().any(|it| it == told), "{:?}", call.repairs);
    }
    assert!(error_of(json!({"question": "Q?", "data2": vec![0; 5000]})).contains("2000 values"));
}

#[test]
fn a_follow_up_on_other_is_asked_after_own_words() {
    let call = call_of(json!([
        {"question": "A?", "options": ["a", "Other"]}, {"question": "B?", "when": {"id": "q1", "is": "other"}},
    ]));
    for (draft, asked) in [(Draft::saying("mine"), 2), (Draft::choosing(vec![0]), 1)] {
        let mut interview = Interview::new(call.clone(), Policy::default(), 0);
        let answer = Edit::Answer { question: "q1".into(), draft, phrase: None };
        interview.apply(&answer, Via::Terminal, 0).unwrap();
        assert_eq!(interview.asked().len(), asked);
    }
}

#[test]
fn numbers_and_paths_keep_their_spelling() {
    let versions = r#"{"question": "Q?", "options": [1.10, 1.1, 2.0, 1e3], "recommended": 1.10}"#;
    assert_eq!(labels(versions), ["1.10", "1.1", "2.0", "1e3"]);
    assert_eq!(request(versions).questions[0].recommended(), [0]);
    let range = request(
        r#"{"question": "Q?", "min": 0.50, "max": 1e3, "media": {"chart": {"data": [1.10]}}}"#,
    );
    assert_eq!(range.questions[0].range().unwrap(), "from 0.5 to 1000");
    assert!(range.questions[0].context.as_ref().unwrap().contains(" 1.1\n"));

    let paths = r#"{"question": "Q?", "options": ["D:\new\bin", "C:\Users\tom \"x\"", "E:\\ok", "it\'s\na"]}"#;
    assert_eq!(labels(paths), [r"D:\new\bin", r#"C:\Users\tom "x""#, r"E:\ok", "it's\na"]);
}

#[test]
fn other_languages_literals_are_read_or_named() {
    let python =
        "{'question': 'Q?', 'header': None, 'dangerous': False, 'options': ['a', \"b's\"]}";
    assert_eq!(labels(python), ["a", "b's"]);
    assert_eq!(labels("{question: `Q?`, id: undefined, options: [`a \"b\"`]}"), ["a \"b\""]);
    for (call, cause) in [
        ("{question: 'a' + 'b'}", "joined with +"),
        ("{question: `a ${b}`}", "JavaScript template"),
        ("{'question': 'Q?', 'options': ('a', 'b')}", "as in Python"),
        ("{'question': '''Q?'''}", "triple quotes"),
        ("{“question”: “Q?”}", "curly"),
        (
            "{\n\"question\": \"Say \"hi\" now\"}",
            "line 2 column 19, a comma is missing, or a quotation",
        ),
        ("{'question': 'Q?', 'dangerous': Tr", "cut off"),
        ("[\"Q?\"] Thanks!", "more follows"),
        ("question: Which: this?\n", "not valid YAML: at line 1"),
        ("id: é\nquestion: Mérge PR #12?\n", "line 2, # would cut"),
        ("question: A?\noptions:\n- #fff\n- red\n", "line 3, # would cut"),
        ("question: A?\ncontext: #1 choice\nid: a\n", "line 2, # would cut"),
        ("question: A?\noptions:\n- &mut self\n- self\n", "& would cut"),
        ("question: A?\noptions:\n- !important rule\n- none\n", "! would cut"),
        ("question: A?\nquestion: B?\n", "two values"),
        ("question: A?\n---\nquestion: B?\n", "second document"),
    ] {
        assert!(error_of(call).contains(cause), "{call}: {}", error_of(call));
    }
}

#[test]
fn yaml_reads_as_the_same_json_does() {
    let yaml = "# Harbour\n---\ntitle: Fit-out\nquestions:\n  - &base\n    question: Which? # Why\n    \
        multiSelect: yes\n    context: |\n      One\n      Two\n    options: [No, 1.10, 007, True]\n  \
        - <<: *base\n    question: 'PR #12?'\n";
    let question = |text: &str| json!({"question": text, "type": "multi", "context": "One\nTwo\n", "options": ["No", "1.10", "007", "True"]});
    let native = request(
        json!({"title": "Fit-out", "questions": [question("Which?"), question("PR #12?")]}),
    );
    assert_eq!(request(yaml), native);
    assert_eq!(
        labels("question: !!str Q?\nid: null\noptions: #two\n- null\n- undefined"),
        ["null", "undefined"]
    );
    assert_eq!(request(format!("```yaml\n{yaml}```")), native);
    assert_eq!(read_yaml(b"{question: Why not}").unwrap().request, request(json!(["Why not"])));

    let doubled =
        (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect::<String>();
    assert!(error_of(format!("a0: &a0 x\n{doubled}")).contains("too many values"));
}

/// Text made of the things that repairs look for.
fn tricky_text(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 1..5).prop_map(|pieces| pieces.concat())
}

const REPAIRED: &[&str] = &[
    "a",
    "é",
    " ",
    "\n",
    "\r",
    "\"",
    r"\n\n",
    r"\u00e9",
    "\u{200b}",
    "\u{3164}",
    "\x1b[1m",
    " (Recommended)",
    "⭐",
    r#"{"label":"a"}"#,
    "\"a \"",
];
const CODE: &[&str] = &[
    "word",
    "é",
    "1.10",
    "null",
    "True",
    "[]",
    "{\"a\": 1}",
    "a, b",
    "<b>",
    "*",
    r"C:\new\u1234",
    r"\n",
    r"a\n\nb",
    r"\d+",
    r"\u00e9",
    r#""a\n\nb""#,
    r"'\n\n'",
    r"[a-z\u00e0]",
    r"`caf\u00e9`",
    "</question>",
    "(not recommended)",
    "x\ny",
];

fn code_in_a_sentence() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(CODE), 1..5).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_repair_never_makes_two_options_equal(written in prop::collection::hash_set(tricky_text(REPAIRED), 2..7)) {
        let mut written = Vec::from_iter(written);
        written.sort();
        if let Ok(call) = read(json!({"question": "Q?", "options": written}).to_string().as_bytes()) {
            let options = &call.request.questions[0].options;
            prop_assert_eq!(options.len(), written.iter().filter(|it| !it.trim().is_empty()).count());
            prop_assert_eq!(options.iter().map(|it| &it.label).collect::<HashSet<_>>().len(), options.len());
            prop_assert_eq!(options.iter().map(|it| &it.value).collect::<HashSet<_>>().len(), options.len());
        }
    }

    #[test]
    fn a_valid_call_keeps_its_text(texts in prop::collection::vec(code_in_a_sentence(), 9)) {
        let native = json!({"title": texts[0], "context": texts[1], "wait": true, "questions": [{
            "id": "q", "header": texts[2], "type": "single", "question": texts[3], "context": format!("See {}", texts[4]),
            "options": [{"label": texts[5], "value": texts[6], "description": texts[7], "preview": texts[8]}],
        }]});
        prop_assert_eq!(json!(call_of(&native)), json!({"request": native, "repairs": []}));
    }
}
