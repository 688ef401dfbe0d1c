//! What was entered is sent, or stays in sight.

use querent_core::{Stance, Upload};
use serde_json::{Value, json};

use crate::answering::colour;
use crate::*;

const CTRL_L: &str = "\x0c";

fn teams(kind: &str) -> Value {
    let options = ["Own", "Review"].map(|label| json!({"label": label, "requiresText": true}));
    json!({"question": "Who?", "type": kind, "options": options})
}

#[test]
fn each_option_has_its_own_text() {
    let mut person = ask(teams("single"));
    person.send("ops").send(DOWN).sees("ops  not sent").send("\r").is_still_asked();
    assert_eq!(person.send("web\r").result(), "Who?: Review, wrote \"web\"");

    let mut person = ask(teams("multi"));
    person.send("ops").send(DOWN).send(" \r").sees("Review needs a few words").send("web\r");
    assert_eq!(person.result(), "Who?: Own (clarified: \"ops\"), Review (clarified: \"web\")");
}

#[test]
fn a_chat_carries_words_and_images_and_a_skip_says_that_it_does_not() {
    let entered = || {
        let mut person = ask(json!([colour(), colour()]));
        person.send("teal").handle.attach("q1", "/a.png").unwrap();
        person
    };
    let mut person = entered();
    person.sees("✓ a.png").send(DOWN).sees("with your words and images").send("\r\r");
    let result = person.sees("chat about this: “teal”, 1 image").send("\r").result();
    assert!(result.contains("teal") && result.contains("/a.png"), "{result}");

    let mut person = entered();
    person.send(CTRL_S).sees("Your words and images there are not sent").send("\r");
    person.sees("Your words, not sent: teal").sees("Image, not sent: a.png").send("\r");
    let lines = querent_tui::terminal::unsent_lines(&person.handle.0);
    assert_eq!(lines[0], "Not sent for “Colour?”. Your words: teal");
}

#[test]
fn a_typed_path_is_stored_and_is_no_answer() {
    let mut person = ask(json!([{"question": "Shot?", "type": "image"}, colour()]));
    person.send("/tmp/a.png").send("\t").send(LEFT).sees("❯ /tmp/a.png").send(CTRL_S).send("\r");
    person.sees("Image path, not sent: /tmp/a.png");
    assert_eq!(person.send("\r").result(), "Shot?: skipped\nColour?: Green");
}

#[test]
fn an_image_that_a_dead_page_never_delivered_can_be_removed() {
    let mut person = ask(colour());
    let upload = Upload { id: "1".into(), name: "photo.jpg".into() };
    person.handle.edit(Edit::StartUpload { question: "q1".into(), upload }).unwrap();
    person
        .sees("photo.jpg  still arriving")
        .send("\r")
        .is_still_asked()
        .sees("remove it with ctrl+l");
    assert_eq!(person.send(CTRL_L).send("\x7f").send("\r").result(), "Colour?: Green");
}

#[test]
fn a_skip_that_came_back_as_a_draft_is_shown_and_confirmed_by_enter() {
    let mut person = ask(json!([colour(), colour()]));
    person.handle.0.entries[1].response.draft_stance = Some(Stance::Skipped);
    person.send("\r").sees("You had skipped this").send("\t").sees("will not be sent: a skip");
    assert!(person.send("\r\r\r").result().ends_with("skipped"));
}

#[test]
fn text_for_a_replaced_or_withdrawn_question_stays_in_sight_and_can_be_taken_back() {
    let question = |id, text| json!({"id": id, "question": text, "options": ["x", "y"]});
    let mut person =
        ask(json!({"wait": false, "questions": [question("a", "Keep?"), question("b", "Why?")]}));
    person.send("yes do it").send("\t").agent_sends(json!({"questions": [question("a", "Drop?")]}));
    person.send(LEFT).sees("has replaced this").sees("earlier question, not sent: yes do it");
    person.sees("❯ 1. x").send(CTRL_L).send("\r").sees("❯ 3. yes do it");
    assert!(!person.screen().contains("not sent"));

    let withdrawal = json!({"withdraw": [{"id": "a", "reason": "Settled"}]});
    person.send("\t").agent_sends(withdrawal).send("\x1b0").sees("will not be sent: “yes do it”");
    person.send("\x1b2").send(CTRL_L).send("\r\r");
    assert_eq!(person.sent("b"), "wrote \"yes do it\"");
}

#[test]
fn a_default_is_there_to_edit() {
    let message = json!({"question": "Message?", "default": "Fix it\n\nIt was broken."});
    assert_eq!(
        ask(message.clone()).send("!\r").result(),
        r#"Message?: wrote "Fix it\n\nIt was broken.!""#
    );
    let effect = Effect::EditExternally("Fix it\n\nIt was broken.".into());
    assert_eq!(ask(message).send("\x07").effect, Some(effect));
}

#[test]
fn editing_chords_work_in_a_draft_that_was_left_and_returned_to() {
    for request in [json!("Why?"), colour()] {
        for (keys, text) in
            [("\x15new", "new"), ("\x17three", "one three"), ("\x01so ", "so one two")]
        {
            let mut person = ask(json!([request, colour()]));
            person.send("one two").send("\t").send(LEFT).send(keys);
            assert_eq!(person.handle.0.entries[0].response.draft.text, text);
            assert!(person.handle.0.entries[1].answer().is_none());
        }
    }
}

#[test]
fn early_text_is_kept_where_no_own_words_are_taken() {
    let request = json!({"question": "Go?", "options": ["Red"], "allowOther": false});
    let mut person = ask_with(request, Keymap::default(), Arming::opened(0));
    person.send("too soon").pause(2000).sees("Note: too soon").sees("kept here as a note");
}

#[test]
fn the_enter_of_an_answer_that_was_cut_short_does_not_count_however_late_it_comes() {
    let mut person = ask_with(colour(), Keymap::default(), Arming::new(0, Some(0)));
    person.pause(60_000).send("\r").sees("another question than you were on").is_still_asked();
    assert!(!person.send("\r").handle.0.is_open());
}

#[test]
fn words_that_began_as_a_question_came_up_are_not_sent_by_their_enter() {
    let mut person = ask_with(json!(["Why?"]), Keymap::default(), Arming::new(0, None));
    person.send("for the last one").pause(4000).send("\r").is_still_asked();
    assert_eq!(person.send("\r").result(), "Why?: wrote \"for the last one\"");
}

#[test]
fn a_lone_question_shows_the_note_on_the_whole_that_goes_with_it() {
    let mut person = ask(colour());
    person
        .send(CTRL_N)
        .send(CTRL_N)
        .send("in a hurry")
        .send(ESC)
        .sees("Note on the whole: in a hurry");
}
