//! What the page's reader is told of a document: one under review, a context or a preview.

use std::ops::Range;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use querent_answering::{Answering, InterviewId};
use querent_core::document::{self, Block, DiffLineKind, changed_words};
use querent_core::review::{DiffFile, Document, Format, Landmark, Round};
use querent_core::{Interview, Question};
use serde::{Deserialize, Serialize};

use crate::error::HttpError;
use crate::image_index::image_id;
use crate::server::Shared;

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

/// An option's preview, or else a question's context, or else the interview's.
#[derive(Deserialize)]
pub struct Subject {
    question: Option<String>,
    option: Option<usize>,
}

/// A context or a preview, which the page asks for when the person opens it in the reader.
pub async fn of_subject(
    State(server): Shared,
    Path(id): Path<InterviewId>,
    Query(subject): Query<Subject>,
) -> Result<Json<ReviewDocument>, HttpError> {
    let read = move |api: &dyn Answering| {
        let record = api.read(&id)?;
        let gone = || HttpError(StatusCode::NOT_FOUND, "That text is no longer there.".into());
        let source = subject.source_in(&record.interview).ok_or_else(gone)?;
        Ok(Json(ReviewDocument::new(&Document::parse(source, None), None)))
    };
    server.with_own_connection(read).await
}

impl Subject {
    fn source_in<'a>(&self, interview: &'a Interview) -> Option<&'a String> {
        let Some(id) = &self.question else { return interview.meta.context.as_ref() };
        let question = &interview.entries[interview.position(id)?].question;
        match self.option {
            Some(at) => question.choices().get(at)?.preview.as_ref(),
            None => question.introduction(),
        }
    }
}

impl ReviewDocument {
    /// `None` unless the question is a review.
    pub fn of(question: &Question) -> Option<Self> {
        Some(Self::new(question.document()?, question.review.round.clone()))
    }

    fn new(document: &Document, round: Option<Arc<Round>>) -> Self {
        let markdown = if document.format == Format::Markdown { &document.source } else { "" };
        Self {
            format: document.format,
            name: document.name.clone(),
            lines: lines_of(document),
            blocks: document::parse_with_image_ids(markdown, image_id),
            outline: document.outline.clone(),
            files: document.files.clone(),
            round_in_words: round.as_ref().map(|round| round.in_words()),
            round,
        }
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
