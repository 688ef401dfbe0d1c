//! What Markdown would change or drop is shown as it was written, and real Markdown still works.

use querent_core::document::{Block, BlockKind, FenceBody, Inline, parse, styled, unstyled};
use querent_core::{Interview, Origin, Policy, read};
use serde_json::json;

/// The inlines as text, with a tag around each style.
fn tagged(content: &[Inline]) -> String {
    let one = |inline: &Inline| match inline {
        Inline::Code { text } => format!("<c>{text}</c>"),
        Inline::Emphasis { content } => format!("<i>{}</i>", tagged(content)),
        Inline::Strong { content } => format!("<b>{}</b>", tagged(content)),
        Inline::Strikethrough { content } => format!("<s>{}</s>", tagged(content)),
        Inline::Link { content, .. } | Inline::InertLink { content, .. } => {
            format!("<a>{}</a>", tagged(content))
        }
        other => Inline::plain_text(std::slice::from_ref(other)),
    };
    content.iter().map(one).collect()
}

fn paragraph(markdown: &str) -> String {
    match &parse(markdown)[..] {
        [Block { kind: BlockKind::Paragraph { content }, .. }] => tagged(content),
        other => panic!("{markdown:?} is {other:?}"),
    }
}

/// One sample a line.
const LITERAL: &str = r#"src/*.ts, lib/*.ts
*.ts,*.js and *.env*
**/*.test.* or **/node_modules/**
dist/**, build/**, src/**/lib/**/x
"**/*.ts", "**/*.tsx"
packages/*/src/*/index.ts
test_*.py and *_test.go and *test*.js
s3:*, ec2:*, arn:aws:iam::*:role/*
allow '*' or '*' and "*"
count(*) > max(*)
*ptr = (int*)p
2*3*4 and x**2 + y**2
f(*args,**kwargs)
pkg/__init__.py
__pycache__ and __DEV__ and __main__.py
src/__tests__/_app_/_layout.tsx
obj.__class__.__name__
~/a,~/b and HEAD~1..HEAD~3 in ~5~10 s
C:\Users\me\.ssh
C:\*.log and D:\_work and %TEMP%\* and ..\..\.env
\\server\share\$admin and \\nas
logs\*.log and src\_app.tsx and pkg\__init__.py
app\[id]\page.tsx
^\d+\.\d+$ and \.ts$ and \(x\) and a\|b
"a\\nb" and \"quoted\"
handlers[name](request) in app/[id](admin)
[ERROR]: timeout"#;

#[test]
fn paths_globs_and_backslashes_are_shown_as_written() {
    for sample in LITERAL.lines() {
        assert_eq!(paragraph(sample), sample);
        assert_eq!(
            paragraph(&format!("See **this**: {sample} now")),
            format!("See <b>this</b>: {sample} now")
        );
        assert_eq!(tagged(&styled(sample)), sample);
        let said = Origin { said: Some(sample.into()), ..Origin::default() };
        assert_eq!(said.said_as_plain_text(), sample);
    }
    assert_eq!(paragraph("C:\\dir\\\nmake \\\nall"), "C:\\dir\\\nmake \\\nall");
}

#[test]
fn a_line_that_looks_like_a_links_definition_shows_in_a_list_and_in_a_quote() {
    let markdown =
        "- [WARN]: slow\n- fine\n\n  [INFO]: late\n- [DEBUG]: last\n\n> [ERROR]: timeout\n";
    let tree = serde_json::to_string(&querent_core::document::parse(markdown)).unwrap();
    for line in ["[WARN]: slow", "[INFO]: late", "[DEBUG]: last", "[ERROR]: timeout"] {
        assert_eq!(tree.matches(&format!("\"{line}\"")).count(), 1, "{line} in {tree}");
    }
}

#[test]
fn real_emphasis_works_in_a_context_and_in_a_label() {
    for (written, shown) in [
        ("a *b* _c_ **d** ~~e~~ `*f*`", "a <i>b</i> <i>c</i> <b>d</b> <s>e</s> <c>*f*</c>"),
        ("(*not* so), \"**yes**\".", "(<i>not</i> so), \"<b>yes</b>\"."),
        ("***both*** and **a _b_ c**", "<i><b>both</b></i> and <b>a <i>b</i> c</b>"),
        ("__Warning__ and __two words__", "<b>Warning</b> and <b>two words</b>"),
        ("**Note:** *Optional.* Go", "<b>Note:</b> <i>Optional.</i> Go"),
        ("**read**/**write** **API**s", "<b>read</b>/<b>write</b> <b>API</b>s"),
        ("**/api/users** **.env** **src/**", "<b>/api/users</b> <b>.env</b> <b>src/</b>"),
        ("**src/*.ts, lib/*.ts** go", "<b>src/*.ts, lib/*.ts</b> go"),
        ("**`a_b`** or *`c`*", "<b><c>a_b</c></b> or <i><c>c</c></i>"),
        ("这是**重要**的*事*情", "这是<b>重要</b>的<i>事</i>情"),
    ] {
        assert_eq!(paragraph(written), shown);
        assert_eq!(tagged(&styled(written)), shown);
    }
    assert_eq!(paragraph(r"\*not\* \_this\_ \`x\` \[a\] \<b\>"), "*not* _this_ `x` [a] <b>");
    assert_eq!(paragraph("\\# one\n2\\. two"), "# one\n2. two");
}

