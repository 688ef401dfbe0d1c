//! Rich content: how each kind of block looks, and that all of it can be read.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use querent_tui::{Palette, Tone};
use serde_json::{Value, json};

use crate::*;

const CODE: &str = "```ts title=Fetching file=src/tides.ts lines=9-12 highlights=3 caption='As it is now'\n\
    export async function tides(port: string) {\n  // Throws when the feed is down\n  return await feed.get(`/tides/${port}`, 5000);\n}\n```";
const DIFF: &str = "```diff\n--- a/tides.ts\n+++ b/tides.ts\n@@ -1,2 +1,2 @@\n const url = base + port;\n-return feed.get(url);\n+return cache.get(url);\n```";
const TABLE: &str = "```table highlights=1\n| Store | Read | Notes |\n|---|--:|---|\n\
    | SQLite | 0.1 ms | One file beside the service, and nothing to run |\n| Redis | 12.9 ms | Shared between replicas |\n```";
const WIDE_TABLE: &str = "| Harbour | January | February | September | October | November | December |\n\
    |-|-|-|-|-|-|-|\n| 北港 | 1.1 | 2.2 | 3.3 | 4.4 | 5.5 | spring |";
const FLOW: &str = "```mermaid\ngraph LR\n  A[Gateway] --> B[Auth]\n  A -->|miss| C[Tides]\n  C --> D[(Cache)]\n```";
const SEQUENCE: &str = "```mermaid\nsequenceDiagram\n  Browser->>Gateway: GET /tides\n  Gateway->>Tides: fetch\n  Tides->>Warehouse: query\n  Warehouse-->>Browser: table\n```";
const GIF: &str = "data:image/gif;base64,R0lGODlhAgADAAAAACwAAAAAAgADAAACADs=";

fn chart(kind: &str, datasets: Value) -> String {
    let data = json!({"labels": ["Mon", "Tue", "Wed", "Thu"], "datasets": datasets});
    format!("```chart\n{}\n```", json!({"type": kind, "data": data}))
}

fn showing(context: &str) -> Person {
    ask(json!({"question": "Look", "type": "info", "context": context}))
}

fn previewing(preview: &str) -> Person {
    ask(json!({"question": "Which?", "options": [{"label": "This", "preview": preview}, "That"]}))
}

fn placed() -> Value {
    let context = "Above.\n```md position=below\nBelow.\n```\n```md position=side\nBeside.\n```";
    json!({"question": "Which?", "context": context, "options": ["This", "That"]})
}

fn blocks(width: usize) -> String {
    let one = json!([{"label": "Requests", "data": [31, 18.5, 0, 6]}]);
    let two = json!([{"label": "High", "data": [4, 9, 7, 12]}, {"label": "Low", "data": [-3, 1, null, -1]}]);
    let html = "```html\n<style>p{}</style><h1>Tides</h1><p title='a>b'><b>High</b> at 14:20 &amp; 02:45</p><ul><li>One<li>Two</ul><script>go()</script>\n```";
    let scenes = [
        ("code", showing(CODE)),
        ("diff", showing(DIFF)),
        ("table", showing(TABLE)),
        ("wide table", showing(WIDE_TABLE)),
        ("flowchart", showing(FLOW)),
        ("sequence", showing(SEQUENCE)),
        (
            "states",
            showing("```mermaid\nstateDiagram-v2\n[*] --> Open\nOpen --> Sent: submit\n```"),
        ),
        ("bar chart", showing(&chart("bar", one.clone()))),
        ("grouped bars", showing(&chart("bar", two.clone()))),
        ("line chart", showing(&chart("line", two))),
        ("pie chart", showing(&chart("pie", one))),
        ("html", showing(html)),
        (
            "svg",
            showing(
                "```svg\n<svg aria-label=\"A wave\"><text>Sea <tspan>level</tspan></text></svg>\n```",
            ),
        ),
        (
            "images",
            showing(&format!(
                "![Home](shots/home.png)\n\n```image alt=Dot\n{GIF}\n```\n![](https://example.com/a.png)"
            )),
        ),
        ("source", showing("```md showSource file=NOTES.md\n# Version 2\n```")),
        ("broken diagram", showing("```mermaid\ngraph LR\n  A --> [\n```")),
        ("other diagram", showing("```mermaid\npie\n  \"Ebb\": 1\n```")),
        ("broken chart", showing("```chart\n{\"type\": \"bar\"}\n```")),
        ("preview", previewing(CODE)),
        ("positions", ask(placed())),
    ];
    let draw = |(name, person): (&str, Person)| {
        let screen = person.at(width, 60).waits().screen();
        let lines: Vec<&str> = screen.lines().collect();
        format!("{name}\n{}\n", lines[2..lines.len() - 1].join("\n"))
    };
    scenes.map(draw).concat()
}

#[test]
fn blocks_at_40() {
    insta::assert_snapshot!(blocks(40));
}

