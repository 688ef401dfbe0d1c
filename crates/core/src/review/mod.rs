//! The `review` question: a document, comments on its lines, and a verdict. These are its parts, and
//! `review_rules` has what questions, drafts and answers do with them.

mod diff_files;
mod document;
mod jump_signs;
mod lines;
mod rounds;
mod visible;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub use self::diff_files::DiffFile;
pub use self::document::{CommentPlace, Document, Format, Side};
pub use self::jump_signs::{COMMENT_SIGN_GAP, COMMENT_SIGNS};
pub use self::lines::{Landmark, LandmarkKind, SourceLine};
pub use self::rounds::{Change, EarlierComment, Round};
use crate::document::LineRange;

/// The positions of the verdicts in [`Question::choices`].
pub const APPROVE: usize = 0;
pub const REQUEST_CHANGES: usize = 1;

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

    /// `context` is the question's.
    pub(crate) fn document(&self, context: Option<&str>) -> Option<&Arc<Document>> {
        let source = self.copy.as_deref().or(context)?;
        Some(self.parsed.get_or_init(|| Arc::new(Document::parse(source, self.file.as_deref()))))
    }

    /// Takes the document's text as it was read from a file or a pipe.
    pub fn set_copy(&mut self, contents: &str) {
        (self.copy, self.parsed) = (Some(visible::text(contents).into()), OnceLock::new());
    }
}
