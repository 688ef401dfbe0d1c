//! Each tool's call, through real pi, gives that tool's result.

use serde_json::{Value, json};

use super::{heard, parsed, pi_with};
use crate::support::*;

const SETTINGS: &str = r#"pi.tools = ["interview", "AskUserQuestion", "ask_user", "questionnaire"]
web = { port = 0, idle = 1 }"#;

fn last_details(pi: &Pi) -> Value {
    heard(pi, "details").pop().unwrap()
}

fn document() -> Value {
    json!({"title": "Release", "description": "Check my plan.", "questions": [
        {"id": "intro", "type": "info", "question": "Where we are", "context": "Tests are green."},
        {"id": "channel", "type": "single", "question": "Which channel?", "options": ["Stable", "Beta"],
         "recommended": "Beta", "conviction": "strong", "weight": "critical"},
        {"id": "targets", "type": "multi", "question": "Which targets?", "options": ["Linux", "Mac", "BSD"],
         "recommended": ["Linux", "Mac"]},
        {"id": "more", "type": "text", "question": "Anything else?"},
        {"id": "banner", "type": "image", "question": "A banner?"},
    ]})
}

#[test]
fn interview_reads_a_file_and_falls_back_to_the_panel() {
    let pi = pi_with(Home::new(), SETTINGS);
    pi.home.write("~/plans/release.json", document().to_string());
    pi.home.write("banner.gif", IMAGE);
    let terminal = pi.start(&["go"], (100, 30));
    pi.model.turn().call("interview", &[&json!({"questions": "missing.json"})]);
    let turn = pi.model.turn();
    assert!(
        turn.new_messages()[0].contains("cannot read")
            && turn.new_messages()[0].contains("missing.json")
    );

    turn.call("interview", &[&json!({"questions": "~/plans/release.json", "verbose": true})]);
    terminal
        .armed("Where we are")
        .sees("time-out 600 s")
        .send("\r")
        .sees("Which channel?")
        .send("\r");
    terminal
        .sees("3. [ ] BSD")
        .send(&format!(" {DOWN} \r"))
        .sees("Type your answer")
        .send("Sign it\r");
    terminal
        .sees("5 of 5")
        .send("banner.gif\r")
        .sees("✓ banner.gif")
        .send("\r")
        .sees("Ready to send")
        .send("\r");
    let turn = pi.model.turn();
    let details = last_details(&pi);
    let banner = details["responses"][3]["value"].as_str().unwrap();
    assert_eq!(std::fs::read(banner).unwrap(), IMAGE);
    assert_eq!(
        turn.new_messages()[0],
        format!(
            "User completed the interview form.\n- channel: Beta\n- targets: Linux, Mac\n\
             - more: Sign it\n- banner: {banner}"
        )
    );
    let responses = json!([
        {"id": "channel", "value": "Beta"}, {"id": "targets", "value": ["Linux", "Mac"]},
        {"id": "more", "value": "Sign it"}, {"id": "banner", "value": banner},
    ]);
    assert_eq!(details, json!({"status": "completed", "url": "", "responses": responses}));

    turn.call("interview", &[&json!({"questions": json!([colour()]).to_string(), "timeout": 1})]);
    assert!(pi.model.turn().finish()[0].starts_with("Timed out"));
    assert_eq!(last_details(&pi)["status"], "timeout");
}

