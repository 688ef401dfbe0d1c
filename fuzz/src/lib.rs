//! What must hold of whatever a target gets out of its input.

use querent_core::{AnswerStatus, Call, Edit, Interview, Policy, Report, Via, text};
use serde_json::Value;

pub fn open(call: Call) -> Interview {
    Interview::new(call, Policy::default(), 0)
}

/// No string in it can steer a terminal.
pub fn assert_harmless(value: &Value) {
    match value {
        Value::String(words) => assert_harmless_text(words),
        Value::Array(items) => items.iter().for_each(assert_harmless),
        Value::Object(fields) => fields.values().for_each(assert_harmless),
        _ => {}
    }
}

pub fn assert_harmless_text(words: &str) {
    assert!(!words.chars().any(|c| text::is_unsafe(c) && !matches!(c, '\n' | '\t')), "{words:?}");
}

/// Nothing in a file can answer for the person.
pub fn assert_unanswered(mut interview: Interview) {
    interview.form();
    let _ = interview.apply(&Edit::Submit, Via::Terminal, 0);
    let report = Report::new("id", &interview);
    assert_harmless_text(&report.to_text(""));
    assert!(report.answers.iter().all(|answer| answer.status != AnswerStatus::Answered));
}
