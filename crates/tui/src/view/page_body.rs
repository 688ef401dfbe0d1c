//! The body of a page at its full length, before it is scrolled and cut to the screen.

use std::ops::Range;
use std::sync::Arc;

use super::fit::{Fit, Needs};
use crate::content::RenderedDocument;
use crate::editor::{Editor, with_caret};
use crate::line::{Line, Tone};
use crate::panel::{PageRow, Passage};
use crate::wrap::beside;

pub struct PageBody {
    pub cells: usize,
    /// How far to the right a click still means a row, and not the preview beside it.
    pub row_width: usize,
    /// Blank where only an [`Inset`] goes, so that a long document is not copied for each frame.
    pub lines: Vec<Line>,
    insets: Vec<Inset>,
    pub rows: Vec<(PageRow, Range<usize>)>,
    /// What must have shown before it can be sent.
    pub passages: Vec<(Passage, Range<usize>)>,
    /// The lines of the question. The first stays in sight.
    pub headline: Option<Range<usize>>,
    /// The lines of the highlighted row. The first stays in sight.
    pub cursor: Option<Range<usize>>,
    /// What it is to leave out, what it would take whole, and whether it has left anything out.
    pub fit: Fit,
    pub needs: Needs,
    pub is_cut: bool,
    /// The line after the last context above the answers.
    pub context_end: usize,
}

/// A document drawn over the body's lines, such as a preview beside the options.
pub struct Inset {
    pub top: usize,
    pub column: usize,
    /// What stands at `column` before each of its lines.
    pub rule: &'static str,
    pub cells: usize,
    pub document: Arc<RenderedDocument>,
}

impl PageBody {
    pub fn new(cells: usize) -> Self {
        Self {
            cells,
            row_width: cells,
            lines: Vec::new(),
            insets: Vec::new(),
            rows: Vec::new(),
            passages: Vec::new(),
            headline: None,
            cursor: None,
            fit: Fit::WHOLE,
            needs: Needs::default(),
            is_cut: false,
            context_end: 0,
        }
    }

    pub fn extend(&mut self, lines: Vec<Line>) {
        self.lines.extend(lines);
    }

    pub fn document(&mut self, document: Arc<RenderedDocument>) {
        self.indented(document, 0);
    }

    pub fn indented(&mut self, document: Arc<RenderedDocument>, column: usize) {
        let cells = self.cells.saturating_sub(column);
        self.inset(Inset { top: self.lines.len(), column, rule: "", cells, document });
    }

    /// Insets that share a line must be added from left to right.
    pub fn inset(&mut self, inset: Inset) {
        let length = self.lines.len().max(inset.top + inset.document.height());
        self.lines.resize_with(length, Line::default);
        self.insets.push(inset);
    }

    /// Moves everything from line `at` on down by `lines`.
    pub fn make_room(&mut self, at: usize, lines: usize) {
        if at < self.lines.len() {
            self.lines.splice(at..at, vec![Line::default(); lines]);
            let rows = self.rows.iter_mut().map(|(_, range)| range);
            let passages = self.passages.iter_mut().map(|(_, range)| range);
            for range in rows.chain(passages).filter(|range| range.start >= at) {
                *range = range.start + lines..range.end + lines;
            }
            for inset in self.insets.iter_mut().filter(|inset| inset.top >= at) {
                inset.top += lines;
            }
        }
    }

    /// A line with its insets, those that are too wide moved left by `pan`.
    pub fn line(&self, at: usize, pan: usize) -> Line {
        let mut line = self.lines.get(at).cloned().unwrap_or_default();
        for Inset { top, column, rule, cells, document } in &self.insets {
            if let Some(part) = at.checked_sub(*top).and_then(|at| document.line(at, pan, *cells)) {
                line = line.fit(*column).and(*rule, Tone::Border).join(part);
            }
        }
        line
    }

    pub fn overhang(&self) -> usize {
        self.insets.iter().map(|inset| inset.document.overhang()).max().unwrap_or(0)
    }

