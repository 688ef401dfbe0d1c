//! The document tree: its source positions, and the kinds of a diff's lines.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use querent_core::document::{
    Block, BlockKind, Code, DiffLineKind, FenceBody, FencedBlock, Inline, LineRange, parse,
};
use serde_json::{Value, json};

fn code(markdown: &str) -> Code {
    match parse(markdown).remove(0).kind {
        BlockKind::Fenced(FencedBlock { body: FenceBody::Code(code), .. }) => code,
        other => panic!("{other:?} is not code"),
    }
}

/// The panel, the form and snapshots are tested on the same diffs.
#[test]
fn each_line_of_a_diff_has_its_kind() {
    let diffs: Vec<Value> = serde_json::from_str(include_str!("diffs.json")).unwrap();
    for diff in diffs {
        let lines: Vec<(String, String)> = serde_json::from_value(diff["lines"].clone()).unwrap();
        let source: String = lines.iter().map(|(_, text)| format!("{text}\n")).collect();
        let code = code(&format!("```diff\n{source}```"));
        let found: Value = code.lines.iter().map(|line| json!([line.diff, line.text])).collect();
        assert_eq!(found, diff["lines"], "{}", diff["name"]);
    }
}

#[test]
fn a_fence_is_a_diff_by_its_language_or_else_by_its_file() {
    for info in ["diff", "PATCH", "diff showSource", "file=fix.patch"] {
        assert_eq!(code(&format!("```{info}\n-a")).lines[0].diff, Some(DiffLineKind::Removed));
    }
    for info in ["", "sql", "text file=fix.patch"] {
        assert_eq!(code(&format!("```{info}\n-a")).lines[0].diff, None);
    }
}

#[test]
fn shown_numbers_and_marks_are_apart_from_source_lines() {
    let code = code("\n\n```ts lines=40-43 highlights=4-9,1,3-4,0\na\nb\u{2028}b\nc\nd\n```");
    let lines: Vec<_> = code.lines.iter().map(|line| (line.line, line.marked)).collect();
    assert_eq!(lines, [(4, true), (5, false), (6, true), (7, true)]);
    assert_eq!((code.first_number, code.text().lines().count()), (Some(40), 4));
}

#[test]
fn only_web_and_mail_links_can_be_clicked() {
    let blocks = parse("[a](HTTPS://x.test)[b](mailto:b@x.test)[c](javascript:go)[d](src/a.rs)");
    let BlockKind::Paragraph { content } = &blocks[0].kind else { panic!("{blocks:?}") };
    let clickable: Vec<bool> = content.iter().map(|it| matches!(it, Inline::Link { .. })).collect();
    assert_eq!(clickable, [true, true, false, false]);
}

