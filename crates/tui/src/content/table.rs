//! A table: in columns if its words fit them, and otherwise as one "heading: cell" line a cell.

use querent_core::document::Alignment;

use super::code::mark;
use super::layout::LayoutMode;
use crate::line::{Line, Tone, width};
use crate::wrap::beside;

const GAP: usize = 2;
/// A column is not squeezed below its longest word, or this if that is less.
const NARROWEST_COLUMN: usize = 10;
const WIDEST_UNBROKEN_WORD: usize = 24;
const WIDEST_EXPANDED_COLUMN: usize = 48;

pub struct TableLayout {
    /// The first holds the headings.
    pub rows: Vec<Vec<Line>>,
    pub alignments: Vec<Alignment>,
    /// The marked rows, in order, counted from 1 under the headings.
    pub marked: Vec<usize>,
}

impl TableLayout {
    pub fn lines(&self, cells: usize, mode: LayoutMode) -> Vec<Line> {
        self.lines_by_row(cells, mode).concat()
    }

    /// The lines of each row, with the rule or the gap that follows it.
    pub fn lines_by_row(&self, cells: usize, mode: LayoutMode) -> Vec<Vec<Line>> {
        let room = cells.saturating_sub(self.gutter(0, mode).width());
        let natural = self.widths(Line::width);
        let widths = match mode {
            LayoutMode::Spoken => None,
            LayoutMode::Fitted | LayoutMode::Reviewed => self.squeezed(natural, room),
            LayoutMode::Expanded if total(&natural) <= room => Some(natural),
            LayoutMode::Expanded => {
                Some(natural.iter().map(|it| WIDEST_EXPANDED_COLUMN.min(*it)).collect())
            }
        };
        widths.map_or_else(|| self.records(room, mode), |widths| self.columns(&widths, mode))
    }

    fn widths(&self, measure: impl Fn(&Line) -> usize) -> Vec<usize> {
        let widest = |at| self.rows.iter().filter_map(|row| row.get(at)).map(&measure).max();
        (0..self.rows.first().map_or(0, Vec::len)).filter_map(widest).collect()
    }

    /// Takes from the widest columns first.
    fn squeezed(&self, natural: Vec<usize>, cells: usize) -> Option<Vec<usize>> {
        if total(&natural) <= cells {
            return Some(natural);
        }
        let words = self.widths(|cell| cell.text().split(' ').map(width).max().unwrap_or(0));
        let capped = |cap: usize| -> Vec<usize> {
            let least = words.iter().map(|it| (*it).clamp(NARROWEST_COLUMN, WIDEST_UNBROKEN_WORD));
            least.zip(&natural).map(|(least, natural)| cap.max(least).min(*natural)).collect()
        };
        (0..=cells).map(capped).take_while(|widths| total(widths) <= cells).last()
    }

    fn columns(&self, widths: &[usize], mode: LayoutMode) -> Vec<Vec<Line>> {
        let rows: Vec<Vec<Line>> = (0..self.rows.len()).map(|at| self.row(at, widths)).collect();
        let wraps = rows.iter().skip(1).any(|lines| lines.len() > 1);
        let rule = |sign: &str| self.gutter(0, mode).and(sign.repeat(total(widths)), Tone::Border);
        let mut all = Vec::new();
        for (at, lines) in rows.into_iter().enumerate() {
            let sign = if at == 0 { "─" } else { "╌" };
            let has_rule = at == 0 || wraps && at + 1 < self.rows.len();
            let lines = lines.into_iter().map(|line| self.gutter(at, mode).join(line));
            all.push(lines.chain(has_rule.then(|| rule(sign))).collect());
        }
        all
    }

    fn row(&self, at: usize, widths: &[usize]) -> Vec<Line> {
        let is_bold = at == 0 || self.is_marked(at);
        let cells = self.rows[at].iter().cloned();
        let cells = cells.map(|cell| if is_bold { cell.emboldened() } else { cell });
        let cells: Vec<Vec<Line>> = cells.zip(widths).map(|(it, width)| it.wrap(*width)).collect();
        let line = |nth: usize| {
            let mut line = Line::default();
            for (column, (cell, width)) in cells.iter().zip(widths).enumerate() {
                let part = cell.get(nth).cloned().unwrap_or_default();
                let spare = width.saturating_sub(part.width());
                let before = match self.alignments.get(column) {
                    Some(Alignment::End) => spare,
                    Some(Alignment::Center) => spare / 2,
                    _ => 0,
                };
                line = line.join(Line::blank(before).join(part).fit(width + GAP));
            }
            line.trim_end()
        };
        (0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
    }

    fn records(&self, cells: usize, mode: LayoutMode) -> Vec<Vec<Line>> {
        let Some((headings, body)) = self.rows.split_first() else { return Vec::new() };
        if body.is_empty() {
            return vec![
                headings.iter().flat_map(|it| it.clone().emboldened().wrap(cells)).collect(),
            ];
        }
        let field = |(name, cell): (&Line, &Line)| {
            let colon = if name.width() > 0 { ": " } else { "" };
            name.clone().emboldened().and(colon, Tone::Text).join(cell.clone()).wrap(cells)
        };
        let record = |(row, at): (&Vec<Line>, usize)| {
            let fields = headings.iter().zip(row).flat_map(field).collect();
            let gap = (at < body.len()).then(Line::default);
            beside(self.gutter(at, mode), fields).into_iter().chain(gap).collect()
        };
        [Vec::new()].into_iter().chain(body.iter().zip(1..).map(record)).collect()
    }

    fn is_marked(&self, row: usize) -> bool {
        self.marked.binary_search(&row).is_ok()
    }

    fn gutter(&self, row: usize, mode: LayoutMode) -> Line {
        match mode {
            LayoutMode::Spoken if self.is_marked(row) => Line::new("Marked: ", Tone::Text),
            _ if mode != LayoutMode::Spoken && !self.marked.is_empty() => mark(self.is_marked(row)),
            _ => Line::default(),
        }
    }
}

fn total(widths: &[usize]) -> usize {
    (widths.iter().sum::<usize>() + GAP * widths.len()).saturating_sub(GAP)
}