    pub fn paragraph(&mut self, line: Line) {
        self.extend(line.wrap(self.cells));
    }

    pub fn gap(&mut self) {
        self.lines.push(Line::default());
    }

    pub fn headline(&mut self, line: Line) {
        let start = self.lines.len();
        self.paragraph(line);
        self.headline = Some(start..self.lines.len());
    }

    pub fn row(&mut self, row: PageRow, lines: Vec<Line>, highlighted: bool) {
        let start = self.lines.len();
        self.extend(lines);
        self.end_row(row, start, highlighted);
    }

    /// Makes a passage of the lines from `start` on, but of no more than `most`.
    pub fn end_passage(&mut self, passage: Passage, start: usize, most: usize) {
        self.passages.push((passage, start..self.lines.len().min(start.saturating_add(most))));
    }

    /// Makes a row of the lines from `start` on.
    pub fn end_row(&mut self, row: PageRow, start: usize, highlighted: bool) {
        let range = start..self.lines.len();
        if highlighted {
            self.cursor = Some(range.clone());
        }
        self.rows.push((row, range));
    }

    /// Puts another body's lines and rows under these.
    pub fn append(&mut self, other: PageBody) {
        let shift =
            |range: Range<usize>| range.start + self.lines.len()..range.end + self.lines.len();
        self.cursor = other.cursor.map(shift);
        self.rows.extend(other.rows.into_iter().map(|(row, range)| (row, shift(range))));
        self.passages.extend(other.passages.into_iter().map(|(it, range)| (it, shift(range))));
        self.row_width = other.row_width;
        self.is_cut |= other.is_cut;
        let top = self.lines.len();
        self.insets.extend(other.insets.into_iter().map(|it| Inset { top: top + it.top, ..it }));
        self.extend(other.lines);
    }

    /// A labelled text that is either being typed or, if there is any, only shown.
    pub fn labelled(&mut self, label: &str, text: &str, editor: Option<&mut Editor>) {
        let lead = Line::new(format!("{label}: "), Tone::Muted);
        if editor.is_some() || !text.trim().is_empty() {
            self.gap();
            self.extend(field(lead, text, editor, "", self.cells));
        }
    }

    /// What must be in sight: the caret's line, or else the highlighted row.
    pub fn focus(&self) -> Option<Range<usize>> {
        let caret = self.lines.iter().rposition(|line| line.caret().is_some());
        match (caret, self.cursor.clone()) {
            (Some(caret), _) => Some(caret..caret + 1),
            (None, cursor) => cursor,
        }
    }

    pub fn row_at(&self, line: usize) -> Option<PageRow> {
        self.rows.iter().find(|(_, range)| range.contains(&line)).map(|(row, _)| *row)
    }
}

/// A text field after `lead`. It shows the editor if there is one, and otherwise `text`.
pub fn field(
    lead: Line,
    text: &str,
    editor: Option<&mut Editor>,
    placeholder: &str,
    cells: usize,
) -> Vec<Line> {
    let room = cells.saturating_sub(lead.width());
    let lines = match editor {
        Some(editor) if editor.text().is_empty() => {
            return waiting_field(lead, "", placeholder, cells);
        }
        Some(editor) => editor.lines(room),
        None if text.is_empty() => Line::new(placeholder, Tone::Muted).wrap(room),
        None => Line::new(text, Tone::Text).wrap(room),
    };
    beside(lead, lines)
}

/// A field that the next letter goes into. The caret is there already, for input methods.
pub fn waiting_field(lead: Line, text: &str, placeholder: &str, cells: usize) -> Vec<Line> {
    let room = cells.saturating_sub(lead.width());
    match (text, placeholder) {
        ("", "") => vec![lead.join(with_caret("", Tone::Text))],
        ("", _) => with_caret(placeholder, Tone::Muted).hang(lead, cells),
        _ => beside(lead, Editor::new(text).lines(room)),
    }
}

/// The arrow before a highlighted row, or as much space.
pub fn pointer(highlighted: bool) -> Line {
    Line::new(if highlighted { "❯ " } else { "  " }, Tone::Accent)
}
