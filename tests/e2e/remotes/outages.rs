//! A link that drops, stalls or loses a reply.

use nix::sys::signal::{SIGCONT, SIGKILL, SIGSTOP};
use querent_answering::Answering;
use querent_store::Store;
use serde_json::json;

use super::{answers, asker, inbox};
use crate::person::{Person, fill};
use crate::support::*;

/// Passes the far side's lines on, and drops the link once in place of the first that has `text`.
fn losing(text: &str) -> String {
    format!(
        r#""$@" | while IFS= read -r line; do
            case $line in *'{text}'*) if [ ! -e lost ]; then : >lost; : >down; kill $$; exit; fi; esac
            printf '%s\n' "$line"
        done"#
    )
}

#[test]
fn drafts_outlive_a_dropped_link_and_the_inbox_and_nothing_is_decided_meanwhile() {
    let home = Home::new();
    let far = Remote::of(&home, "box");
    let own = far.home.leave_pending(&json!(["Why?"]));
    let first = inbox(&home);
    first.armed("Type your answer").send("one");
    far.home.stored("one");
    far.goes_down();
    first.sees("box is offline").send(" two").sees("one two");
    first.send("\r").sees("Not sent, because box is offline").escapes_from("new line");
    first.escapes_to("1 pending");
    first.sees("* Why?").sees("now  offline").sees("No route to host");
    drop(first);

    far.comes_back();
    let second = inbox(&home);
    second.armed("one two");
    far.home.stored("one two");
    assert_eq!(far.home.run(&["show", &own, "--json"]).json()["status"], "pending");
    far.goes_down();
    second.sees("box is offline").send(" three").sees("one two three");
    far.comes_back();
    second.until("the link", |screen| !screen.contains("box is offline:"));
    second.send("\r").sees("Sent: Why?");
    assert!(far.home.run(&["show", &own]).out.contains("\"one two three\""));
}

#[test]
fn the_questions_before_a_review_are_answered_offline_and_only_the_submit_waits() {
    let home = Home::new();
    let far = Remote::of(&home, "box");
    let own = far.home.leave_pending(&two_questions());
    let first = inbox(&home);
    first.armed("❯ 2. Green");
    far.goes_down();
    first.sees("box is offline").send("\r").sees("Type your answer").send("because\r");
    first.armed("Ready to send").send("\r").sees("Not sent, because box is offline");
    drop(first);

    far.comes_back();
    inbox(&home).armed("Ready to send").send("\r").sees("Sent: ");
    let answers = far.home.run(&["show", &own, "--json"]).json()["answers"].take();
    assert_eq!([&answers[0]["selected"][0]["label"], &answers[1]["text"]], ["Green", "because"]);
}

#[test]
fn an_asker_waits_while_a_link_that_has_dropped_comes_back() {
    let home = Home::new();
    let far = Remote::of(&home, "box");
    let first = inbox(&home);
    far.awaits_inbox();
    kill(first.pid(), SIGKILL);
    let asker = asker(&far.home, &json!(["Why?"]));
    far.home.pending_id();
    inbox(&home).armed("Type your answer").send("because\r").sees("Sent: Why?");
    assert_eq!(answers(asker)[0]["text"], "because");
}

#[test]
fn a_note_that_is_sent_over_a_slow_link_does_not_come_back_as_a_draft() {
    let home = Home::new();
    let far = Remote::of(&home, "box");
    let own = far.home.leave_pending(&json!({"wait": false, "questions": ["Why?"]}));
    let inbox = inbox(&home);
    inbox.armed("Type your answer").send("\x0e").sees("note on the whole").send("\x0e");
    assert!(far.signal(SIGSTOP));
    inbox.send("hur").sees("hur");
    // The first words are on their way before the rest are typed.
    pause(50);
    inbox.send("ry\r").sees("Waiting for box…");
    assert!(far.signal(SIGCONT));
    inbox.armed("Note sent").send("later");
    far.home.stored("later");
    let store = Store::open(&far.home.path("~/querent")).unwrap();
    let interview = store.read(&own.as_str().into()).unwrap().interview;
    assert_eq!((&*interview.note, interview.live.unwrap().notes), ("", vec!["hurry".into()]));
}

