//! Rich content: Markdown and its fenced blocks, as lines for a terminal or words for the ear.

mod cache;
mod chart;
mod code;
#[cfg(feature = "diagrams")]
mod diagram;
mod diff;
mod figure;
mod guard;
#[cfg(feature = "highlighting")]
mod highlight;
mod image;
mod markdown;
mod markup;
mod studio;
mod table;

use std::ops::Range;

pub use self::cache::Documents;
use self::studio::{Effort, Shelf, Studio};
use crate::line::{Line, Tone};

/// How a source is to be set.
#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    pub cells: usize,
    pub mode: Mode,
    /// Blocks that ask for any other position are left out.
    pub positions: &'static [Position],
    pub expand_key: Option<String>,
    pub browser_key: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Within the width, but for drawings, which wrapping would ruin.
    Fitted,
    /// Code and tables keep their shape too, since the view scrolls sideways.
    Expanded,
    /// For a screen reader: words only.
    Spoken,
}

/// Where a block stands relative to a question's options.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Above,
    Below,
    Side,
}

impl Position {
    pub const ALL: &[Self] = &[Self::Above, Self::Below, Self::Side];
}

/// Lines that are set once and shared between frames.
#[derive(Debug, Default)]
pub struct Document {
    lines: Vec<Line>,
    /// The blocks that are wider than the layout, each with by how much.
    wide: Vec<(Range<usize>, usize)>,
    /// Whether slow work was left out.
    is_rough: bool,
    /// The image files whose size is yet to be asked for.
    unmeasured: Vec<String>,
}

impl From<Vec<Line>> for Document {
    fn from(lines: Vec<Line>) -> Self {
        Self { lines, ..Self::default() }
    }
}

impl Document {
    pub fn height(&self) -> usize {
        self.lines.len()
    }

    /// How far it can scroll sideways.
    pub fn overhang(&self) -> usize {
        self.wide.iter().map(|(_, overhang)| *overhang).max().unwrap_or(0)
    }

    /// A line in `cells`. Only wide blocks move by `pan`, and an arrow marks each cut edge.
    pub fn line(&self, at: usize, pan: usize, cells: usize) -> Option<Line> {
        let mut line = self.lines.get(at)?.clone();
        let block = self.wide.iter().find(|(lines, _)| lines.contains(&at));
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

/// Markdown that is still being written. Only its end is set, and nothing slow is started for it.
pub fn unfinished(source: &str, cells: usize) -> Document {
    let start = source.ceil_char_boundary(source.len().saturating_sub(cache::OPENING_BYTES));
    at_once(&source[start..], cells, Mode::Fitted, Effort::Opening)
}

/// Markdown without the marks and drawings that a screen reader would read out.
pub fn spoken(source: &str) -> String {
    let document = at_once(source, 100, Mode::Spoken, Effort::Quick);
    let lines = document.lines.iter().map(|line| line.text().trim_end().to_owned());
    lines.collect::<Vec<_>>().join("\n")
}

fn at_once(source: &str, cells: usize, mode: Mode, effort: Effort) -> Document {
    let layout =
        Layout { cells, mode, positions: Position::ALL, expand_key: None, browser_key: None };
    Studio::new(&layout, &Shelf::default(), effort).set(source)
}
