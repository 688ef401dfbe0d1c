//! Scrolling, and the rows that are on screen. A *block* is a unit with its annotations.

use std::ops::Range;
use std::sync::Arc;

use querent_core::review::{Format, SourceLine};

use super::Reader;
use super::annotations::{Annotation, Annotations};
use super::units::Units;
use crate::content::RenderedDocument;
use crate::line::{Line, Style, Tone};

/// From this width on, a diff's lines show their old and their new number.
const NARROWEST_WITH_BOTH_NUMBERS: usize = 70;

/// A row of the block of this source line.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Spot {
    line: usize,
    row: usize,
}

/// How the next frame brings the cursor into sight.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Reveal {
    /// With the least scrolling.
    Near,
    /// Near the top, unless it is there already.
    Far,
}

/// A unit's index, and a row of its block.
type Position = (usize, usize);

struct Block {
    before: Vec<Annotation>,
    text_rows: usize,
    after: Vec<Annotation>,
}

impl Block {
    fn height(&self) -> usize {
        self.before.len() + self.text_rows + self.after.len()
    }
}

impl Reader {
    /// The width of the text, of `cells` in all.
    fn text_cells(&self, cells: usize) -> usize {
        cells.saturating_sub(self.number_cells(cells) + 4).max(1)
    }

    /// Fits the document to the screen. `render` gives the lines of Markdown at a width.
    pub fn lay_out(
        &mut self,
        cells: usize,
        height: usize,
        render: impl FnOnce(&str, usize) -> Arc<RenderedDocument>,
    ) {
        let cells = self.text_cells(cells);
        let rendered = match self.document.format {
            Format::Diff => None,
            Format::Markdown if !self.shows_source => {
                Some((render(&self.document.source, cells), 0))
            }
            _ => {
                Some((render(self.fenced.get_or_insert_with(|| self.document.fenced()), cells), 1))
            }
        };
        let is_current = self.units.is_for(rendered.as_ref().map(|it| &it.0), cells);
        if !is_current {
            self.units = match rendered {
                Some(rendered) => Units::of_rendered(self.document.clone(), rendered, cells),
                None => Units::of_diff(self.document.clone(), cells),
            };
        }
        if std::mem::replace(&mut self.height, height.max(1)) > height || !is_current {
            self.reveal_cursor();
        }
    }

    /// The rows on screen, each with its source line.
    pub fn draw(&mut self, cells: usize, annotations: &Annotations<'_>) -> Vec<(Line, usize)> {
        let (mut index, mut skipped) = self.settle(annotations);
        let mut rows = Vec::new();
        while rows.len() < self.height && index <= self.units.last() {
            let (block, line) = (self.block(index, annotations), self.units.lines(index).first);
            for row in (skipped..block.height()).take(self.height - rows.len()) {
                let is_first = row == skipped.max(block.before.len());
                rows.push((self.row((index, row), is_first, &block, cells, annotations), line));
            }
            (index, skipped) = (index + 1, 0);
        }
        rows
    }

    /// Moves the cursor by one unit. Within a block that is taller than the screen, it scrolls.
    pub fn step(&mut self, step: isize, annotations: &Annotations<'_>) {
        let (top, index) = (self.settle(annotations), self.units.index_of(self.cursor));
        let below = self.moved(top, self.height as isize, annotations);
        let has_more = match step {
            1.. => below.0 == index && self.distance(top, below, annotations) == self.height,
            _ => top.0 == index && top.1 > usize::from(self.units.follows_gap(index)),
        };
        if has_more {
            let top = self.moved(top, step, annotations);
            self.set_top(top);
        } else {
            let next = index.saturating_add_signed(step).min(self.units.last());
            self.go_to(self.units.lines(next).first);
        }
    }

