//! `querent ask --format`

use serde_json::json;

use super::parsed;
use crate::support::*;

/// Green with a note, two ticks, and a skip.
fn answered(flags: &str) -> String {
    let home = Home::new();
    let request = json!({"questions": [
        {"id": "colour", "header": "Colour", "question": "Which?", "options": ["Red", "Green"]},
        {"id": "extras", "header": "Extras", "question": "And?", "type": "multi", "options": ["Lint", "Docs"]},
        {"id": "why", "header": "Why", "question": "Why so?", "options": ["Taste", "Rule"]},
    ]});
    let mut terminal = home.ask(&request, flags);
    terminal.armed("Which?").send("\x0ecalm\r2\r").sees("And?").send(&format!(" {DOWN} \r"));
    terminal.sees("Why so?").send("\x13").sees("Ready to send").send("\r");
    assert_eq!(terminal.ends(), 0);
    home.result()
}

#[test]
fn the_text_formats_keep_notes_and_skips() {
    assert_eq!(
        answered("--format interview"),
        "User completed the interview form.\n- colour: Green [note: \"calm\"]\n\
         - extras: Lint, Docs\n- why: (no answer: skipped)"
    );
    assert_eq!(
        answered("--format questionnaire"),
        "Colour: user selected: 2. Green\nColour note: \"calm\"\n\
         Extras: user selected: 1. Lint, 2. Docs\nWhy: (no answer: skipped)"
    );
}

#[test]
fn the_json_formats_keep_notes_and_skips_in_added_fields() {
    let option = |value| json!({"mode": "option", "value": value});
    let skipped = json!([{"id": "why", "status": "skipped"}]);
    assert_eq!(
        parsed(&answered("--format ask-user-question")),
        json!({
            "answers": {"0": option("Green"), "1": [option("Lint"), option("Docs")]},
            "notes": {"0": "calm"}, "unanswered": skipped,
        })
    );
    let result = parsed(&answered("--format ask-user"));
    assert_eq!(
        result["answers"][0],
        json!({"id": "colour", "value": "Green", "label": "Green", "wasCustom": false, "index": 2, "note": "calm"})
    );
    assert_eq!((&result["canceled"], &result["unanswered"]), (&json!(false), &skipped));
}

#[test]
fn every_format_marks_a_scripts_answer_and_gives_none_without_one() {
    for format in ["interview", "ask-user-question", "ask-user", "questionnaire"] {
        let home = Home::new();
        let alone = home.feed(&["ask", "-", "--format", format], &colour().to_string());
        assert!(alone.code == 5 && alone.out.contains("do not assume an answer"), "{alone:?}");
        let id = home.pending_id();
        home.run(&["answer", &id, "colour=Red"]);
        assert!(home.run(&["wait", &id, "--format", format]).out.contains("cli"), "{format}");
        assert_eq!(home.run(&["show", &id, "--format", format, "--json"]).json()["via"], "cli");
    }
}
