#![no_main]

use querent_fuzz::{assert_harmless, assert_harmless_text, assert_unanswered, open};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match querent_core::read(bytes) {
        Err(error) => assert_harmless_text(&error.to_string()),
        Ok(call) => {
            assert_harmless(&json!(call));
            assert_unanswered(open(call));
        }
    }
});