    /// Pages overlap by a row.
    pub fn scroll_pages(&mut self, pages: isize, annotations: &Annotations<'_>) {
        let before = self.settle(annotations);
        self.scroll_by(pages * self.height.saturating_sub(1).max(1) as isize, annotations);
        if self.settle(annotations) == before && annotations.typing.is_none() {
            self.cursor = if pages < 0 { 1 } else { self.units.lines(self.units.last()).first };
        }
    }

    /// The cursor goes along if it would leave the screen, unless its comment is being typed.
    pub fn scroll_by(&mut self, rows: isize, annotations: &Annotations<'_>) {
        let top = self.settle(annotations);
        let top = self.moved(top, rows, annotations);
        self.set_top(top);
        let top = self.settle(annotations);
        let bottom = self.moved(top, self.height as isize - 1, annotations);
        let is_top_cut = top.1 > self.block(top.0, annotations).before.len();
        let is_bottom_cut = bottom.1 < self.block(bottom.0, annotations).before.len();
        let last = bottom.0.saturating_sub(usize::from(is_bottom_cut)).max(top.0);
        let first = (top.0 + usize::from(is_top_cut)).min(last);
        let index = self.units.index_of(self.cursor);
        if !(first..=last).contains(&index) && annotations.typing.is_none() {
            self.cursor = self.units.lines(index.clamp(first, last)).first;
        }
    }

    /// Whether the start of the document is out of sight.
    pub fn is_scrolled(&self) -> bool {
        self.top.line > self.units.lines(0).first || self.top.row > 0
    }

    /// Brings the cursor into sight if that is due, and returns the first row on screen.
    fn settle(&mut self, annotations: &Annotations<'_>) -> Position {
        let index = self.units.index_of(self.top.line);
        let mut top = (index, self.top.row.min(self.block(index, annotations).height() - 1));
        if let Some(reveal) = self.reveal.take() {
            let (index, rows) = self.rows_to_show(annotations);
            let (first, last) = ((index, rows.start), (index, rows.end - 1));
            let lowest_top = self.moved(last, 1 - self.height as isize, annotations);
            let comfortable = self.moved(first, -(self.height as isize / 4), annotations);
            let is_low = self.distance(top, first, annotations) > self.height * 2 / 3;
            if reveal == Reveal::Far && (first < top || is_low) {
                top = comfortable;
            }
            top = top.max(lowest_top).min(first);
        }
        // The last page is a full one.
        let bottom = self.moved(top, self.height as isize - 1, annotations);
        let top = top.min(self.moved(bottom, 1 - self.height as isize, annotations));
        self.set_top(top);
        top
    }

    /// The cursor's block, or the rows of it up to the caret.
    fn rows_to_show(&mut self, annotations: &Annotations<'_>) -> (usize, Range<usize>) {
        let line = annotations.typing.as_ref().map_or(self.cursor, |(lines, _)| lines.last);
        let index = self.units.index_of(line);
        let block = self.block(index, annotations);
        let text = block.before.len();
        let end = match block.after.iter().position(|(_, row)| row.caret().is_some()) {
            Some(caret) => text + block.text_rows + caret + 1,
            None => block.height().min(text + self.height),
        };
        (index, end.saturating_sub(self.height)..end)
    }

    fn set_top(&mut self, (index, row): Position) {
        self.top = Spot { line: self.units.lines(index).first, row };
    }

    /// The position `rows` further on, or the document's first or last.
    fn moved(
        &mut self,
        (mut index, row): Position,
        rows: isize,
        annotations: &Annotations<'_>,
    ) -> Position {
        let mut row = row as isize + rows;
        while row < 0 && index > 0 {
            index -= 1;
            row += self.block(index, annotations).height() as isize;
        }
        loop {
            let height = self.block(index, annotations).height() as isize;
            if row < height || index == self.units.last() {
                return (index, row.clamp(0, height - 1) as usize);
            }
            (index, row) = (index + 1, row - height);
        }
    }

