//! Scrolling a sheet. The question and the cursor's row stay in sight, pinned to an edge.

use super::sheet::Sheet;
use crate::line::{Line, Tone};
use crate::panel::Row;

const MOST_PINS: usize = 2;

#[derive(Debug, Default)]
pub struct Window {
    top: usize,
    height: usize,
    length: usize,
    follows_focus: bool,
    /// A row to scroll down to once, without moving the cursor.
    wanted: Option<Row>,
    /// How far wide blocks are scrolled sideways, and how far they can be.
    pan: usize,
    overhang: usize,
    width: usize,
}

pub struct Shown {
    pub rows: Vec<(Line, Option<Row>)>,
    /// Where the scrolled lines end and those pinned to the bottom begin.
    pub fold: usize,
    pub above: usize,
    pub below: usize,
}

impl Window {
    pub fn follow_focus(&mut self) {
        self.follows_focus = true;
    }

    pub fn scroll_by(&mut self, rows: isize) {
        self.follows_focus = false;
        self.top = self.top.saturating_add_signed(rows);
    }

    pub fn reveal(&mut self, row: Row) {
        (self.wanted, self.follows_focus) = (Some(row), false);
    }

    /// Pages overlap by more than the pins cover, so that paging passes over no line.
    pub fn scroll_pages(&mut self, pages: isize) {
        self.scroll_by(pages * self.height.saturating_sub(MOST_PINS + 1).max(1) as isize);
    }

    /// In steps of a third of the width.
    pub fn pan_by(&mut self, steps: isize) {
        self.pan = self.pan.saturating_add_signed(steps * (self.width / 3).max(1) as isize);
    }

    /// Whether the last sheet was too long or too wide to show whole.
    pub fn is_cut(&self) -> bool {
        self.length > self.height || self.can_pan()
    }

    pub fn can_pan(&self) -> bool {
        self.overhang > 0
    }

    pub fn show(&mut self, sheet: &Sheet, height: usize) -> Shown {
        (self.height, self.width, self.overhang) = (height, sheet.cells, sheet.overhang());
        self.length = sheet.lines.len();
        self.pan = self.pan.min(self.overhang);
        let focus = sheet.focus();
        if let Some(focus) = focus.as_ref().filter(|_| self.follows_focus) {
            let under_headline = focus.start.saturating_sub(usize::from(height > 1));
            self.top = self.top.max(focus.end.saturating_sub(height)).min(under_headline);
        }
        if let Some(wanted) = self.wanted.take()
            && let Some((_, lines)) = sheet.rows.iter().find(|(row, _)| *row == wanted)
        {
            self.top = self.top.max(lines.end.saturating_sub(height));
        }
        self.top = self.top.min(sheet.lines.len().saturating_sub(height));

        let headline = sheet.headline.as_ref().map(|lines| lines.start);
        let mut pins: Vec<usize> =
            focus.map(|lines| lines.start).into_iter().chain(headline).collect();
        pins.truncate(height.saturating_sub(1));
        pins.sort_unstable();
        let mut lines: Vec<usize> = (self.top..self.top + height).collect();
        let (mut start, mut end) = (0, height);
        for pin in pins.iter().copied() {
            if pin < self.top + start {
                lines[start] = pin;
                start += 1;
            }
        }
        for pin in pins.iter().copied().rev() {
            if pin >= self.top + end {
                end -= 1;
                lines[end] = pin;
            }
        }
        let rows = lines.iter().enumerate().map(|(at, index)| {
            let mut line = sheet.line(*index, self.pan);
            let is_cut =
                sheet.headline.as_ref().is_some_and(|it| it.start == *index && it.len() > 1);
            if is_cut && !(start..end).contains(&at) {
                line = line.clip(sheet.cells.saturating_sub(1)).and("…", Tone::Muted);
            }
            (line, sheet.row_at(*index))
        });
        let below = sheet.lines.len().saturating_sub(self.top + height);
        Shown { rows: rows.collect(), fold: end, above: self.top, below }
    }
}

impl Shown {
    pub fn more(&self) -> Option<String> {
        match (self.above, self.below) {
            (0, 0) => None,
            (above, 0) => Some(format!("↑ {above} more")),
            (0, below) => Some(format!("↓ {below} more")),
            (above, below) => Some(format!("↑ {above} ↓ {below}")),
        }
    }
}
