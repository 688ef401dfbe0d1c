//! The settings that a document is rendered with.

use querent_core::document::Position;

use crate::line::{Line, Tone};

#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    pub cells: usize,
    pub mode: LayoutMode,
    /// Blocks that ask for any other position are left out.
    pub positions: &'static [Position],
    pub expand_key: Option<String>,
    pub browser_key: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LayoutMode {
    /// Wrapped to the width, except for drawings, which wrapping would ruin.
    Fitted,
    /// As `Fitted`, for a document under review, where markup and a diagram's comments are text
    /// that the person approves.
    Reviewed,
    /// Code and tables keep their shape too, since the view scrolls sideways.
    Expanded,
    /// For a screen reader: words only.
    Spoken,
}

impl Layout {
    /// Names the key that opens the form, after something that only a browser can draw.
    pub(super) fn browser_hint(&self) -> Line {
        match &self.browser_key {
            Some(key) => Line::new(format!(" · {key}\u{a0}browser"), Tone::Muted),
            None => Line::default(),
        }
    }
}
