//! The body of a page at its full length, before a window is put on it.

use std::ops::Range;

use crate::editor::{Editor, with_caret};
use crate::line::{Line, Tone};
use crate::panel::Row;
use crate::wrap::beside;

pub struct Sheet {
    pub cells: usize,
    /// How far to the right a click still means a row, and not the preview beside it.
    pub row_width: usize,
    pub lines: Vec<Line>,
    pub rows: Vec<(Row, Range<usize>)>,
    /// The lines of the question. The first stays in sight.
    pub headline: Option<Range<usize>>,
    /// The lines of the highlighted row. The first stays in sight.
    pub cursor: Option<Range<usize>>,
}

impl Sheet {
    pub fn new(cells: usize) -> Self {
        Self {
            cells,
            row_width: cells,
            lines: Vec::new(),
            rows: Vec::new(),
            headline: None,
            cursor: None,
        }
    }

    pub fn extend(&mut self, lines: Vec<Line>) {
        self.lines.extend(lines);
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

    pub fn row(&mut self, row: Row, lines: Vec<Line>, highlighted: bool) {
        let range = self.lines.len()..self.lines.len() + lines.len();
        if highlighted {
            self.cursor = Some(range.clone());
        }
        self.rows.push((row, range));
        self.extend(lines);
    }

    /// Puts another sheet's lines and rows under these.
    pub fn append(&mut self, other: Sheet) {
        let shift =
            |range: Range<usize>| range.start + self.lines.len()..range.end + self.lines.len();
        self.cursor = other.cursor.map(shift);
        self.rows.extend(other.rows.into_iter().map(|(row, range)| (row, shift(range))));
        self.row_width = other.row_width;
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

    pub fn row_at(&self, line: usize) -> Option<Row> {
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
