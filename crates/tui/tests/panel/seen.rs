//! Nothing is sent before it has been on screen.

use querent_core::Draft;
use serde_json::{Value, json};

use crate::answering::{colour, toppings};
use crate::*;

impl Person {
    /// Keys that arrive in one read, with no frame between them.
    fn types_ahead(&mut self, data: &str) -> &mut Self {
        self.frame();
        for input in decode(data) {
            self.panel.handle(&input, &mut self.handle, self.now);
        }
        self
    }

    /// Presses `key` until it has done more than scroll, and returns all that was on screen.
    fn reads_on(&mut self, key: &str) -> String {
        let mut screens = self.screen();
        while self.send(key).screen().contains("Read this first") {
            screens += &self.screen();
            assert!(screens.len() < 1 << 20, "{}", self.screen());
        }
        screens
    }

    fn answered(&self) -> usize {
        self.handle.0.entries.iter().filter(|entry| entry.response.decision.is_some()).count()
    }
}

fn lines(name: &str, count: usize) -> String {
    (1..=count).map(|n| format!("{name}{n}.")).collect::<Vec<_>>().join("\n\n")
}

fn advised(count: usize) -> Vec<Value> {
    let question = |n| {
        let options = [format!("Keep {n}."), format!("Drop {n}.")];
        let text =
            format!("What happens to table {n}, which nothing has read since the spring release?");
        json!({"header": format!("T{n}"), "question": text, "options": options, "recommended": options[1]})
    };
    (1..=count).map(question).collect()
}

#[test]
fn enter_scrolls_until_the_question_and_every_option_have_shown() {
    let described =
        ["A.", "B.", "C.", "D."].map(|it| json!({"label": it, "description": lines("d", 3)}));
    let requests = [
        json!({"question": "Which?", "context": lines("c", 20), "options": ["A.", "B.", "C.", "D."]}),
        json!({"question": lines("q", 12), "options": ["A.", "B.", "C.", "D."]}),
        json!({"question": "Which?", "options": described}),
    ];
    for request in requests {
        for (width, height) in [(40, 12), (40, 6), (30, 3)] {
            let mut person = ask(request.clone()).at(width, height);
            let screens = person.reads_on("\r");
            let question = request["question"].as_str().unwrap().split_whitespace();
            for text in question.chain(["1. A.", "2. B.", "3. C.", "4. D."]) {
                assert!(screens.contains(text), "{text} never showed:\n{screens}");
            }
            assert!(person.result().ends_with(": A."));
        }
    }
}

#[test]
fn one_enter_brings_the_options_from_under_a_long_question_and_the_next_chooses() {
    let mut person =
        ask(json!({"question": "Which?\n".repeat(8) + "Well?", "options": ["a", "b"]})).at(40, 12);
    person
        .sees("2 options")
        .sees("enter read on")
        .send("\r")
        .is_still_asked()
        .sees("2. b")
        .sees("enter choose");
    assert!(person.send("\r").result().ends_with("Well?: a"));
}

#[test]
fn a_long_list_says_its_length_and_only_the_chosen_option_must_show() {
    let piers = json!({"question": "Pier?", "options": (1..=30).map(|n| format!("Pier {n}")).collect::<Vec<_>>()});
    assert_eq!(
        ask(piers.clone()).at(40, 12).sees("30 options").send("\r").result(),
        "Pier?: Pier 1"
    );
    let mut person = ask(piers).at(40, 12);
    person.types_ahead("27\r").is_still_asked().sees("❯ 27. Pier 27");
    assert_eq!(person.send("\r").result(), "Pier?: Pier 27");
}

#[test]
fn keys_typed_ahead_decide_nothing_past_the_page_that_showed() {
    for keys in ["\r2\r3\r", "\r\x13\x13", "\r5\r", "\rteal\r"] {
        let mut person = ask(json!(vec![colour(); 3]));
        assert_eq!(person.types_ahead(keys).answered(), 1, "{keys:?}");
    }
    let mut person = ask(json!(advised(4)));
    person.types_ahead("\x01\r").is_still_asked();
    ask(json!([colour(), toppings()])).types_ahead("\x1b0\r").is_still_asked();
}

#[test]
fn the_review_gives_the_questions_and_options_that_accept_all_passed_over() {
    let mut person = ask(json!(advised(4))).at(80, 18);
    person.send(CTRL_A).sees("Drop 4.  also offered: Keep 4.").sees("What happens to table 4");
    assert!(!person.send("\r").handle.0.is_open());

    let mut person = ask(json!(advised(12))).at(40, 12);
    let screens = person.send(CTRL_A).reads_on("\r");
    assert!((1..=12).all(|n| screens.contains(&format!("Drop {n}."))), "{screens}");
    assert!(!person.handle.0.is_open());
}

#[test]
fn accept_all_in_a_live_interview_lists_what_it_will_send() {
    let mut questions = advised(12);
    questions[11]["dependsOn"] = json!(["q1"]);
    let mut person = ask(json!({"wait": false, "questions": questions})).at(40, 12);
    let screens = person.send(CTRL_A).sees("Send 12 recommendations?").reads_on(CTRL_A);
    assert!((1..=12).all(|n| screens.contains(&format!("Drop {n}."))), "{screens}");
    assert_eq!(person.answered(), 12);
}

#[test]
fn an_answer_that_changes_elsewhere_is_shown_before_it_is_submitted() {
    let mut person = ask(json!([colour(), colour()]));
    person.send("\r\r").sees("Ready to send");
    let answer =
        Edit::Answer { question: "q1".into(), draft: Draft::choosing(vec![2]), phrase: None };
    person.handle.edit(answer).unwrap();
    person.panel.handle(&decode("\r")[0], &mut person.handle, 0);
    person.is_still_asked().sees("Blue");
}

#[test]
fn words_never_take_the_highlighted_option_with_them() {
    let only = json!({"question": "Go?", "type": "confirm", "allowOther": false});
    assert_eq!(ask(only.clone()).send("no\r").sees("❯ 2. No").send("\r").result(), "Go?: No");
    ask(only).send("never\r\r").is_still_asked().sees("Note: never");

    let short = json!({"question": "Where?", "options": ["In tmp", "Here"]});
    assert_eq!(ask(short).send("/tmp\r").result(), "Where?: wrote \"/tmp\"");
    let long = json!({"question": "Where?", "options": (0..12).map(|n| format!("tmp{n}")).collect::<Vec<_>>()});
    let mut person = ask(long);
    person.send("/tmp\r\r").is_still_asked();
    assert_eq!(person.send("13\r\r").result(), "Where?: wrote \"/tmp\"");
}

#[test]
fn enter_ticks_the_highlighted_row_and_none_has_a_row_of_its_own() {
    let mut advised = toppings();
    advised["recommended"] = json!("Egg");
    assert_eq!(ask(advised).send("\r").is_still_asked().send("\r").result(), "Toppings?: Egg");
    assert_eq!(ask(toppings()).send(" 6\r").result(), "Toppings?: none of the options");
}
