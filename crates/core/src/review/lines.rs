//! A document's lines, and the places among them that a reader can jump to.

use serde::Serialize;

use crate::document::DiffLineKind;

#[derive(Debug, Default, PartialEq)]
pub struct SourceLine {
    /// In a diff, with its sign.
    pub text: String,
    /// `None` outside a diff, and for text before its first file, such as a commit message.
    pub diff: Option<DiffLineKind>,
    /// Its number in each version of a diff's file.
    pub old: Option<usize>,
    pub new: Option<usize>,
    /// The line that replaces this removed one, or that this added one replaces.
    pub partner: Option<usize>,
}

/// A place to jump to.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Landmark {
    pub line: usize,
    pub kind: LandmarkKind,
    pub title: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum LandmarkKind {
    Heading,
    File,
    Hunk,
}

impl SourceLine {
    pub fn without_sign(&self) -> &str {
        match self.diff {
            Some(DiffLineKind::Added | DiffLineKind::Removed) => &self.text[1..],
            Some(DiffLineKind::Context) => self.text.strip_prefix(' ').unwrap_or(&self.text),
            _ => &self.text,
        }
    }
}
