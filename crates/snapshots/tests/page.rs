//! How the page lays an interview out.

use querent_core::{Edit, Interview, Policy, Via, read};
use querent_snapshots::{Origin, page};
use serde_json::json;

#[test]
fn questions_keep_the_order_in_which_they_were_asked() {
    let request = json!([
        {"question": "Boat?", "section": "Fleet"},
        {"question": "Why?"},
        {"question": "Sails?", "section": "Fleet"},
    ]);
    let call = read(request.to_string().as_bytes()).unwrap();
    let page = page(&Interview::new(call, Policy::default(), 0), &Origin::default());
    let headings = page.split('<').filter(|tag| tag.starts_with("h2") || tag.starts_with("h3"));
    let headings: Vec<&str> = headings.filter_map(|tag| Some(tag.split_once('>')?.1)).collect();
    assert_eq!(headings, ["Fleet", "Boat?", "General", "Why?", "Fleet", "Sails?"]);
}

#[test]
fn all_that_was_entered_and_not_sent_is_shown_once() {
    let request = json!([{"question": "Boat?", "options": ["Yawl", "Ketch"]}, "Why?"]);
    let call = read(request.to_string().as_bytes()).unwrap();
    let mut interview = Interview::new(call, Policy::default(), 0);
    let edits = json!([
        {"edit": "type", "question": "q1", "text": "a raft"},
        {"edit": "clarify", "question": "q1", "option": 0, "text": "if it is old"},
        {"edit": "clarify", "question": "q1", "option": 1, "text": "a blue one"},
        {"edit": "select", "question": "q1", "selected": [1]},
        {"edit": "typePrompt", "question": "q1", "option": 0, "text": "is it fast"},
        {"edit": "typePath", "question": "q1", "text": "hull.png"},
        {"edit": "type", "question": "q2", "text": "for the tides"},
        {"edit": "note", "question": "q2", "text": "ask again"},
    ]);
    for edit in serde_json::from_value::<Vec<Edit>>(edits.clone()).unwrap() {
        interview.apply(&edit, Via::Browser, 0).unwrap();
    }
    for ending in [Edit::Touch, Edit::Cancel, Edit::Reopen, Edit::Submit] {
        interview.apply(&ending, Via::Browser, 0).unwrap();
        let page = page(&interview, &Origin::default());
        let (shown, _data) = page.split_once("</main>").unwrap();
        for text in edits.as_array().unwrap().iter().filter_map(|edit| edit["text"].as_str()) {
            assert_eq!(shown.matches(text).count(), 1, "{text:?} after {ending:?}");
        }
        assert!(shown.contains("Image path, not sent"));
    }
}
