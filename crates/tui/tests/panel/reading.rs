//! Everything can be read, and nothing spills over the screen.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use querent_tui::{Input, Palette};
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::*;

fn numbered(name: &str) -> String {
    (1..=200).map(|n| format!("{name}{n}.")).collect::<Vec<_>>().join("\n")
}

#[test]
fn two_hundred_lines_can_be_read_to_the_end_wherever_they_are() {
    let long = numbered("line");
    let requests = [
        json!({"question": long, "options": ["a"]}),
        json!({"question": "Q?", "context": long, "options": ["a"]}),
        json!({"context": long, "questions": [{"question": "Q?", "options": ["a"]}]}),
        json!({"question": "Q?", "options": [{"label": "a", "description": long}, "b"]}),
        json!({"question": "Q?", "options": ["a", {"label": long}]}),
        json!({"question": "Q?", "options": [{"label": "a", "preview": long}, "b"]}),
    ];
    for (request, (width, height)) in
        requests.iter().flat_map(|it| [(it, (40, 12)), (it, (40, 6)), (it, (100, 24))])
    {
        let mut person = ask(request.clone()).at(width, height);
        let mut seen = String::new();
        while !seen.ends_with(&person.screen()) {
            seen += &person.sees("❯ 1. a").screen();
            person.send(PAGE_DOWN);
        }
        for line in long.lines() {
            assert!(seen.contains(line), "{line} never showed at {width}x{height} in {request}");
        }
    }
}

#[test]
fn the_question_the_cursor_and_the_hints_stay_while_the_body_scrolls() {
    let mut person =
        ask(json!({"question": "Which?", "context": numbered("c"), "options": ["a", "b"]}))
            .at(40, 12);
    person
        .send(PAGE_DOWN)
        .send(PAGE_DOWN)
        .sees("c13.")
        .sees("Which?")
        .sees("❯ 1. a")
        .sees("enter choose");
    person.send(DOWN).sees("Which?").sees("1. a\n ❯ 2. b");
}

#[test]
fn an_entity_cannot_smuggle_in_an_escape_code() {
    let mut person =
        ask(json!({"question": "Q?", "context": "a&#27;[2Jb&#x202e;c [d](&#27;]0;x&#7;)"}));
    for line in person.frame() {
        let painted = Palette::default().paint(&line).replace("\x1b[1m", "").replace("\x1b[4m", "");
        assert!(
            !painted.replace("\x1b[0m", "").contains(['\x1b', '\x07', '\u{202e}']),
            "{painted:?}"
        );
    }
}

#[test]
fn a_link_is_never_cut_short_by_a_small_screen() {
    let mut person = ask(json!(["Why?"])).at(40, 8);
    person
        .sees("Why?")
        .panel
        .tell(format!("http://127.0.0.1/#{}end\nForward the port.", "a".repeat(70)));
    person.sees("aend").sees("Forward the port.").send(ESC).is_still_asked().sees("Why?");
}

const KEYS: &[&str] = &[
    UP, DOWN, LEFT, ESC, PAGE_DOWN, CTRL_A, CTRL_N, CTRL_P, CTRL_S, "\r", "\r", "\t", "\n", " ",
    "/", "?", "1", "2", "\x7f", "\x17", "\x1a", "\x0b", "\x1b0", "\x1b3", "\x1b[5~", "\x1b[H",
    "\x07",
];

fn any_text() -> impl Strategy<Value = String> {
    "([a-z]{1,30}| |\n|\t|[漢字かな]|👨‍👩‍👧|🇯🇵|e\u{301}|\u{200d}|\u{fe0f}|שלום|क्षि|ｶﾞ|\\PC|\n> |\n- |\n```\n|\\*\\*|\n\\|a\\|b\\|\n\\|-\\|-\\|\n){0,14}"
}

fn any_input() -> impl Strategy<Value = Vec<Input>> {
    prop_oneof![
        8 => prop::sample::select(KEYS).prop_map(querent_tui::decode),
        1 => any_text().prop_map(|text| querent_tui::decode(&text)),
        1 => any_text().prop_map(|text| querent_tui::decode(&format!("\x1b[200~{text}\x1b[201~"))),
        1 => (0..60_usize, 0..14_usize).prop_map(|(x, y)| vec![Input::Click { x, y }]),
        1 => (-5..5_isize).prop_map(|rows| vec![Input::Wheel(rows)]),
    ]
}

fn any_size() -> impl Strategy<Value = (usize, usize)> {
    prop_oneof![(1..8_usize, 1..8_usize), (1..170_usize, 1..50_usize), Just((1, 1))]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 80, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_frame_is_ever_larger_than_the_screen(
        texts in prop::collection::vec(any_text(), 6),
        first in 0..7_usize,
        steps in prop::collection::vec((any_input(), any_size()), 1..30),
    ) {
        let named = |at: usize| format!("x{}", texts[at]);
        let options = json!([
            {"label": named(1), "description": texts[2], "preview": texts[3], "recommended": true, "reason": texts[4]},
            {"label": named(5), "requiresText": true},
        ]);
        let kinds = ["single", "multi", "confirm", "number", "text", "image", "info"];
        let questions = (0..7).map(|at| (at + first) % 7).map(|kind| json!({
            "type": kinds[kind], "question": named(0), "header": texts[kind % 6], "context": texts[3],
            "section": texts[kind % 2], "placeholder": texts[4], "dangerous": kind == 2,
            "options": if kind < 2 { options.clone() } else { json!([]) },
        }));
        let mut person = ask(json!({"title": texts[5], "context": texts[2], "questions": questions.collect::<Vec<_>>()}));
        for (inputs, (width, height)) in steps {
            person = person.at(width, height);
            for input in &inputs {
                person.input(input);
            }
            let frame = person.frame();
            prop_assert!((1..=height).contains(&frame.len()));
            for line in frame {
                let text = line.text().replace('\t', "    ");
                prop_assert!(line.width() <= width && text.width() <= width, "{text:?} at {width}");
                prop_assert!(!text.contains(char::is_control), "{text:?}");
            }
        }
    }

    #[test]
    fn any_bytes_decode_without_a_panic(data in "(\x1b|\\[|\\]|[0-9]{1,4}|[;:<?>]|[uM~mRAOP]|27;|\\PC){0,12}") {
        let inputs = querent_tui::decode(&data);
        prop_assert!(inputs.len() <= data.len());
    }
}
