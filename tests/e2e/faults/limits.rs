//! Input past each limit, given to a process that may allocate little.

use serde_json::{Value, json};

use crate::support::*;

const MEMORY_KIB: usize = 96 << 10;

#[track_caller]
fn assert_refused(home: &Home, args: &str, names: &str) {
    // The cap on processor time stands in for "quickly", and does not depend on the load.
    let line = format!("ulimit -d {MEMORY_KIB}; ulimit -t 10; exec \"$0\" {args}");
    let refusal = Output::of(home.command("sh", &["-c", &line, BINARY]).spawn().unwrap());
    assert!(refusal.code == 2 && refusal.err.contains(names), "{args}: {refusal:.500?}");
    assert!(refusal.err.len() < 8192, "a refusal of {} bytes", refusal.err.len());
}

#[test]
fn a_call_past_any_limit_is_refused_by_name() {
    let home = Home::new();
    let many = |count| (0..count).map(|it| format!("{it}")).collect::<Value>();
    let nested = format!("{}{}", "[".repeat(500_000), "]".repeat(500_000));
    let zeros = format!("[{}0]", "0,".repeat(1_000_000));
    let labelled = [r#"{"label":"a"}"#; 100_000].join(",");
    let chains = vec![format!("{}0{}", r#"{"a":"#.repeat(24), "}".repeat(24)); 9_900].join(",");
    for (call, names) in [
        (json!(["x".repeat(2 << 20)]).to_string(), "2 MiB"),
        (many(201).to_string(), "200"),
        (many(200_000).to_string(), "200"),
        (json!({"question": "Q", "options": many(501)}).to_string(), "500"),
        (json!({"question": "Q", "options": many(200_000)}).to_string(), "500"),
        (json!({"questions": nested}).to_string(), "32"),
        (format!("{{'questions': {nested}}}"), "32"),
        (zeros.clone(), "200"),
        (json!({"questions": zeros}).to_string(), "200"),
        (format!(r#"{{"question": "Q", "options": {zeros}}}"#), "500"),
        (format!(r#"{{"question": "Q", "options": [{labelled}]}}"#), "500"),
        (format!(r#"{{"question": "Q", "timeout": [{chains}]}}"#), "expected a number"),
        (format!("questions: {zeros}"), "200"),
        (format!("questions:\n- [{}]", "&a !!str 0,".repeat(99_000)), "200"),
        (format!("questions:\n- [{}]", "&a !!str 0,".repeat(24_900)), "& would cut"),
        (format!("questions:\n- [{}]", "a: b,".repeat(49_900)), "200"),
        (format!("questions:\n{}", "- 0\n".repeat(500_000)), "200"),
        (nested, "32"),
    ] {
        home.write("call.json", call);
        assert_refused(&home, "ask call.json --no-wait", names);
    }
    assert_refused(&home, "ask - --no-wait </dev/zero", "2 MiB");
    assert!(home.pending().is_empty());
}

#[test]
fn an_answer_or_a_snapshot_past_its_limit_is_refused_by_name() {
    let home = Home::new();
    let id = home.leave_pending(&json!([{"id": "why", "question": "Why?"}, {"id": "look", "question": "Show me", "type": "image"}]));
    let sparse = |name: &str, start: &[u8]| {
        let file = std::fs::File::options().write(true).open(home.write(name, start)).unwrap();
        file.set_len(4 << 30).unwrap();
    };
    sparse("huge.html", b"<!doctype html>");
    assert_refused(&home, "ask huge.html --no-wait", "64 MiB");
    sparse("huge.gif", IMAGE);
    assert_refused(&home, &format!("answer {id} look=huge.gif"), "MB");
    // A few bytes that claim 65535 by 65535 pixels.
    home.write("wide.gif", [&IMAGE[..6], &[0xff; 4], &IMAGE[10..]].concat());
    assert_refused(&home, &format!("answer {id} look=wide.gif"), "wide.gif");
    assert_eq!(home.pending().len(), 1);
}
