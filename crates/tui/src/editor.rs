//! A text field that edits by grapheme, wraps by word and undoes by word.

use std::ops::Range;

use querent_config::keys::Chord;
use termina::event::{KeyCode, Modifiers};
use unicode_segmentation::UnicodeSegmentation;

use crate::line::{Line, Style, Tone, grapheme_width, width};
use crate::wrap;

/// Bounds the memory of undo when the text is huge.
const HISTORY_BYTES: usize = 4 << 20;

pub const HELP: &[(&str, &str)] = &[
    ("ctrl+a ctrl+e", "start or end of the line"),
    ("alt+b alt+f", "a word back or on"),
    ("ctrl+w ctrl+u ctrl+k", "delete a word, to the start, to the end"),
    ("ctrl+z ctrl+y", "undo, redo"),
];

#[derive(Debug, Clone, Default, PartialEq)]
struct Version {
    text: String,
    caret: usize,
}

#[derive(Debug, Default)]
pub struct Editor {
    now: Version,
    undo: Vec<Version>,
    redo: Vec<Version>,
    /// Whether the next typed character belongs to the same undo step.
    mid_word: bool,
    /// The width it was last drawn at, which decides what the row above is.
    cells: usize,
}

impl Editor {
    /// Whether a field takes this key for itself.
    pub(crate) fn takes(chord: Chord) -> bool {
        chord.typed().is_some() || Editor::default().chord(chord)
    }

    pub fn new(text: &str) -> Self {
        let now = Version { text: text.to_owned(), caret: text.len() };
        Self { now, cells: usize::MAX, ..Self::default() }
    }

    pub fn text(&self) -> &str {
        &self.now.text
    }

    pub fn caret(&self) -> usize {
        self.now.caret
    }

    pub fn insert(&mut self, text: &str) {
        let typed = text.chars().nth(1).is_none();
        if !(typed && self.mid_word) {
            self.remember();
        }
        self.now.text.insert_str(self.now.caret, text);
        self.now.caret += text.len();
        self.mid_word = typed && !text.trim().is_empty();
    }

    pub fn replace(&mut self, text: &str) {
        self.remember();
        self.now = Version { text: text.to_owned(), caret: text.len() };
    }

    /// Takes on text that was written elsewhere, leaving the caret where it is if it can.
    pub fn adopt(&mut self, text: &str) {
        let caret =
            Some(self.now.caret).filter(|at| *at < self.text().len() && text.is_char_boundary(*at));
        self.replace(text);
        self.now.caret = caret.unwrap_or(text.len());
    }

    /// Runs one of the usual editing chords, and says whether this was one.
    pub fn chord(&mut self, Chord { code, modifiers }: Chord) -> bool {
        use KeyCode::{Backspace, Char, Delete, End, Home, Left, Right};
        let (ctrl, alt) = (modifiers == Modifiers::CONTROL, modifiers == Modifiers::ALT);
        match code {
            Left if ctrl || alt => self.go(self.word_before()),
            Right if ctrl || alt => self.go(self.word_after()),
            Backspace if ctrl || alt => self.delete_to(self.word_before()),
            Left => self.go(self.before()),
            Right => self.go(self.after()),
            Home => self.go(self.line().start),
            End => self.go(self.line().end),
            Backspace => self.delete_to(self.before()),
            Delete => self.delete_to(self.after()),
            Char('b') if alt => self.go(self.word_before()),
            Char('f') if alt => self.go(self.word_after()),
            Char('d') if alt => self.delete_to(self.word_after()),
            Char('b') if ctrl => self.go(self.before()),
            Char('f') if ctrl => self.go(self.after()),
            Char('a') if ctrl => self.go(self.line().start),
            Char('e') if ctrl => self.go(self.line().end),
            Char('h') if ctrl => self.delete_to(self.before()),
            Char('d') if ctrl => self.delete_to(self.after()),
            Char('w') if ctrl => self.delete_to(self.word_before()),
            Char('u') if ctrl => self.delete_to(self.line().start.min(self.before())),
            Char('k') if ctrl => self.delete_to(self.line().end.max(self.after())),
            // Older terminals send Ctrl+_ as Ctrl+7.
            Char('z' | '-' | '_' | '7') if ctrl => self.undo(),
            Char('y') if ctrl => self.redo(),
            _ => return false,
        }
        true
    }

    pub fn undo(&mut self) {
        if let Some(earlier) = self.undo.pop() {
            self.redo.push(std::mem::replace(&mut self.now, earlier));
        }
        self.mid_word = false;
    }

