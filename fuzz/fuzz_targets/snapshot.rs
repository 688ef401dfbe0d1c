#![no_main]

use querent_snapshots::{self as snapshot, Origin};
use querent_fuzz::{assert_harmless, assert_unanswered, open};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let find_image = |_: &str| Ok("/image.png".to_owned());
    let call = snapshot::read_page(bytes, &find_image);
    let Ok(call) = call.or_else(|_| snapshot::read_recovery(bytes, &find_image)) else { return };
    assert_harmless(&json!(call));
    let interview = open(call);
    let page = snapshot::page(&interview, &Origin::default());
    snapshot::read_page(page.as_bytes(), &find_image).expect("what is saved can be reopened");
    assert_unanswered(interview);
});
