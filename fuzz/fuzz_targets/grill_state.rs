#![no_main]

use querent_core::live::{grill_state, plan_document};
use querent_core::{Format, Interview, Policy, Report};
use querent_fuzz::{assert_harmless, assert_harmless_text};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let empty = Interview::about("idea", Format::default(), Policy::default(), 0);
    let Ok(interview) = grill_state::import(bytes, empty) else { return };
    assert_harmless(&json!(Report::new("id", &interview)));
    assert_harmless_text(&plan_document("", &interview));
});
