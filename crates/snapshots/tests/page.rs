//! How the page lays an interview out.

use querent_core::{Interview, Policy, read};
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