/// Work that grew with the square of any of these would take many minutes.
#[test]
fn large_and_deeply_nested_markdown_is_parsed_to_its_end() {
    const COUNT: usize = 30_000;
    for start in [
        format!("```diff\n{}", "@@ -1,99999 +1,99999 @@\n-a\n".repeat(COUNT)),
        format!("```ts highlights={}\n{}", "0,".repeat(3 * COUNT), "\n".repeat(3 * COUNT)),
        "```md\n".repeat(COUNT),
        "> - ".repeat(COUNT),
        "a/*b\\*_c\\.".repeat(COUNT) + "`a`",
    ] {
        let markdown = format!("{start}end");
        let blocks = parse(&markdown);
        assert_eq!(blocks[0].lines, LineRange { first: 1, last: markdown.lines().count() });
        assert!(serde_json::to_string(&blocks).unwrap().contains(r#""text":"end""#));
    }
}

/// Stands for the number of the line that it is on.
const HERE: &str = "§";

/// Markdown in which every line that holds text says its own number.
fn numbered_markdown() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(vec![
        "§ é",
        "§ *a\n  §* b  \n§\\\n§",
        "# §",
        "§\n===",
        "***",
        "```rs\n§\n\n\t§\n```",
        "~~~diff\n-§\n+§\n\n~~~",
        "```mermaid\n\n§\n```",
        "    §\n\n    §",
        "┌ §\n│ §\n\n└ §",
        "- §\n+ §",
        "| `§|a` | b |\n|-|-|\n| a | b | § |",
        "<div>§\n§</div>",
        "| § | a |\n|-|-|\n| § | b |\n| § |",
    ]);
    let block = leaf.prop_map(String::from).prop_recursive(4, 24, 3, |inner| {
        let gap = prop::sample::select(vec!["\n", "\n\n", "\n\n\n"]);
        (0..5, prop::collection::vec(inner, 1..4), gap).prop_map(|(kind, blocks, gap)| {
            let items = |marker: &str| {
                let indent = format!("\n{}", " ".repeat(marker.len()));
                let item = |it: &String| format!("{marker}{}", it.replace('\n', &indent));
                blocks.iter().map(item).collect::<Vec<_>>().join(gap)
            };
            let joined = blocks.join(gap);
            match kind {
                0 => format!("> {}", joined.replace('\n', "\n> ")),
                1 => items("- "),
                2 => items("10. "),
                3 => format!("`````md\n{joined}\n`````"),
                _ => joined,
            }
        })
    });
    (block, prop::sample::select(vec!["\n", "\r\n"])).prop_map(|(markdown, line_end)| {
        let lines = markdown.lines().zip(1..);
        lines.map(|(line, number)| line.replace(HERE, &format!("L{number}L")) + line_end).collect()
    })
}

/// Checks that the blocks lie in order within `outer`, and collects each text with its line.
fn collect_blocks(blocks: &[Block], outer: LineRange, texts: &mut Vec<(usize, String)>) {
    let mut next_free = outer.first;
    for Block { lines, kind } in blocks {
        assert!(next_free <= lines.first && lines.first <= lines.last, "{lines:?} {kind:?}");
        assert!(lines.last <= outer.last, "{lines:?} is not within {outer:?}");
        next_free = lines.last + 1;
        let already_collected = texts.len();
        match kind {
            BlockKind::Paragraph { content } | BlockKind::ItemText { content } => {
                assert_eq!(collect_inlines(content, lines.first, texts), lines.last);
            }
            BlockKind::Heading { content } => {
                collect_inlines(content, lines.first, texts);
            }
            BlockKind::Quote { blocks } => collect_blocks(blocks, *lines, texts),
            BlockKind::List { items, .. } => {
                assert_eq!(items[0].lines.first, lines.first);
                assert!(items.is_sorted_by(|a, b| a.lines.last < b.lines.first));
                for item in items {
                    collect_blocks(&item.blocks, item.lines, texts);
                }
            }
            BlockKind::Table(table) => {
                for row in [&table.head].into_iter().chain(&table.rows) {
                    for cell in &row.cells {
                        collect_inlines(cell, row.line, texts);
                    }
                }
            }
            BlockKind::Fenced(FencedBlock { body: FenceBody::Markdown { blocks }, .. }) => {
                collect_blocks(blocks, *lines, texts);
            }
            BlockKind::RawHtml(code)
            | BlockKind::Fenced(FencedBlock {
                body: FenceBody::Code(code) | FenceBody::Diagram(code),
                ..
            }) => texts.extend(code.lines.iter().map(|line| (line.line, line.text.clone()))),
            BlockKind::Rule | BlockKind::Fenced(_) => {}
        }
        for (line, text) in &texts[already_collected..] {
            assert!((lines.first..=lines.last).contains(line), "{text:?} is not in {lines:?}");
        }
    }
}

/// Returns the line on which the inlines end.
fn collect_inlines(content: &[Inline], mut line: usize, texts: &mut Vec<(usize, String)>) -> usize {
    for inline in content {
        match inline {
            Inline::Text { text } | Inline::Code { text } => texts.push((line, text.clone())),
            Inline::Emphasis { content } => line = collect_inlines(content, line, texts),
            Inline::LineBreak { line: next, .. } => line = *next,
            _ => {}
        }
    }
    line
}

fn numbers_in(text: &str) -> impl Iterator<Item = usize> {
    text.split('L').skip(1).step_by(2).map(|number| number.parse().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_text_knows_its_source_line(markdown in numbered_markdown()) {
        let mut texts = Vec::new();
        let whole = LineRange { first: 1, last: markdown.lines().count() };
        collect_blocks(&parse(&markdown), whole, &mut texts);
        let mut found = Vec::new();
        for (line, text) in &texts {
            for number in numbers_in(text) {
                prop_assert_eq!(number, *line);
                found.push(number);
            }
        }
        prop_assert_eq!(found, numbers_in(&markdown).collect::<Vec<_>>());
    }
}
