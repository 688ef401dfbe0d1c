use querent_config::keys::Keymap;
use querent_core::Edit;
use querent_tui::{Arming, InterviewHandle};
use serde_json::{Value, json};

use crate::*;

pub fn colour() -> Value {
    json!({"question": "Colour?", "options": ["Red", "Green", "Blue"], "recommended": "Green"})
}

pub fn toppings() -> Value {
    json!({"question": "Toppings?", "type": "multi", "options": ["Ham", "Egg", "Kale"]})
}

#[test]
fn a_lone_question_takes_one_key_and_starts_on_the_recommendation() {
    assert_eq!(ask(colour()).send("\r").result(), "Colour?: Green");
}

#[test]
fn four_recommendations_are_accepted_in_two_keys() {
    let mut person = ask(json!(vec![colour(); 4]));
    assert_eq!(
        person.send(CTRL_A).is_still_asked().send("\r").result(),
        [1, 2, 3, 4].map(|n| format!("Colour? (id q{n}): Green")).join("\n")
    );
}

#[test]
fn only_enter_sends() {
    for key in ["1", " ", CTRL_A, CTRL_S, "\t", "\x1b0", "\n"] {
        ask(colour()).send(key).is_still_asked();
    }
}

#[test]
fn the_cursor_stops_at_the_ends() {
    assert_eq!(ask(colour()).send(&UP.repeat(5)).send("\r").result(), "Colour?: Red");
    let last = ask(colour()).send(&DOWN.repeat(9)).send("\r").result();
    assert_eq!(last, "Colour?: wants to talk about this first");
}

#[test]
fn keys_before_arming_choose_nothing_and_their_text_is_kept() {
    let mut person = ask_with(colour(), Keymap::default(), Arming::opened(0));
    for key in "add 2 tests\r".chars() {
        person.pause(200).send(&key.to_string());
    }
    person.is_still_asked().sees("Waiting for you to stop typing");
    person.pause(1499).send("\r").is_still_asked();
    person.pause(1500).sees("4. add 2 tests").sees("❯ 2. Green");
    assert_eq!(person.send("\r").result(), "Colour?: Green");
}

#[test]
fn a_stray_enter_only_restarts_the_short_pause() {
    let mut person = ask_with(colour(), Keymap::default(), Arming::opened(0));
    person.pause(299).send("\r").pause(299).send("\r").is_still_asked();
    assert_eq!(person.pause(300).send("\r").result(), "Colour?: Green");
}

#[test]
fn a_click_selects_and_never_sends() {
    let mut person = ask(json!([colour(), toppings()]));
    person.click("Blue").click("Blue").sees("❯ 3. Blue").send("\r");
    person
        .click("Kale")
        .sees("[✓] Kale")
        .send("\r")
        .click("Submit")
        .click("Submit")
        .is_still_asked();
    person.click("Colour?  ").sees("❯ ✓ Colour?").click("Toppings? ─").sees("[✓] Kale");
}

#[test]
fn digits_come_in_both_widths() {
    assert_eq!(ask(colour()).send("３").send("\x1b[13u").result(), "Colour?: Blue");
}

#[test]
fn chords_arrive_in_every_encoding() {
    for ctrl_c in ["\x03", "\x1b[99;5u", "\x1b[27;5;99~", "\x1b[1089::99;5u"] {
        assert!(ask(colour()).send(ctrl_c).result().starts_with("Cancelled"), "{ctrl_c:?}");
    }
}

#[test]
fn equal_labels_are_ticked_apart() {
    let mut person = ask(json!({"question": "Q?", "type": "multi", "options": ["log", "log"]}));
    assert_eq!(person.send("2 \r").result(), "Q?: log (option 2)");
}

#[test]
fn ticks_own_words_and_notes_all_come_back() {
    let mut person = ask(toppings());
    person
        .send(" 3 ")
        .pause(600)
        .send("olives")
        .send(CTRL_N)
        .send("no salt")
        .send(CTRL_N)
        .send("thanks\r\r");
    let expected =
        "Toppings?: Ham, Kale, wrote \"olives\" (note: \"no salt\")\nNote on the whole: \"thanks\"";
    assert_eq!(person.result(), expected);
}

#[test]
fn escape_an_empty_other_and_chat_throw_nothing_away() {
    let mut person = ask(json!([colour(), colour(), colour(), colour()]));
    person
        .send("\r")
        .send("4\r\r")
        .sees("Type your answer first")
        .send("teal")
        .send(ESC)
        .sees("4. teal");
    person.send(ESC).sees("Press esc again").send(DOWN).send("\r").send(CTRL_S).send("\t");
    person.sees("1 question unanswered").sees("Submit anyway").send("\r");
    let expected = "Colour? (id q1): Green\nColour? (id q2): wants to talk about this first and wrote \"teal\"\nColour? (id q3): skipped\nColour? (id q4): unanswered";
    assert_eq!(person.result(), expected);
}

#[test]
fn escape_cancels_at_once_only_if_nothing_was_entered() {
    assert!(ask(colour()).send(ESC).result().starts_with("Cancelled"));
    let mut person = ask(toppings());
    person.send(" ").send(ESC).send(DOWN).send(ESC).is_still_asked();
    assert!(person.send(ESC).result().starts_with("Cancelled"));
}

#[test]
fn the_review_stops_at_a_draft_that_would_be_left_behind() {
    let mut person = ask(json!([toppings(), colour()]));
    person.send(" \t\r").sees("not confirmed, will not be sent: Ham").send("\r").is_still_asked();
    assert_eq!(person.send("\r\r").result(), "Toppings?: Ham\nColour?: Green");
}

