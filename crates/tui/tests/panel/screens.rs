//! How each kind of page looks at three sizes. Review changes with `cargo insta review`.

use serde_json::{Value, json};

use crate::*;

const MARKDOWN: &str = "## Plan\nMove **all** reads to `replica`, as in [the notes](https://example.com/notes).\n\n\
    1. Copy the data\n   - in batches\n2. Switch\n\n> Writes stay where they are.\n\n\
    | Store | Latency | Monthly cost |\n|---|---|---|\n| SQLite | 0.1 ms | nothing |\n| Postgres | 2 ms | about fifty dollars |";

fn setup() -> Value {
    json!({"title": "Project setup", "questions": [
        {"header": "Auth", "question": "How should users sign in?", "context": "A login lasts 30 days either way.",
         "weight": "critical", "options": [
            {"label": "Passkeys", "description": "No passwords to store", "recommended": true, "reason": "nothing to leak",
             "preview": "```diff\n- const user = await checkPassword(form)\n+ const user = await verifyPasskey(form)\n```"},
            {"label": "OAuth", "description": "Use GitHub accounts"}]},
        {"header": "港口", "question": "哪些港口需要在涨潮之前收到警报？请选择所有适用的港口。", "type": "multi",
         "options": ["北港", "南港"], "recommended": "南港", "conviction": "slight"},
        {"header": "Pool", "question": "How many connections?", "type": "number", "min": 1, "max": 100, "weight": "minor"},
        {"header": "Wipe DB", "question": "Drop the old tables?", "type": "confirm", "dangerous": true},
    ]})
}

fn pages(width: usize, height: usize) -> String {
    let long = (1..=14).map(|n| json!({"question": format!("Decision number {n}?"), "section": format!("Part {}", n / 5 + 1), "type": "confirm"}));
    let paste = "\x1b[200~First paragraph, long enough that it has to wrap on a narrow screen.\n\nSecond.\x1b[201~";
    let scenes: [(&str, Value, &[&str]); 11] = [
        ("single", setup(), &[]),
        ("expanded preview", setup(), &[CTRL_P]),
        ("multi with a note", setup(), &["\r ", CTRL_N, "先问一下"]),
        ("number out of range", setup(), &["\r \r250"]),
        ("dangerous", setup(), &["\x1b4", "1\rWipe"]),
        ("review", setup(), &["\r \t", CTRL_S, "\t"]),
        ("help", setup(), &["?"]),
        ("pasted text", json!(["Anything else?"]), &[paste]),
        ("markdown", json!({"question": "Background", "type": "info", "context": MARKDOWN}), &[]),
        ("image", json!({"question": "Attach the mock-up", "type": "image"}), &["/tmp/home.png\r"]),
        ("sidebar", long.collect(), &["\r\r", CTRL_S]),
    ];
    let draw = |(name, request, keys): (&str, Value, &[&str])| {
        let mut person = ask(request).at(width, height);
        for key in keys {
            person.send(key);
        }
        format!("{name}\n{}", person.pause(42_000).screen())
    };
    scenes.map(draw).join("\n")
}

#[test]
fn at_40x12() {
    insta::assert_snapshot!(pages(40, 12));
}

#[test]
fn at_80x24() {
    insta::assert_snapshot!(pages(80, 24));
}

#[test]
fn at_160x50() {
    insta::assert_snapshot!(pages(160, 50));
}
