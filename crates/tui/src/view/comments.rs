//! A review's comments, on the page of its verdict.

use querent_core::{Entry, text};

use super::page_body::PageBody;
use crate::Panel;
use crate::line::{Line, Tone};
use crate::panel::FieldPurpose;

/// Says above the options what is being judged, and what goes with the verdict.
pub fn write_summary(Entry { question, response }: &Entry, body: &mut PageBody) {
    let Some(document) = question.document() else { return };
    let size = match document.files.len() {
        0 => text::count(document.lines.len(), "line"),
        files => text::count(files, "file"),
    };
    let comments = Some(response.draft.comments.len()).filter(|count| *count > 0);
    let comments = comments
        .map(|count| format!("{}, sent with either verdict", text::count(count, "comment")));
    let parts = Vec::from_iter(document.name.clone().into_iter().chain([size]).chain(comments));
    body.paragraph(Line::new(parts.join(" · "), Tone::Muted));
}

pub fn write(panel: &mut Panel, Entry { question, response }: &Entry, body: &mut PageBody) {
    let Some(document) = question.document() else { return };
    let draft = &response.draft;
    match panel.editor_for(&FieldPurpose::Changes) {
        Some(editor) => body.labelled("What should change", &draft.text, Some(editor)),
        None => {
            let editor = panel.editor_for(&FieldPurpose::WholeComment);
            body.labelled("Comment on the whole", &draft.text, editor);
        }
    }
    if !draft.comments.is_empty() {
        body.gap();
    }
    for comment in &draft.comments {
        let place = Line::new(document.place(comment.lines).in_words() + ": ", Tone::Muted);
        body.paragraph(place.and(&comment.text, Tone::Text));
    }
}
