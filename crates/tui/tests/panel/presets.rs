//! The keys of the replaced tools, and their short list of options.

use querent_config::keys::PRESETS;
use serde_json::{Value, json};

use crate::*;

fn with(preset: &str, request: Value) -> Person {
    ask_with(request, Keymap::preset(preset).unwrap(), Arming::done())
}

fn three() -> Value {
    json!([
        {"header": "Colour", "question": "Which colour?", "options": [{"label": "Red", "preview": "Like a rose"}, "Green"]},
        {"header": "Sizes", "question": "Which sizes?", "type": "multi", "options": ["S", "M"]},
        {"header": "Why", "question": "Why so?"},
    ])
}

#[test]
fn pi_questionnaire_answers_by_one_digit_and_moves_by_its_letters() {
    let mut person = with("pi-questionnaire", three());
    person.sees("tab note").send("e").sees("esc close").send("e").send("o");
    assert_eq!(person.effect, Some(Effect::OpenBrowser));
    person.send("]").sees("Which sizes?").send("[").send("nsoon\t").sees("Note: soon");
    person.send("2").sees("Which sizes?").send("12").sees("[✓] S").send("1\r");
    person.send("none [0]\r").send("\x1b1").send("0").sees("Ready to send").send("\r");
    assert_eq!(
        person.result(),
        "Colour: Green (note: \"soon\")\nSizes: M\nWhy: wrote \"none [0]\""
    );
}

#[test]
fn pi_questionnaires_brackets_lead_past_a_number() {
    let request = json!([{"question": "How many?", "type": "number"}, "Why so?"]);
    let mut person = with("pi-questionnaire", request);
    person.send(UP).send("]").sees("2 of 2").send(LEFT).sees("1 of 2");
    assert!(!person.handle.0.entries[0].response.draft.text.contains(']'));
}

#[test]
fn pi_interactive_questionnaire_picks_by_one_digit_and_leaves_letters_alone() {
    let ask =
        || with("pi-interactive-questionnaire", json!({"question": "Q?", "options": ["a", "b"]}));
    assert_eq!(ask().send("2").result(), "Q?: b");
    assert_eq!(ask().send("31\x1b[13;2u2\r").result(), "Q?: wrote \"1\\n2\"");
    assert_eq!(ask().send("none\r").result(), "Q?: wrote \"none\"");
}

#[test]
fn pi_grills_sidebar_ends_at_the_last_live_question() {
    let mut person = with("pi-grill", json!({"wait": false, "questions": three()}));
    person.send("\tjjjj").sees("❯ ○ Why").send("\t\x1b0").send("\tj").sees("enter open");
}

#[test]
fn one_digit_does_not_pass_the_danger_check() {
    let request = json!({"question": "Wipe?", "type": "confirm", "dangerous": true});
    with("pi-questionnaire", request).send("1").sees("To confirm").is_still_asked();
}

#[test]
fn pi_grill_moves_by_its_letters_and_only_enter_submits_the_review() {
    let mut person = with("pi-grill", three());
    person.send("jjk").sees("❯ 2. Green").send("l").sees("Which sizes?").send("h");
    person.sees("Which colour?").send(RIGHT).send(CTRL_S).send("hjkl q\r");
    person.send(CTRL_N).send("all well\r").send("l").send(RIGHT).is_still_asked().send("\r");
    let result = person.result();
    assert!(
        result.starts_with("Colour: Green\nSizes: skipped\nWhy: wrote \"hjkl q\"\n"),
        "{result}"
    );
    assert_eq!(person.handle.0.note, "all well");
}

#[test]
fn pi_grills_tab_goes_to_the_sidebar_and_back_without_answering() {
    let questions =
        (1..=11).map(|n| json!({"question": format!("Number {n}?"), "type": "confirm"}));
    let mut person = with("pi-grill", questions.collect());
    person.send(CTRL_N).sees("Note on the whole").send("\t").sees("❯   Number 1?");
    person.send("j").send(DOWN).sees("❯   Number 3?").send("\r").sees("›   Number 3?");
    assert!(!person.handle.0.has_input());
    person.send("\x1b[48;5u").sees("10 of 11").send("\x1b0").sees("11 questions unanswered");
}

#[test]
fn one_stray_q_cancels_nothing() {
    let mut person = with("pi-grill", three());
    person.send("q").sees("Press q again").send("jq").is_still_asked().send("q");
    assert!(!person.handle.0.is_open());
}

#[test]
fn own_words_and_help_are_there_under_every_preset() {
    for preset in PRESETS {
        let mut person = with(preset, json!({"question": "Q?", "options": ["a"]})).at(100, 60);
        let help = person.send("?").screen();
        assert_eq!(help.contains("↓ j"), preset == "pi-grill");
        assert_eq!(help.contains("choose that row"), preset.ends_with("questionnaire"));
        person.send("?").send(DOWN).send("\r").send("leon jkq 10\r");
        assert_eq!(person.result(), "Q?: wrote \"leon jkq 10\"", "{preset}");
    }
}

#[test]
fn at_most_so_many_options_show_and_the_list_follows_the_cursor() {
    let options: Vec<String> = (1..=12).map(|n| format!("Port {n}.")).collect();
    let mut person = ask(json!({"question": "Q?", "options": options}));
    person.panel.most_options = Some(3);
    assert_eq!(person.sees("↓ 9 more").sees("Something else").screen().matches("Port").count(), 3);
    person.send(&DOWN.repeat(4)).sees("↑ 2 more · ↓ 7 more").send(UP).sees("Port 5.");
    person.send("12").sees("❯ 12. Port 12.").sees("↑ 9 more");
    person.pause(3000).send("/Port 1").sees("Port 11.").sees("↓ 1 more");
}
