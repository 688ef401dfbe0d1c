use querent_tui::Effect;
use serde_json::json;

use crate::answering::colour;
use crate::*;

fn written(keys: &[&str]) -> String {
    let mut person = ask(json!(["Why?"]));
    for key in keys {
        person.send(key);
    }
    person.send("\r").handle.0.entries[0].answer().unwrap().text.clone().unwrap()
}

#[test]
fn no_letter_digit_or_sign_is_a_shortcut_while_typing() {
    for words in ["no, use X", "2 weeks", "1/2 of 3?", "3.5", "42 or 7", "4th", "７つ"] {
        let said = ask(colour()).send(words).send("\r").result();
        assert_eq!(said, format!("Colour?: wrote \"{words}\""));
    }
}

#[test]
fn a_digit_that_went_to_the_own_words_row_is_not_part_of_the_words() {
    assert_eq!(ask(colour()).send("4").pause(600).send("12\r").result(), "Colour?: wrote \"12\"");
    assert_eq!(
        ask(colour()).send("1").pause(3000).send("teal\r").result(),
        "Colour?: wrote \"teal\""
    );
}

#[test]
fn words_go_to_a_note_where_only_options_are_taken() {
    let mut person = ask(json!({"question": "Q?", "options": ["a"], "allowOther": false}));
    assert_eq!(person.send("but why\r1\r").result(), "Q?: a (note: \"but why\")");
}

#[test]
fn a_paste_keeps_its_line_breaks_and_loses_its_escape_codes() {
    let paste = "\x1b[200~1. one\r\n\ttwo\rthree\x1b[31m\x1b[201~";
    assert_eq!(
        ask(colour()).send(paste).is_still_asked().send("\r").result(),
        r#"Colour?: wrote "1. one\n\ttwo\nthree""#
    );
}

#[test]
fn dictation_arrives_whole() {
    assert_eq!(written(&["确认 the 2 plans"]), "确认 the 2 plans");
}

#[test]
fn every_new_line_key_works() {
    assert_eq!(
        written(&["a", "\x1b[13;2u", "b", "\x1b\r", "c\nd", "\x1b[27;2;13~", "e"]),
        "a\nb\nc\nd\ne"
    );
}

#[test]
fn backspace_and_arrows_go_by_grapheme() {
    assert_eq!(written(&["a👨‍👩‍👧🇯🇵e\u{301}", "\x7f", LEFT, "\x7f", "b"]), "ab🇯🇵");
}

#[test]
fn the_usual_editing_chords_win_over_the_panels() {
    assert_eq!(written(&["two three", CTRL_A, "\x04T\x05\x17four", "\x1bb\x0bsix"]), "Two six");
}

#[test]
fn undo_goes_back_by_word_and_redo_returns() {
    assert_eq!(written(&["one two three", "\x1a\x1a\x19"]), "one two ");
    assert_eq!(written(&["keep this", "\x15", "\x1f"]), "keep this");
}

#[test]
fn arrows_move_through_wrapped_rows_and_the_cursor_is_at_the_caret() {
    let mut person = ask(json!(["Why?"])).at(20, 12);
    person.send("日本語 aaaa bbbb cccc").send(UP).send("!");
    let frame = person.frame();
    let line = frame.iter().find(|line| line.caret().is_some()).unwrap();
    assert_eq!((line.text().as_str(), line.caret()), (" ❯ 日本語 aa!aa ", Some(13)));
}

#[test]
fn each_save_of_the_external_editor_replaces_the_text() {
    let mut person = ask(json!(["Why?"]));
    assert_eq!(person.send("draft\x07").effect, Some(Effect::EditExternally("draft".into())));
    person.panel.edited("short\n", &mut person.handle).unwrap();
    person.sees("❯ short");
    person.panel.edited("long\r\ntext\n", &mut person.handle).unwrap();
    assert_eq!(person.send("\r").result(), r#"Why?: wrote "long\ntext""#);
}

#[test]
fn a_paste_past_the_limit_is_refused_and_the_text_stays() {
    let mut person = ask(json!(["Why?"]));
    person
        .send("mine")
        .send(&format!("\x1b[200~{}\x1b[201~", "x".repeat(1 << 20)))
        .sees("at most 1 MiB");
    assert_eq!(person.send("\r").result(), "Why?: wrote \"mine\"");
}

#[test]
fn a_default_can_be_edited() {
    let mut person = ask(json!({"question": "Name?", "default": "main"}));
    assert_eq!(person.sees("main (default)").send("\x7fl\r").result(), "Name?: wrote \"mail\"");
}

#[test]
fn words_that_begin_like_a_command_are_not_swallowed() {
    assert_eq!(ask(colour()).send("/usr/bin\r").result(), "Colour?: wrote \"/usr/bin\"");
    assert_eq!(written(&["?why"]), "why");
    assert_eq!(ask(json!({"question": "Go?", "type": "confirm"})).send("n\r").result(), "Go?: No");
}
