//! An answer in words, for people. What the model reads is in `lines`.

use super::Content;
use crate::document::unstyled;
use crate::text;

/// For example `SQLite (for now), “or DuckDB”, 2 images`. The note is left out, and the result is
/// empty if nothing was entered.
pub fn answer_in_words(content: &Content) -> String {
    let mut parts = Vec::new();
    for selected in content.selected.iter().flatten() {
        let label = unstyled(&selected.label);
        parts.push(match &selected.note {
            Some(clarification) => format!("{label} ({clarification})"),
            None => label.into_owned(),
        });
    }
    if content.selected.as_ref().is_some_and(Vec::is_empty) {
        parts.push("none of the options".to_owned());
    }
    if let Some(number) = &content.number {
        parts.push(number.to_string());
    }
    parts.extend(content.secret.iter().map(|secret| secret.in_words()));
    if let Some(words) = &content.text {
        parts.push(format!("“{}”", words.trim()));
    }
    if let Some(comments) = content.comments.as_ref().filter(|it| !it.is_empty()) {
        parts.push(text::count(comments.len(), "comment"));
    }
    if !content.attachments.is_empty() {
        parts.push(text::count(content.attachments.len(), "image"));
    }
    parts.join(", ")
}