#[test]
fn blocks_at_80() {
    insta::assert_snapshot!(blocks(80));
}

#[test]
fn blocks_at_160() {
    insta::assert_snapshot!(blocks(160));
}

fn painted(person: &mut Person, tones: &[Tone]) -> String {
    let tones = tones.iter().map(|tone| (*tone, format!("<{tone:?}>"))).collect();
    let palette = Palette { tones, ..Palette::default() };
    person.frame().iter().map(|line| palette.paint(line)).collect()
}

#[test]
fn code_shows_at_once_and_takes_its_colours_later() {
    let mut person = showing(CODE);
    let first = painted(&mut person, &[Tone::Keyword]);
    assert!(first.contains("export async function") && !first.contains("<Keyword>"));
    assert!(person.panel.next_change(0) < 100);
    let later = painted(person.waits(), &[Tone::Keyword, Tone::Function, Tone::Muted]);
    for piece in ["<Keyword>export", "<Function>tides", "<Muted>// Throws"] {
        assert!(later.contains(piece), "{piece} is not in {later:?}");
    }
    person = person.at(60, 24);
    assert!(painted(&mut person, &[Tone::Keyword]).contains("<Keyword>export"));
    assert_eq!(person.panel.next_change(0), 1000, "a resize starts no work again");
}

#[test]
fn a_diff_is_coloured_and_its_changed_words_are_bold() {
    let screen = painted(&mut showing(DIFF), &[Tone::Success, Tone::Error]);
    assert!(
        screen.contains("<Error>\x1b[1mfeed\x1b[0m<Error>.get")
            && screen.contains("<Success>+return ")
    );
}

/// The core, the form and snapshots are tested on the same diffs.
#[test]
fn each_line_of_a_diff_has_the_colour_of_its_kind() {
    let diffs: Value =
        serde_json::from_str(include_str!("../../../core/tests/diffs.json")).unwrap();
    let tones = [Tone::Text, Tone::Muted, Tone::Accent, Tone::Success, Tone::Error];
    let tones = tones.iter().map(|tone| (*tone, format!("<{tone:?}>"))).collect();
    let palette = Palette { tones, ..Palette::default() };
    for diff in diffs.as_array().unwrap() {
        let lines: Vec<(String, String)> = serde_json::from_value(diff["lines"].clone()).unwrap();
        let source: String = lines.iter().map(|(_, text)| format!("{text}\n")).collect();
        let frame = showing(&format!("```patch\n{source}```")).at(80, 40).frame();
        let mut rows = frame.iter();
        for (kind, text) in lines.iter().filter(|(_, text)| !text.is_empty()) {
            let row = rows.find(|row| row.text().trim() == text.trim()).unwrap();
            let expected = match kind.as_str() {
                "file-header" if !text.starts_with(['-', '+']) && !text.contains("index ") => {
                    "Text"
                }
                "file-header" | "no-newline" => "Muted",
                "hunk-header" => "Accent",
                "added" => "Success",
                "removed" => "Error",
                _ => "Text",
            };
            let painted = palette.paint(row);
            let last_tone = painted.rsplit(['<', '>']).nth(1);
            assert_eq!(last_tone, Some(expected), "{}: {text}", diff["name"]);
        }
    }
}

#[test]
fn html_shows_the_text_that_a_browser_would() {
    let html = "```html\n<!-- <p>hidden</p> --><script>if (a<b) hide('</p>')</script>\n\
        <table><tr><th>1 < 2</th><td>&copy &#27;[2J3</td><td>4</td></tr></table>\n\
        <INPUT\nPLACEHOLDER=Name>\n```";
    let screen = showing(html).sees("1 < 2 | © 3 | 4").sees("[Name]").screen();
    assert!(!screen.contains("hid"), "{screen}");
}

#[test]
fn text_is_shown_however_deeply_it_is_nested() {
    let context =
        format!("{}- first\n\n{}second{}", "> ".repeat(3000), "**a ".repeat(50), " b**".repeat(50));
    showing(&context).at(80, 40).waits().sees("first").sees("second");
}

#[test]
fn a_long_diff_takes_keys_before_it_is_set_and_is_read_to_its_end() {
    let diff: String = (1..=5000).map(|n| format!("+let line_{n} = {n};\n")).collect();
    let mut person = previewing(&format!("```diff\n{diff}```"));
    let first = person.screen();
    assert!(first.contains("line_1 ") && !first.contains("↓ 49"), "{first}");
    person.send(DOWN).sees("❯ 2. That").send(UP).waits().sees("↓ 49");
    person.send(CTRL_P).waits().send(END).sees("line_5000 ");
}

