//! The `review` question: a document, comments on its lines, and a verdict.

mod diff_files;
mod document;
mod rounds;
mod visible;

use std::sync::{Arc, LazyLock, OnceLock};

use serde::{Deserialize, Serialize};

pub use self::diff_files::DiffFile;
pub use self::document::{Document, Format, Landmark, LandmarkKind, Place, Side, SourceLine};
pub use self::rounds::{Change, EarlierComment, Round};
use crate::answer::check_words;
use crate::document::LineRange;
use crate::{Answer, Choice, Draft, Kind, Question, RuleError, text};

/// The positions of the verdicts in [`Question::choices`].
pub const APPROVE: usize = 0;
pub const REQUEST_CHANGES: usize = 1;

pub(crate) static VERDICTS: LazyLock<[Choice; 2]> = LazyLock::new(|| {
    [Choice::new("Approve", "approve"), Choice::new("Request changes", "request_changes")]
});

/// What a review has that other questions lack.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    /// As the call named it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The file as it was when the question was asked. Without it, the document is the context.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copy: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<Arc<Round>>,
    #[serde(skip)]
    parsed: OnceLock<Arc<Document>>,
}

/// The round is left out, since it is no part of what was asked.
impl PartialEq for Review {
    fn eq(&self, other: &Self) -> bool {
        (&self.file, &self.copy) == (&other.file, &other.copy)
    }
}

/// What the person wrote about some lines of the document. A range has at most one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Comment {
    pub lines: LineRange,
    pub text: String,
}

impl Review {
    pub fn of_file(file: Option<String>) -> Self {
        Self { file, ..Self::default() }
    }

    /// Takes the document's text as it was read from a file or a pipe.
    pub fn set_copy(&mut self, contents: &str) {
        (self.copy, self.parsed) = (Some(visible::text(contents).into()), OnceLock::new());
    }
}

impl Question {
    /// A review of `contents`, for a caller that has read them itself.
    pub fn review_of(text: &str, file: Option<&str>, contents: &str) -> Self {
        let mut review = Review::of_file(file.map(|file| text::one_line(&text::clean(file))));
        review.set_copy(contents);
        let question = Self::new("q1".into(), Kind::Review, text::clean(text));
        Self { review, allow_other: false, ..question }
    }

    /// The document, if this is a review.
    pub fn document(&self) -> Option<&Arc<Document>> {
        let Review { file, copy, parsed, .. } = &self.review;
        let source = copy.as_deref().or(self.context.as_deref());
        let source = source.filter(|_| self.kind == Kind::Review)?;
        Some(parsed.get_or_init(|| Arc::new(Document::parse(source, file.as_deref()))))
    }

    /// The context, unless that is the document under review.
    pub fn introduction(&self) -> Option<&String> {
        self.context.as_ref().filter(|_| self.kind != Kind::Review || self.review.copy.is_some())
    }

    /// For example `src/db.rs, line 12`.
    pub fn place_in_words(&self, lines: LineRange) -> String {
        self.document().map(|document| document.place(lines).in_words()).unwrap_or_default()
    }

    pub(crate) fn check_lines(&self, lines: LineRange) -> Result<(), RuleError> {
        let count = self.document().map_or(0, |document| document.lines.len());
        let is_within = 1 <= lines.first && lines.first <= lines.last && lines.last <= count;
        is_within.then_some(()).ok_or(RuleError::NoSuchLine(count))
    }

    /// The comments that say something, cleaned and in the document's order.
    pub fn check_comments(&self, comments: &[Comment]) -> Result<Vec<Comment>, RuleError> {
        let mut checked = Draft::default();
        for Comment { lines, text } in comments {
            self.check_lines(*lines)?;
            checked.set_comment(*lines, check_words(text)?);
        }
        Ok(checked.comments)
    }
}

/// A review takes a verdict, and a request for changes must say what to change.
pub(crate) fn check_verdict(answer: &Answer) -> Result<(), RuleError> {
    let is_silent =
        answer.comments.is_empty() && answer.text.is_none() && answer.attachments.is_empty();
    match answer.selected[..] {
        [] => Err(RuleError::NoVerdict),
        [REQUEST_CHANGES] if is_silent => Err(RuleError::NoComment),
        _ => Ok(()),
    }
}

impl Draft {
    pub fn comment(&self, lines: LineRange) -> Option<&str> {
        self.comments.iter().find(|it| it.lines == lines).map(|it| it.text.as_str())
    }

    /// Blank text deletes the comment.
    pub fn set_comment(&mut self, lines: LineRange, text: String) {
        self.comments.retain(|it| it.lines != lines);
        if !text.trim().is_empty() {
            let at = self.comments.partition_point(|it| it.lines < lines);
            self.comments.insert(at, Comment { lines, text });
        }
    }

    /// The verdict to highlight first.
    pub fn likely_verdict(&self) -> usize {
        if self.comments.is_empty() && self.text.trim().is_empty() {
            APPROVE
        } else {
            REQUEST_CHANGES
        }
    }
}