#[test]
fn a_label_has_no_other_markdown() {
    for label in
        ["1. Copy *", "> 5 * 2 * 1", "# __a__", "***", "*test*", "` `", r"\*a\* &amp; [b](c)"]
    {
        assert_eq!(unstyled(label), label);
    }
    let fenced = "Run `this`?\n```sh\necho `date` *a*\n```\n  - **Sure**";
    assert_eq!(unstyled(fenced), "Run this?\n```sh\necho `date` *a*\n```\n  - Sure");
}

#[test]
fn a_label_is_named_and_counts_as_a_number_by_what_it_shows() {
    let request = json!({"question": "How many?", "options": ["`8`", "**All** of them"]});
    let interview =
        Interview::new(read(request.to_string().as_bytes()).unwrap(), Policy::default(), 0);
    let question = &interview.entries[0].question;
    assert_eq!(question.option_labelled("8"), Some(0));
    assert_eq!(question.choices_named("all of them"), [1]);
}

fn cells(markdown: &str) -> Vec<Vec<String>> {
    let block = match parse(markdown).remove(0).kind {
        BlockKind::Quote { mut blocks } => blocks.remove(0).kind,
        BlockKind::Fenced(fenced) => match fenced.body {
            FenceBody::Markdown { mut blocks } => blocks.remove(0).kind,
            other => panic!("{other:?}"),
        },
        other => other,
    };
    let BlockKind::Table(table) = block else { panic!("{block:?}") };
    let rows = [&table.head].into_iter().chain(&table.rows);
    rows.map(|row| row.cells.iter().map(|cell| tagged(cell)).collect()).collect()
}

#[test]
fn nothing_in_a_table_is_dropped() {
    let rows = [
        ("| `a|b` | Note |", ["<c>a|b</c>", "Note"]),
        ("| `string | null` | breaks |", ["<c>string | null</c>", "breaks"]),
        ("| ``a`||b`` | `c \\| d` |", ["<c>a`||b</c>", "<c>c | d</c>"]),
        ("| a \\| b | C:\\x\\.y |", ["a | b", "C:\\x\\.y"]),
        ("| string | null | breaks |", ["string", "null | breaks"]),
        ("| ` | tick ` |", ["`", "tick `"]),
        ("a | b | c", ["a", "b | c"]),
    ];
    let mut lines: Vec<&str> = rows.iter().map(|row| row.0).collect();
    lines.insert(1, "|---|:-:|");
    for markdown in [lines.join("\n"), format!("> {}", lines.join("\r\n> "))] {
        assert_eq!(cells(&markdown), rows.map(|row| row.1));
    }
}

