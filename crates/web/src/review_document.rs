//! What the page is told of a document under review.

use std::ops::Range;
use std::sync::Arc;

use querent_core::Question;
use querent_core::document::{self, Block, DiffLineKind, changed_words};
use querent_core::review::{DiffFile, Document, Format, Landmark, Round};
use serde::Serialize;

use crate::image_index::image_id;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ReviewDocument {
    format: Format,
    name: Option<String>,
    lines: Vec<DocumentLine>,
    /// Empty unless it is Markdown.
    blocks: Vec<Block>,
    outline: Vec<Landmark>,
    files: Vec<DiffFile>,
    round: Option<Arc<Round>>,
    round_in_words: Option<String>,
}

/// A `SourceLine`. There can be many thousands, so what a line lacks is left out.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct DocumentLine {
    /// Without a diff's sign.
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<DiffLineKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    old: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partner: Option<usize>,
    /// The start and end of each part that differs from the partner, in UTF-16 units.
    #[serde(skip_serializing_if = "Option::is_none")]
    changed: Option<Vec<(usize, usize)>>,
}

impl ReviewDocument {
    /// `None` unless the question is a review.
    pub fn of(question: &Question) -> Option<Self> {
        let (document, round) = (question.document()?, question.review.round.clone());
        let markdown = if document.format == Format::Markdown { &document.source } else { "" };
        Some(Self {
            format: document.format,
            name: document.name.clone(),
            lines: lines_of(document),
            blocks: document::parse_with_image_ids(markdown, image_id),
            outline: document.outline.clone(),
            files: document.files.clone(),
            round_in_words: round.as_ref().map(|round| round.in_words()),
            round,
        })
    }
}

fn lines_of(document: &Document) -> Vec<DocumentLine> {
    let mut lines: Vec<DocumentLine> = Vec::with_capacity(document.lines.len());
    for line in &document.lines {
        let (text, mut changed) = (line.without_sign(), None);
        // Only an added line comes after its partner.
        if let Some(removed) = line.partner.and_then(|number| lines.get_mut(number - 1)) {
            let [old, new] = changed_words(&removed.text, text);
            (removed.changed, changed) = (in_utf16(&removed.text, old), in_utf16(text, new));
        }
        let (diff, old, new, partner) = (line.diff, line.old, line.new, line.partner);
        lines.push(DocumentLine { text: text.to_owned(), diff, old, new, partner, changed });
    }
    lines
}

fn in_utf16(text: &str, parts: Vec<Range<usize>>) -> Option<Vec<(usize, usize)>> {
    let units = |bytes: usize| text[..bytes].encode_utf16().count();
    (!parts.is_empty()).then(|| parts.iter().map(|it| (units(it.start), units(it.end))).collect())
}
