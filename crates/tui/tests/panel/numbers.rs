//! A digit means what is on screen.

use serde_json::{Value, json};

use crate::answering::colour;
use crate::*;

fn sizes(kind: &str) -> Value {
    json!({"question": "Size?", "type": kind, "options": ["2", "4", "8", "16", "0.5", "Auto"]})
}

#[test]
fn where_labels_are_numbers_rows_have_none_and_digits_match_labels() {
    assert!(!ask(sizes("single")).sees("❯ 2\n").screen().contains("1."));
    for label in ["2", "4", "8", "16", "0.5"] {
        assert_eq!(ask(sizes("single")).send(label).send("\r").result(), format!("Size?: {label}"));
    }
    for words in ["3", "24", "160", "4 GB", "1 or 2"] {
        let result = ask(sizes("single")).send(words).send("\r").result();
        assert_eq!(result, format!("Size?: wrote \"{words}\""));
    }
    let mut person = ask(sizes("single"));
    assert_eq!(person.send("1\r").is_still_asked().send("\r").result(), "Size?: wrote \"1\"");
    assert_eq!(ask(sizes("single")).send("1").pause(3000).send("6\r").result(), "Size?: 16");
    assert_eq!(ask(sizes("single")).send("2").pause(600).send("8\r").result(), "Size?: 8");
    assert_eq!(ask(sizes("multi")).send("16 4 \r").result(), "Size?: 4, 16");
    let keys = Keymap::preset("pi-questionnaire").unwrap();
    assert_eq!(ask_with(sizes("single"), keys, Arming::done()).send("4").result(), "Size?: 4");
}

#[test]
fn a_digit_goes_to_its_row_from_something_else_too() {
    assert_eq!(ask(colour()).send(&DOWN.repeat(2)).send("1\r").result(), "Colour?: Red");
    assert_eq!(ask(colour()).send("teal").send(ESC).send("1\r").result(), "Colour?: Red");
    assert_eq!(ask(colour()).send(&DOWN.repeat(2)).send("\r1\r").result(), "Colour?: wrote \"1\"");
}