#[test]
fn words_for_an_interview_that_was_submitted_meanwhile_are_kept_in_a_file() {
    let home = Home::new();
    let far = Remote::of(&home, "box");
    let own = far.home.leave_pending(&json!(["Why?"]));
    let inbox = inbox(&home);
    inbox.armed("Type your answer");
    far.goes_down();
    inbox.sees("box is offline").send("a long essay").sees("a long essay").escapes_from("new line");
    inbox.escapes_to("1 pending");
    far.home.run(&["answer", &own, "q1=short"]);
    far.comes_back();
    inbox.sees("came too late");
    let removal = home.run(&["remote", "remove", "box"]).err;
    let folder = removal.trim_end().trim_end_matches('.').rsplit(' ').next().unwrap();
    home.finds(&format!("{folder}/unsent/{own}.txt"), "a long essay");
}

#[test]
fn a_submit_whose_reply_is_lost_is_called_sent_only_once_that_is_known() {
    let home = Home::new();
    let far = Remote::through(&home, "box", &losing("\"Submitted\""));
    let inbox = inbox(&home);
    far.awaits_inbox();
    let asker = asker(&far.home, &colour());
    inbox.armed("3. Blue").send("3\r").sees("box did not confirm this");
    assert!(!inbox.screen().contains("Sent"));
    assert_eq!(answers(asker)[0]["selected"][0]["label"], "Blue");
    far.comes_back();
    inbox.sees("Sent: Which colour?");
}

#[test]
fn a_live_note_that_is_sent_again_after_a_lost_reply_arrives_once() {
    let home = Home::new();
    let far = Remote::through(&home, "box", &losing("\"notes\":[\"hurry"));
    let own = far.home.leave_pending(&json!({"wait": false, "questions": ["Why?"]}));
    let (person, path) = (Person::at(&home), format!("{}/submit", far.id(&own)));
    let note = json!([{"edit": "sendNoteText", "question": null, "text": "hurry"}]);
    assert!(person.try_post(&path, &note).is_none());
    far.comes_back();
    eventually(|| "the link".into(), || person.try_post(&path, &note));
    assert_eq!(far.home.run(&["show", &own, "--json"]).json()["notes"], json!(["hurry"]));
}

#[test]
fn a_key_pressed_while_a_decision_waits_does_not_answer_the_next_question() {
    let home = Home::new();
    let far = Remote::of(&home, "box");
    let next = json!({"id": "next", "question": "Delete it?", "options": ["Do it", "Keep it"]});
    let own = far.home.leave_pending(&json!({"wait": false, "questions": [colour(), next]}));
    let inbox = inbox(&home);
    inbox.armed("❯ 2. Green");
    assert!(far.signal(SIGSTOP));
    inbox.send("\r").armed("Waiting for box…").send("\r");
    pause(ARMING);
    assert!(far.signal(SIGCONT));
    inbox.sees("Keep it").escapes_to("1 pending");
    let answers = far.home.run(&["show", &own, "--json"]).json()["answers"].take();
    assert_eq!(
        json!([answers[0]["status"], answers[1]["status"]]),
        json!(["answered", "unanswered"])
    );
}

#[test]
fn silence_on_either_side_ends_the_link_and_holds_up_no_other_machine() {
    let (home, sleeper) = (Home::new(), Home::new());
    let (far, left) = (Remote::of(&home, "box"), Remote::of(&sleeper, "box"));
    let asleep = inbox(&sleeper);
    left.awaits_inbox();
    kill(asleep.pid(), SIGSTOP);

    let (stalled, local) =
        (far.id(&far.home.leave_pending(&colour())), home.leave_pending(&colour()));
    let (person, blue) = (Person::at(&home), json!([fill("colour", json!({"selected": [2]}))]));
    person.progress(&stalled);
    assert!(far.signal(SIGSTOP));
    std::thread::scope(|threads| {
        let waiting = threads.spawn(|| person.try_post(&format!("{stalled}/submit"), &blue));
        person.edits(&stalled, json!([{"edit": "note", "question": "colour", "text": "typed"}]));
        person.submits(&local, blue.clone());
        assert!(!waiting.is_finished());
        assert!(waiting.join().unwrap().is_none());
    });
    far.home.stored("typed");

    left.home.awaits_inbox(false);
    kill(asleep.pid(), SIGCONT);
    left.awaits_inbox();
}
