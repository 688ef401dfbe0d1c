//! A document as lines, ready to be shown and scrolled.

use std::ops::Range;

use querent_core::document::LineRange;

use crate::line::{Line, Tone};

/// Lines that are rendered once and shared between frames.
#[derive(Debug, Default)]
pub struct RenderedDocument {
    pub(super) lines: Vec<Line>,
    /// The source of each line, or `None` for a gap between blocks. It may be shorter than `lines`.
    pub(super) sources: Vec<Option<LineRange>>,
    /// The lines of each block that is wider than the layout, and by how many cells.
    pub(super) wide_blocks: Vec<(Range<usize>, usize)>,
    /// Whether some text, colours or diagrams were left out to save time.
    pub(super) is_partial: bool,
    /// The image files whose size is yet to be asked for.
    pub(super) unmeasured_images: Vec<String>,
}

impl From<Vec<Line>> for RenderedDocument {
    fn from(lines: Vec<Line>) -> Self {
        Self { lines, ..Self::default() }
    }
}

impl RenderedDocument {
    pub fn height(&self) -> usize {
        self.lines.len()
    }

    pub fn sources(&self) -> &[Option<LineRange>] {
        &self.sources
    }

    /// How far it can scroll sideways.
    pub fn overhang(&self) -> usize {
        self.wide_blocks.iter().map(|(_, overhang)| *overhang).max().unwrap_or(0)
    }

    /// A line in `cells`. Only wide blocks move by `pan`, and an arrow marks each cut edge.
    pub fn line(&self, at: usize, pan: usize, cells: usize) -> Option<Line> {
        let mut line = self.lines.get(at)?.clone();
        let block = self.wide_blocks.iter().find(|(lines, _)| lines.contains(&at));
        let pan = block.map_or(0, |(_, overhang)| pan.min(*overhang));
        if pan > 0 && line.width() > 0 {
            line = Line::new("‹", Tone::Accent).join(line.skip(pan + 1));
        }
        if line.width() > cells {
            let kept = cells.saturating_sub(1);
            line = line.clip(kept).fit(kept).and("›", Tone::Accent);
        }
        Some(line)
    }
}