    /// The rows from one position on to another, counted only until they fill the screen.
    fn distance(&mut self, from: Position, to: Position, annotations: &Annotations<'_>) -> usize {
        let mut rows = 0;
        for index in from.0..to.0 {
            rows += self.block(index, annotations).height();
            if rows > self.height + from.1 {
                break;
            }
        }
        (rows + to.1).saturating_sub(from.1)
    }

    fn block(&mut self, index: usize, annotations: &Annotations<'_>) -> Block {
        let (units, cells) = (&self.units, self.units.cells());
        let previous = index.checked_sub(1).map_or(0, |previous| units.lines(previous).last);
        let (span, last) = (units.span(index), units.lines(index).last);
        let gap = units.follows_gap(index).then(|| (Line::new("│", Tone::Border), Line::default()));
        let before = annotations.before(previous, last, &self.document, cells);
        Block {
            before: gap.into_iter().chain(before).collect(),
            after: annotations.after(span, last, &self.document, cells),
            text_rows: self.units.height(index),
        }
    }

    /// `is_first` is whether this is the first of the unit's rows that is on screen.
    fn row(
        &mut self,
        (index, row): Position,
        is_first: bool,
        block: &Block,
        cells: usize,
        annotations: &Annotations<'_>,
    ) -> Line {
        let (lines, number_cells) = (self.units.lines(index), self.number_cells(cells));
        let Some(nth) = row.checked_sub(block.before.len()).filter(|it| *it < block.text_rows)
        else {
            let later = || &block.after[row - block.before.len() - block.text_rows];
            let (sign, text) = block.before.get(row).unwrap_or_else(later).clone();
            return Line::blank(number_cells + 2).join(sign).and(" ", Tone::Text).join(text);
        };
        let is_cursor = self.units.index_of(self.cursor) == index;
        let is_selected = self.is_selecting() && self.selection().overlaps(lines);
        let pointer = match (is_cursor && is_first, is_selected) {
            (true, _) => "❯",
            (false, true) => "▌",
            (false, false) => " ",
        };
        let is_numbered = nth == 0 || is_cursor && is_first;
        let number =
            if is_numbered { self.number(lines.first, number_cells) } else { String::new() };
        let style = if is_cursor || is_selected { Tone::Accent.bold() } else { Tone::Muted.into() };
        let text = self.units.row(index, nth, self.pan.min(self.units.overhang()));
        Line::new(format!("{pointer}{number:>number_cells$} "), style)
            .join(annotations.sign(lines))
            .and(" ", Tone::Text)
            .join(self.with_matches_marked(text))
    }

    fn with_matches_marked(&self, row: Line) -> Line {
        if !self.is_searching {
            return row;
        }
        // Only ASCII keeps its byte positions in another case.
        let (text, query) = (row.text().to_ascii_lowercase(), self.query.to_ascii_lowercase());
        let found = Vec::from_iter(text.match_indices(&query).map(|(at, it)| at..at + it.len()));
        row.restyled(&found, |style| Style {
            tone: Tone::Warning,
            underline: true,
            bold: true,
            ..style
        })
    }

    fn number_cells(&self, cells: usize) -> usize {
        let is_wide_diff =
            self.document.format == Format::Diff && cells >= NARROWEST_WITH_BOTH_NUMBERS;
        if is_wide_diff { 2 * self.digits + 1 } else { self.digits }
    }

    /// A diff's lines go by their numbers in the file.
    fn number(&self, line: usize, cells: usize) -> String {
        let SourceLine { old, new, .. } = self.document.lines[line - 1];
        let written = |number: Option<usize>| number.map(|it| it.to_string()).unwrap_or_default();
        match self.document.format {
            Format::Diff if cells > self.digits => {
                format!("{} {:>digits$}", written(old), written(new), digits = self.digits)
            }
            Format::Diff => written(new.or(old)),
            Format::Markdown | Format::Code => line.to_string(),
        }
    }
}