#[test]
fn interview_opens_the_browser_in_its_theme_and_its_result_holds_no_token() {
    let home = Home::new()
        .with_fake_program("browser", "echo \"$1\" >~/opened")
        .with("BROWSER", "browser");
    let pi = pi_with(home, SETTINGS);
    let terminal = pi.start(&["go"], (100, 30));
    pi.home.write("night.css", ":root { --accent: teal }");
    let theme =
        json!({"name": "tufte", "mode": "dark", "darkPath": "night.css", "lightPath": "notes.txt"});
    pi.model
        .turn()
        .call("interview", &[&json!({"questions": {"questions": [colour()]}, "theme": theme})]);
    terminal.sees("1 question waiting in the browser");
    let link = pi.home.finds("~/opened", "#token=");
    let (address, _) = link.split_once("#token=").unwrap();
    let look = ureq::get(format!("{address}api/appearance?id={}", pi.home.pending_id()))
        .header("Authorization", pi.home.authorization());
    let look = parsed(&look.call().unwrap().body_mut().read_to_string().unwrap());
    assert_eq!(
        [&look["theme"], &look["mode"], &look["darkCss"]],
        ["tufte", "dark", ":root { --accent: teal }"]
    );
    terminal.send("/questions\r").armed("❯ 2. Green").send("\r");
    assert_eq!(
        pi.model.turn().finish(),
        ["User completed the interview form.\n- colour: Green\n\
        About your call: theme.lightPath: ignored; expected the path of a .css file"]
    );
    assert_eq!(last_details(&pi)["url"], address);
}

#[test]
fn ask_user_question_gives_its_map_of_answers() {
    let pi = pi_with(Home::new(), SETTINGS);
    let options = json!([{"label": "eu", "description": "Closest"}, {"label": "us"}]);
    let call = json!({"questions": [
        {"header": "Region", "question": "Which region?", "type": "select_one", "options": options},
        {"header": "Copies", "question": "Copy to?", "type": "select_many", "options": options},
        {"header": "Pods", "question": "How many pods?", "type": "number", "min": 1, "max": 9},
        {"header": "Name", "question": "Call it?", "type": "free_text"},
        {"header": "Zone", "question": "Which zone?", "type": "select_one", "options": options},
        {"header": "Wipe", "question": "Wipe the old one?", "type": "confirm_enum", "is_dangerous": true},
    ]});
    let terminal = pi.start(&["go"], (100, 30));
    pi.model.turn().call("AskUserQuestion", &[&call]);
    terminal
        .armed("Which region?")
        .send("\x0ecalm\r\r")
        .sees("Copy to?")
        .send(&format!(" {DOWN} \r"));
    terminal.sees("How many pods?").send("3\r").sees("Call it?").send("blue\r");
    terminal.sees("Which zone?").send("moon\r").sees("Wipe the old one?").send("1\rWipe\r");
    terminal.sees("Ready to send").send("\r");
    let turn = pi.model.turn();
    assert_eq!(
        turn.new_messages(),
        [
            "Region: eu\nCopies: eu, us\nPods: 3\nName: blue\nZone: (Other) moon\nWipe: affirm\nnote (Region): calm"
        ]
    );
    let option = |value| json!({"mode": "option", "value": value});
    let details = last_details(&pi);
    assert_eq!(
        details["answers"],
        json!({
            "0": option("eu"), "1": [option("eu"), option("us")], "2": 3, "3": "blue",
            "4": {"mode": "other", "text": "moon"}, "5": option("affirm"),
        })
    );
    assert_eq!(
        [&details["notes"], &details["lifecycle"]],
        [&json!({"0": "calm"}), &json!("answered")]
    );

    turn.call("AskUserQuestion", &[&json!({"questions": [{"type": "select_one"}]})]);
    pi.model.turn().finish();
    assert_eq!(last_details(&pi)["lifecycle"], "rejected");
}

