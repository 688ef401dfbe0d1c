//! What must hold of whatever a target gets out of its input.

use querent_core::{AnswerStatus, Call, Edit, Interview, Policy, Report, Via, text};
use querent_tui::{EditError, InterviewHandle};
use serde_json::Value;

pub struct InMemory(pub Interview);

impl InterviewHandle for InMemory {
    fn interview(&self) -> &Interview {
        &self.0
    }

    fn edit(&mut self, edit: Edit) -> Result<(), EditError> {
        Ok(self.0.apply(&edit, Via::Terminal, 0).map(drop)?)
    }

    fn attach(&mut self, _: &str, _: &str) -> Result<Option<String>, EditError> {
        Err(EditError::Failure("There is no such file.".into()))
    }

    fn warning(&self) -> Option<&str> {
        None
    }

    fn image_size(&self, _: &str) -> Option<(usize, usize)> {
        None
    }
}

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
