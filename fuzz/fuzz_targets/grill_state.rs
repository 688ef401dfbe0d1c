#![no_main]

use querent_compat::grill_import;
use querent_core::live::plan_document;
use querent_core::{Interview, Policy, Report};
use querent_fuzz::{assert_harmless, assert_harmless_text};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let empty = Interview::about("idea", Policy::default(), 0);
    let Ok(interview) = grill_import::import(bytes, empty) else { return };
    assert_harmless(&json!(Report::new("id", &interview)));
    assert_harmless_text(&plan_document("", &interview, &[]));
});