#[test]
fn the_cells_of_a_table_in_json_are_exact() {
    let texts = [r"a\|b", r"\\nas\*", "*a* `b` <c> [d](e) &amp; ~~f~~", r"_x_\"];
    let table = json!({"type": "table", "table": {"headers": texts, "rows": []}});
    let call = read(json!({"question": "Q?", "media": table}).to_string().as_bytes()).unwrap();
    assert_eq!(cells(call.request.questions[0].context.as_ref().unwrap()), [texts]);
}

/// The text of each block that keeps its shape, with its first line.
fn art(markdown: &str) -> Vec<(usize, String)> {
    let blocks = parse(markdown).into_iter().filter_map(|block| match block.kind {
        BlockKind::Fenced(fenced) => match fenced.body {
            FenceBody::Code(code) if code.is_text_art => {
                assert_eq!(block.lines.last, code.lines.last().unwrap().line);
                Some((code.lines[0].line, code.text()))
            }
            _ => None,
        },
        _ => None,
    });
    blocks.collect()
}

#[test]
fn a_drawing_without_a_fence_keeps_its_shape_and_the_prose_around_it_does_not() {
    for drawing in [
        "┌────────┐\n│ *Name* │\n└────────┘\n\n    ┌──┐\n    └──┘",
        "+------+------+\n| Nav  | Main |\n|------|------|\n| - a  | # b  |\n+------+------+",
        "|----------|\n| Header   |\n|----------|\n| Body     |",
        "src/\n├── __init__.py   # starts the whole of the program\n└── lib/",
        "<App>\n├── <Nav>\n└── <Main>",
        ".\n|-- a.rs\n|   `-- b.rs\n`-- c.rs",
        "src/\n  api/\n    users.ts\n  main.ts",
        "Sign in\n-------\nName: [________]\n[ OK ]  [ Cancel ]",
        "Plan     Price\nFree     0\nTeam     20",
        "[Client]\n   |\n   v\n[Server]",
    ] {
        assert_eq!(art(drawing), [(1, drawing.to_owned())]);
        let markdown = format!("# Layout\n**Like** so:\n{drawing}\n\nThat is all.");
        assert_eq!(art(&markdown), [(3, drawing.to_owned())]);
        let (blocks, count) = (parse(&markdown), markdown.lines().count());
        assert_eq!((blocks.len(), blocks[3].lines.first), (4, count), "{drawing}");
    }
    assert_eq!(art("1. First\n   ├── a\n   └── b\n2. Second"), [(2, "├── a\n└── b".into())]);
}

#[test]
fn ordinary_markdown_is_no_drawing() {
    for markdown in [
        "Heading\n--------\nUse `├──` and `└──` in trees.\nTwo spaces.  Then more.",
        "| a   | b     |\n|-----|-------|\n| ├ c | [___] |",
        "- one   two\n- three   four\n  - src/\n    - main.rs",
        "+ one\n+ two\n\n---\n\n- three",
        "```rust\nlet a   = 1;\nlet bcd   = 2;\n```",
    ] {
        assert_eq!(art(markdown), [], "{markdown}");
    }
}

#[test]
fn a_diff_without_a_fence_keeps_its_signs() {
    let blocks = serde_json::to_value(parse("Change it:\n- old()\n+ new()")).unwrap();
    let lines = blocks[1]["body"]["codeLines"].as_array().unwrap().iter();
    let lines: Vec<_> = lines.map(|it| json!([it["line"], it["diff"], it["text"]])).collect();
    assert_eq!(lines, [json!([2, "removed", "- old()"]), json!([3, "added", "+ new()"])]);
}

#[test]
fn a_hunk_without_a_fence_keeps_its_signs_however_it_is_indented() {
    for hunk in
        ["@@ -1,2 +1,2 @@\n-        old()\n+        new()\n \n     end()", "@@ -1 +0,0 @@\n- x"]
    {
        let blocks = serde_json::to_value(parse(&format!("# Change\n\n{hunk}"))).unwrap();
        let lines = blocks[1]["body"]["codeLines"].as_array().unwrap();
        assert!(lines.iter().map(|it| it["text"].as_str().unwrap()).eq(hunk.lines()), "{blocks}");
        assert_eq!(lines[1]["diff"], "removed");
    }
}

#[test]
fn a_table_too_large_to_lay_out_is_shown_as_its_source() {
    let table = ["|a".repeat(5000), "|-".repeat(5000), "|b".repeat(5000)].join("\n");
    assert_eq!(art(&table), [(1, table)]);
}