#[test]
fn tick_marks_last_and_an_answer_can_be_changed() {
    let mut person = ask(json!([colour(), colour()]));
    person.send("1\r").send(LEFT).sees("❯ 1. Red ✓").send("3\r\r\r");
    assert_eq!(person.result(), "Colour? (id q1): Blue\nColour? (id q2): Green");
}

#[test]
fn an_option_that_requires_text_asks_for_it() {
    let mut person =
        ask(json!({"question": "Who?", "options": [{"label": "A team", "requiresText": true}]}));
    person.send("\r\r").is_still_asked().sees("A team needs a few words");
    assert_eq!(person.send("ops\r").result(), "Who?: A team, wrote \"ops\"");
}

#[test]
fn a_dangerous_question_highlights_nothing_and_needs_its_phrase() {
    let danger = json!({"question": "Drop?", "header": "Wipe DB", "type": "confirm", "dangerous": true, "recommended": "yes"});
    let mut person = ask(danger.clone());
    assert!(!person.sees("Dangerous").screen().contains('❯'));
    person
        .send("\r1\r")
        .sees("To confirm Yes, type Wipe DB")
        .send("\ryes\r")
        .sees("not the phrase")
        .is_still_asked();
    assert_eq!(person.send("\x15Wipe DB\r").result(), "Wipe DB: Yes");
    assert_eq!(ask(danger).send("2\r").result(), "Wipe DB: No");
}

#[test]
fn numbers_nudge_and_say_why_they_are_out_of_range() {
    let number = json!({"question": "N?", "type": "number", "min": 1, "max": 9, "default": 8});
    assert_eq!(ask(number.clone()).send("\r").result(), "N?: 8");
    assert_eq!(ask(number.clone()).send(&UP.repeat(3)).send(DOWN).send("\r").result(), "N?: 8");
    let mut person = ask(number);
    person
        .send("12")
        .sees("12 is out of range: enter a number from 1 to 9")
        .send("\r")
        .is_still_asked();
    assert_eq!(person.send("\x7f\r").result(), "N?: 1");
}

#[test]
fn when_brings_up_a_question_and_another_surface_can_take_it_away() {
    let follow_up = json!({"question": "Shade?", "when": {"id": "q1", "is": "Red"}});
    let request = json!([colour(), follow_up, {"question": "Read this", "type": "info"}]);
    assert_eq!(ask(request.clone()).send("\r\r\r").result(), "Colour?: Green\nShade?: not asked");
    let mut person = ask(request);
    person
        .send("1\r")
        .sees(" Shade?\n")
        .handle
        .edit(Edit::Skip { question: "q1".into(), question_version: 0 })
        .unwrap();
    person.sees(" Read this\n");
}

#[test]
fn a_long_list_is_filtered_and_reached_by_number() {
    let piers = json!({"question": "Pier?", "options": (1..=30).map(|n| format!("Pier {n}")).collect::<Vec<_>>()});
    assert_eq!(ask(piers.clone()).send("27\r").result(), "Pier?: Pier 27");
    let mut person = ask(piers);
    person.send("/r 2").sees("Filter (11 of 30)").send(DOWN).send(DOWN);
    assert_eq!(person.send("\r").result(), "Pier?: Pier 20");
}

#[test]
fn rebinding_changes_dispatch_hints_and_help() {
    let mut keys = Keymap::default();
    keys.rebind("note", &["ctrl+t"]).unwrap();
    assert!(keys.rebind("skip", &["enter"]).unwrap_err().to_string().contains("no key to answer"));
    let mut person = ask_with(colour(), keys, Arming::done());
    person.sees("ctrl+t note").send("?").sees("ctrl+t  ").send(ESC).send(CTRL_N).send("\x14hi\r\r");
    assert_eq!(person.result(), "Colour?: Green (note: \"hi\")");
}

#[test]
fn a_typed_number_is_not_taken_for_rows() {
    let sizes = json!({"question": "Size?", "options": ["S", "M", "L"]});
    assert_eq!(ask(sizes.clone()).send("12\r").result(), "Size?: wrote \"12\"");
    assert_eq!(ask(sizes).send("1").pause(500).send("2\r").result(), "Size?: M");
    assert_eq!(ask(toppings()).send("2 eggs\r").result(), "Toppings?: wrote \"2 eggs\"");
    assert_eq!(ask(toppings()).send("2 3 \r").result(), "Toppings?: Egg, Kale");
}

#[test]
fn a_revision_in_words_is_where_the_cursor_returns_to() {
    let mut person = ask(json!([colour(), colour()]));
    person.send("\r\r\x1b1").send("no, teal").send("\x1b0").send("\r\r\r");
    assert_eq!(person.result(), "Colour? (id q1): wrote \"no, teal\"\nColour? (id q2): Green");
}

#[test]
fn what_another_surface_changes_is_shown_before_enter_can_send_it() {
    let mut person = ask(json!(["Why?", colour()]));
    person
        .send("keep")
        .handle
        .edit(Edit::Type { question: "q1".into(), text: "drop".into(), question_version: 0 })
        .unwrap();
    person
        .sees("❯ drop")
        .send("\r\r")
        .sees("❯ Submit")
        .handle
        .edit(Edit::Undecide { question: "q1".into() })
        .unwrap();
    person.send("\r").is_still_asked();
}