    /// Moves to the row above or below, and says whether there was one.
    pub fn step_row(&mut self, step: isize) -> bool {
        let rows = self.rows();
        let current = self.caret_row(&rows);
        let Some(target) = current.checked_add_signed(step).and_then(|row| rows.get(row)) else {
            return false;
        };
        let column = width(&self.text()[rows[current].start..self.now.caret]);
        let (mut caret, mut used) = (target.start, 0);
        for grapheme in self.text()[target.clone()].graphemes(true) {
            used += grapheme_width(grapheme);
            let next = caret + grapheme.len();
            // The end of a wrapped row is the start of the next one.
            if used > column || (next == target.end && !self.ends_line(next)) {
                break;
            }
            caret = next;
        }
        self.go(caret);
        true
    }

    pub fn lines(&mut self, cells: usize) -> Vec<Line> {
        // One cell is kept for the caret at the end of a row.
        self.cells = cells.saturating_sub(1).max(1);
        let rows = self.rows();
        let caret_row = self.caret_row(&rows);
        let line = |(index, row): (usize, Range<usize>)| {
            if index != caret_row {
                return Line::new(&self.text()[row], Tone::Text);
            }
            let before = &self.text()[row.start..self.now.caret];
            Line::new(before, Tone::Text)
                .join(with_caret(&self.text()[self.now.caret..row.end], Tone::Text))
        };
        rows.into_iter().enumerate().map(line).collect()
    }

    fn rows(&self) -> Vec<Range<usize>> {
        let mut rows = wrap::rows(self.text(), self.cells);
        // A caret after a hanging space has no cell left on that row.
        let full = rows.iter().position(|row| {
            row.end == self.now.caret
                && self.ends_line(row.end)
                && width(&self.text()[row.clone()]) > self.cells
        });
        if let Some(row) = full {
            rows.insert(row + 1, self.now.caret..self.now.caret);
        }
        rows
    }

    fn caret_row(&self, rows: &[Range<usize>]) -> usize {
        rows.iter().rposition(|row| row.start <= self.now.caret).unwrap_or(0)
    }

    fn ends_line(&self, at: usize) -> bool {
        at == self.text().len() || self.text()[at..].starts_with('\n')
    }

    fn redo(&mut self) {
        if let Some(later) = self.redo.pop() {
            self.undo.push(std::mem::replace(&mut self.now, later));
        }
    }

    fn remember(&mut self) {
        self.undo.push(self.now.clone());
        self.redo.clear();
        self.mid_word = false;
        let mut bytes: usize = self.undo.iter().map(|version| version.text.len()).sum();
        while bytes > HISTORY_BYTES && self.undo.len() > 1 {
            bytes -= self.undo.remove(0).text.len();
        }
    }

    fn go(&mut self, to: usize) {
        self.now.caret = to;
        self.mid_word = false;
    }

    fn delete_to(&mut self, other: usize) {
        let doomed = other.min(self.now.caret)..other.max(self.now.caret);
        if !doomed.is_empty() {
            self.remember();
            self.now.caret = doomed.start;
            self.now.text.replace_range(doomed, "");
        }
    }

    fn halves(&self) -> (&str, &str) {
        self.text().split_at(self.now.caret)
    }

    fn before(&self) -> usize {
        self.halves().0.grapheme_indices(true).next_back().map_or(0, |(at, _)| at)
    }

    fn after(&self) -> usize {
        self.now.caret + self.halves().1.graphemes(true).next().map_or(0, str::len)
    }

    fn word_before(&self) -> usize {
        self.halves().0.unicode_word_indices().next_back().map_or(0, |(at, _)| at)
    }

    fn word_after(&self) -> usize {
        let rest = self.halves().1;
        let word = rest.unicode_word_indices().next();
        self.now.caret + word.map_or(rest.len(), |(at, word)| at + word.len())
    }

    fn line(&self) -> Range<usize> {
        let (before, after) = self.halves();
        before.rfind('\n').map_or(0, |at| at + 1)
            ..self.now.caret + after.find('\n').unwrap_or(after.len())
    }
}

/// `text` with the caret on its first cell.
pub fn with_caret(text: &str, tone: Tone) -> Line {
    let first = text.graphemes(true).next().unwrap_or_default();
    let under = if first.is_empty() { " " } else { first };
    Line::new(under, Style { caret: true, ..tone.into() }).and(&text[first.len()..], tone)
}