#[test]
fn what_is_too_wide_scrolls_both_ways_on_the_smallest_screen() {
    let mock_up = format!("```\n┌{}┐ corner\n```", "─".repeat(90));
    for (source, last) in [(SEQUENCE, "Warehouse"), (WIDE_TABLE, "spring"), (&mock_up, "corner")] {
        for person in [showing(source), previewing(source)] {
            let mut person = person.at(40, 12);
            assert!(!person.send(CTRL_P).waits().sees("›").screen().contains(last));
            person.send(&RIGHT.repeat(9)).sees(last).sees("‹");
            assert!(!person.send(&LEFT.repeat(9)).screen().contains('‹'));
            person.send("\r").is_still_asked();
        }
    }
}

#[test]
fn a_cut_context_is_reached_past_a_preview() {
    let options = json!([{"label": "This", "preview": "Small"}]);
    let mut person =
        ask(json!({"question": "Q?", "context": SEQUENCE, "options": options})).at(40, 12);
    person.waits().send(CTRL_P).sees("Small").sees("ctrl+p context").send(CTRL_P).waits();
    person.send(&RIGHT.repeat(9)).sees("Warehouse").send(CTRL_P).sees("❯ 1. This");
}

#[test]
fn every_type_of_choice_has_previews_beside_it() {
    for kind in ["single", "multi", "confirm"] {
        let options =
            json!([{"label": "Yes", "preview": "First"}, {"label": "No", "preview": "Second"}]);
        let mut person = ask(json!({"question": "Q?", "type": kind, "options": options}));
        let screen = person.send("2").screen();
        assert!(
            screen.lines().any(|it| it.contains("Yes") && it.ends_with("│ Second")),
            "{screen}"
        );
    }
}

fn any_block() -> impl Strategy<Value = String> {
    let value = prop_oneof![
        any::<f64>().prop_map(|it| json!(it)),
        (-9..9).prop_map(|it| json!(it)),
        prop::sample::select(vec![json!(null), json!("7"), json!({"x": "漢\u{1b}[2J", "y": 1})]),
    ];
    let sets = prop::collection::vec(prop::collection::vec(value, 0..7), 1..3);
    let charts = ("bar|line|pie", sets).prop_map(|(kind, sets)| {
        chart(&kind, sets.into_iter().map(|data| json!({"data": data})).collect())
    });
    let body = "(\n|\n[-+]|\t| |[a-c]{1,12}|漢İ|e\u{301}|<|>|<p alt=|</|\"|&#27;|&|;|\\||\n\\|-\\|-\\|\n|─|graph LR\n|-->){0,24}";
    let fences = ("diff|html|rs|table|mermaid|image|", body)
        .prop_map(|(kind, body)| format!("```{kind} lines=99 {{1,2}}\n{body}\n```"));
    prop_oneof![1 => charts, 2 => fences]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_block_spills_over_or_lets_a_code_through(block in any_block(), width in 1..100_usize) {
        let mut person = previewing(&block).at(width, 30);
        for key in ["", CTRL_P, RIGHT] {
            for line in person.send(key).waits().frame() {
                let text = line.text().replace('\t', "    ");
                prop_assert!(line.width() <= width && !text.contains(char::is_control), "{text:?}");
            }
        }
    }
}

#[test]
fn a_preview_that_does_not_fit_says_how_to_expand_it_on_the_smallest_screen() {
    let option = json!({"label": "Long", "recommended": true, "preview": "line\n\n".repeat(30)});
    let question = json!({"question": "Which?", "options": [option]});
    ask(json!([question, "Why?"])).at(40, 12).sees("ctrl+p expand");
}

#[test]
fn a_mock_up_without_a_fence_keeps_its_shape_and_scrolls_sideways() {
    let edge = format!("+{}+", "-".repeat(60));
    let mut person = previewing(&format!("{edge}\n| Name {:>53} |\n{edge}", "[Save]"));
    let screen = person.sees("│ | Name  ").sees("Cut off · ctrl+p expand").screen();
    assert_eq!(screen.matches('›').count(), 3, "{screen}");
    person.at(40, 12).send(CTRL_P).send(&RIGHT.repeat(3)).sees("[Save] |");
}

#[test]
fn code_and_emphasis_are_drawn_in_a_question_and_its_options_and_sent_as_written() {
    let option =
        json!({"label": "Use `pnpm`", "description": "**Much** faster on src/*.ts, a/*.ts"});
    let mut person = ask(json!({"question": "Replace `npm`?", "options": [option, "No"]}));
    person.sees("Replace npm?").sees("1. Use pnpm").sees("Much faster on src/*.ts, a/*.ts");
    assert!(painted(&mut person, &[Tone::Code]).contains("<Code>\x1b[1mpnpm"));
    assert_eq!(person.send("\r").result(), "Replace `npm`?: Use `pnpm`");
}

/// Work that grew with the square of its length would take many minutes.
#[test]
fn a_very_long_paragraph_is_read_to_its_end() {
    let log: String = (0..20_000).map(|n| format!("at `step` {n}\n")).collect();
    showing(&log).waits().send(CTRL_P).waits().send(END).sees("at step 19999");
}
