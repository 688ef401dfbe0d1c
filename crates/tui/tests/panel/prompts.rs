//! Plain prompts and a host's dialogs.

use querent_core::{Stance, Upload};
use querent_tui::prompts::dialogs::{Dialog, Dialogs};
use querent_tui::prompts::plain::Plain;
use serde_json::{Value, json};

use crate::answering::colour;
use crate::*;

/// Types these lines, and returns all that was printed.
fn lines(person: &mut Person, lines: &[&str]) -> String {
    let mut prompts = Plain::new(&person.handle.0);
    let mut printed = prompts.prompt(&person.handle.0);
    for line in lines {
        prompts.reply(line, &mut person.handle);
        printed += &prompts.prompt(&person.handle.0);
    }
    printed
}

fn result_of(request: &Value, typed: &[&str]) -> String {
    let mut person = ask(request.clone());
    lines(&mut person, typed);
    person.result()
}

fn result_of_dialogs(request: &Value, replies: &[&str]) -> String {
    let mut person = ask(request.clone());
    let mut dialogs = Dialogs::new(&person.handle.0);
    for reply in replies {
        if let Dialog::Pick { rows, .. } = dialogs.next(&person.handle.0) {
            assert!(rows.iter().any(|row| row == reply), "{reply} is not in {rows:?}");
        }
        dialogs.reply(Some((*reply).into()), &mut person.handle);
    }
    person.result()
}

#[test]
fn a_number_means_the_label_where_labels_are_numbers() {
    let sizes = |kind| json!({"question": "Size?", "type": kind, "options": ["1", "2", "4", "8"]});
    assert!(lines(&mut ask(sizes("single")), &[]).contains("  • 4\n"));
    assert_eq!(result_of(&sizes("single"), &["4"]), "Size?: 4");
    assert_eq!(result_of(&sizes("single"), &["3"]), "Size?: wrote \"3\"");
    assert_eq!(result_of(&sizes("multi"), &["8, 4"]), "Size?: 4, 8");
    assert_eq!(result_of_dialogs(&sizes("single"), &["• 4"]), "Size?: 4");
}

#[test]
fn each_option_is_asked_for_its_own_text() {
    let options = ["Own", "Review"].map(|label| json!({"label": label, "requiresText": true}));
    let request = json!({"question": "Who?", "type": "multi", "options": options});
    let expected = "Who?: Own (clarified: \"ops\"), Review (clarified: \"web\")";
    assert_eq!(result_of(&request, &["1 2", "ops", "web"]), expected);
    assert_eq!(result_of(&request, &["1 2", "ops", "/back", "1 2", "", "web"]), expected);
    assert_eq!(
        result_of_dialogs(&request, &["1. [ ] Own", "2. [ ] Review", "Done", "ops", "web"]),
        expected
    );
}

#[test]
fn accept_all_names_the_questions_before_they_are_sent() {
    let second = json!({"header": "DB", "question": "Which store?", "options": ["a", "b"], "recommended": "b"});
    for wait in [true, false] {
        let mut person = ask(json!({"wait": wait, "questions": [colour(), second]}));
        assert!(lines(&mut person, &["/accept"]).contains("Which store? b (also offered: a)"));
        assert_eq!(person.is_still_asked().handle.0.entries[1].answer().is_some(), wait);
    }
}

#[test]
fn a_line_for_a_replaced_question_is_kept_apart() {
    let question = |text| json!({"id": "a", "question": text});
    let mut person = ask(json!({"wait": false, "questions": [question("Keep?")]}));
    let mut prompts = Plain::new(&person.handle.0);
    prompts.prompt(&person.handle.0);
    prompts.reply(
        "yes do it",
        &mut person.agent_sends(json!({"questions": [question("Drop?")]})).handle,
    );
    assert!(prompts.prompt(&person.handle.0).contains("earlier question, not sent: yes do it"));
    prompts.reply("", &mut person.handle);
    assert_eq!(person.sent("a"), "unanswered");
}

#[test]
fn a_drafted_skip_is_confirmed_and_a_stuck_upload_removed() {
    let mut person = ask(json!([colour(), colour()]));
    person.handle.0.entries[0].response.draft_stance = Some(Stance::Skipped);
    let upload = Upload { id: "1".into(), name: "photo.jpg".into() };
    person.handle.edit(Edit::StartUpload { question: "q2".into(), upload }).unwrap();
    assert!(lines(&mut person, &["", "1", "/remove", "1", ""]).contains("has not arrived"));
    assert_eq!(person.result(), "Colour? (id q1): skipped\nColour? (id q2): Red");
}

#[test]
fn a_second_note_adds_to_the_first_until_it_is_cleared() {
    let noted = |typed: &[&str]| result_of(&colour(), &[typed, &["1"]].concat());
    assert_eq!(
        noted(&["/note a", "/note b\\", "c\\", "d"]),
        r#"Colour?: Red (note: "a\nb\nc\nd")"#
    );
    assert_eq!(noted(&["/note a", "/note "]), r#"Colour?: Red (note: "a")"#);
    assert_eq!(noted(&["/note a", "/clear-note"]), "Colour?: Red");

    let mut person = ask(colour());
    lines(&mut person, &["/note a", "/note b\\"]);
    assert_eq!(person.handle.0.entries[0].response.note, "a\nb");
}

#[test]
fn a_multi_takes_none_in_any_case_and_keeps_its_words_when_a_tick_is_added() {
    let multi = json!({"question": "Which?", "type": "multi", "options": ["a", "b"]});
    assert_eq!(result_of(&multi, &["None"]), result_of(&multi, &["none"]));
    let replies =
        ["1. [ ] a", "Something else…", "also d", "Back", "2. [ ] b", "Done", "Skip", "Submit"];
    let result = result_of_dialogs(&json!([multi, "Why?"]), &replies);
    assert_eq!(result, "Which?: a, b, wrote \"also d\"\nWhy?: skipped");
}
