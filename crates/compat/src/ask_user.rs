//! The `ask_user` tool's result, which is both its text and its details.

use serde_json::{Value, json};

use crate::ResultSource;
use crate::shape::{ReportedQuestion, with};
use querent_core::Status;

/// The call that `/ask-user-demo` makes.
pub const DEMO: &str = r#"{"title": "A sample questionnaire", "questions": [
    {"id": "scope", "label": "Scope", "prompt": "How much should the first version do?", "choices": [
        {"value": "core", "label": "The core only", "description": "Ships this week"},
        {"value": "all", "label": "Everything", "description": "With docs and examples"}]},
    {"id": "tests", "label": "Tests", "prompt": "When should the tests be written?", "choices": [
        {"value": "first", "label": "Before the code"},
        {"value": "after", "label": "After it"}]}]}"#;

pub fn result(source: ResultSource<'_>) -> Value {
    let reason = match source.report.status {
        Status::Submitted => None,
        Status::Cancelled => Some("user_canceled"),
        Status::Unavailable => Some("ui_unavailable"),
        Status::TimedOut => Some("timed_out"),
        Status::Pending => Some("pending"),
    };
    let answers: Value = source.items().flat_map(answers).collect();
    let shape = json!({"answers": answers, "canceled": reason.is_some()});
    source.complete(with(shape, json!({"reason": reason})), |item| !self::answers(item).is_empty())
}

/// The shape holds one choice an entry, so several choices are several entries with one id.
fn answers(item: ReportedQuestion<'_>) -> Vec<Value> {
    if !item.is_answered() {
        return Vec::new();
    }
    let (id, attachments) = (&item.question.id, &item.answer.content.attachments);
    let chosen = item.selected().iter().map(|it| {
        json!({"id": id, "value": it.value, "label": it.label, "wasCustom": false, "index": it.index})
    });
    let only_images = item.selected().is_empty() && !attachments.is_empty();
    let words = item.words().or_else(|| only_images.then(|| attachments.join(", ")));
    let custom = words.map(|it| json!({"id": id, "value": it, "label": it, "wasCustom": true}));
    let mut entries: Vec<Value> = chosen.chain(custom).collect();
    if let Some(first) = entries.first_mut() {
        *first = with(first.take(), json!({"note": item.note(), "attachments": attachments}));
    }
    entries
}