#[test]
fn ask_user_gives_its_json_and_keeps_compact_rows_after_a_restart() {
    let pi = pi_with(Home::new(), SETTINGS);
    let call = json!({"questions": [{"id": "pace", "label": "Pace", "prompt": "How fast?", "choices": [
        {"value": "slow", "label": "Step by step"}, {"value": "fast", "label": "All at once", "description": "Risky"},
    ]}]});
    let answered = |answer| json!({"answers": [answer], "canceled": false});
    let terminal = pi.start(&["go"], (100, 40));
    let mut turn = pi.model.turn();
    for (keys, expected) in [
        (
            "\r",
            answered(
                json!({"id": "pace", "value": "slow", "label": "Step by step", "wasCustom": false, "index": 1}),
            ),
        ),
        (
            "briskly\r",
            answered(
                json!({"id": "pace", "value": "briskly", "label": "briskly", "wasCustom": true}),
            ),
        ),
        (ESC, json!({"answers": [], "canceled": true, "reason": "user_canceled"})),
    ] {
        turn.call("ask_user", &[&call]);
        terminal.armed("❯ 1. Step by step").send(keys);
        if keys == ESC {
            terminal.sees("Press esc again").send(ESC);
        }
        turn = pi.model.turn();
        assert_eq!(
            [parsed(&turn.new_messages()[0]), last_details(&pi)],
            [expected.clone(), expected]
        );
        terminal.until("the panel's end", |screen| !screen.contains("All at once"));
    }
    turn.finish();
    terminal.sees("Understood.").sees("✓ Pace: Step by step").has_no_bridge();
    drop(terminal);
    pi.start(&["-c"], (100, 40)).sees("✓ Pace: Step by step").has_no_bridge();
    assert!(pi.model.is_left_alone());

    let mut alone = pi.command(&["-p", "go"]).spawn().unwrap();
    drop(alone.stdin.take());
    pi.model.turn().call("ask_user", &[&call]);
    assert_eq!(parsed(&pi.model.turn().finish()[0])["reason"], "ui_unavailable");
    assert_eq!(Output::of(alone).code, 0);
}

#[test]
fn questionnaire_gives_its_summary() {
    let pi = pi_with(Home::new(), SETTINGS);
    let options = json!([{"label": "Lint", "value": "lint"}, {"label": "Types"}]);
    let question = |id: &str, is_multi: bool| json!({"id": id.to_lowercase(), "header": id, "prompt": format!("{id}?"), "options": options, "multiSelect": is_multi});
    let questions =
        [("First", false), ("Then", true), ("Last", false), ("Never", false), ("Also", true)];
    let call = json!({"questions": questions.map(|(id, is_multi)| question(id, is_multi))});
    let terminal = pi.start(&["go"], (100, 30));
    pi.model.turn().call("questionnaire", &[&call]);
    terminal.armed("First?").send("\x0equick\r\r").sees("Then?").send(&format!(" {DOWN} \r"));
    terminal.sees("Last?").send("fuzz\r").sees("Never?").send("4\r");
    terminal.sees("Write to the agent").send(CTRL_R).armed("Also?").send("5\r");
    terminal.sees("Ready to send").send("\r");
    let turn = pi.model.turn();
    assert_eq!(
        turn.new_messages(),
        [
            "First: user selected: 1. Lint\nFirst note: \"quick\"\nThen: user selected: 1. Lint, 2. Types\n\
          Last: user wrote: \"fuzz\"\nNever: user wants to discuss this question\nAlso: user selected: (no input)"
        ]
    );
    let both = json!([{"value": "lint", "label": "Lint"}, {"value": "Types", "label": "Types"}]);
    assert_eq!(
        last_details(&pi)["responses"],
        json!([
            {"questionId": "first", "selection": {"kind": "option", "value": "lint", "label": "Lint"}, "notes": "quick"},
            {"questionId": "then", "selection": {"kind": "options", "selected": both}},
            {"questionId": "last", "selection": {"kind": "custom", "value": "fuzz"}},
            {"questionId": "never", "selection": {"kind": "chat"}},
            {"questionId": "also", "selection": {"kind": "options", "selected": []}},
        ])
    );

    turn.call("questionnaire", &[&json!({"questions": [question("Again", false)]})]);
    terminal.sees("○ Again?").send(CTRL_R).armed("❯ 1. Lint").cancels();
    assert_eq!(pi.model.turn().finish(), ["User cancelled the questionnaire"]);
    assert_eq!(last_details(&pi)["cancelled"], true);
}
