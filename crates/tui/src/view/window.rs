//! The part of a page that is on screen. The question and the cursor's row are pinned to an edge
//! when they would scroll away.

use std::ops::Range;

use super::page_body::PageBody;
use crate::line::{Line, Tone};
use crate::panel::{PageRow, Scroll};

pub struct VisibleLines {
    pub rows: Vec<(Line, Option<PageRow>)>,
    /// Where the scrolled lines end and those pinned to the bottom begin.
    pub fold: usize,
    /// The page's lines that show uncut, and those that are pinned.
    pub whole: Vec<usize>,
    pub pinned: Vec<usize>,
    pub above: usize,
    pub below: usize,
}

/// Clamps `scroll` to the page, and returns the `height` lines that are on screen.
pub fn show(scroll: &mut Scroll, body: &PageBody, height: usize) -> VisibleLines {
    (scroll.height, scroll.width, scroll.overhang) = (height, body.cells, body.overhang());
    scroll.length = body.lines.len();
    scroll.pan = scroll.pan.min(scroll.overhang);
    let focus = body.focus();
    // Somebody who is halfway through a context keeps their place, and the cursor's line is pinned.
    let is_reading = scroll.top > 0 && scroll.top + height <= body.context_end;
    if let Some(focus) = focus.as_ref().filter(|_| scroll.follows_cursor && !is_reading) {
        let under_headline = focus.start.saturating_sub(usize::from(height > 1));
        scroll.top = scroll.top.max(focus.end.saturating_sub(height)).min(under_headline);
    }
    if let Some(wanted) = scroll.row_to_reveal.take()
        && let Some((_, lines)) = body.rows.iter().find(|(row, _)| *row == wanted)
    {
        scroll.top = scroll.top.max(lines.end.saturating_sub(height));
    }
    let last_top = body.lines.len().saturating_sub(height);
    scroll.top = scroll.top.min(last_top);

    let headline = body.headline.as_ref().map(|lines| lines.start);
    let mut pins: Vec<usize> = focus.iter().map(|lines| lines.start).chain(headline).collect();
    pins.truncate(height.saturating_sub(1));
    pins.sort_unstable();
    // A pinned line of a longer question ends in an ellipsis.
    let is_cut = |at: usize, index: usize, scrolled: &Range<usize>| {
        let is_first_of_many =
            body.headline.as_ref().is_some_and(|it| it.start == index && it.len() > 1);
        is_first_of_many && !scrolled.contains(&at)
    };
    if let Some((wanted, nth)) = scroll.passage_to_reveal.take()
        && let Some((_, passage)) = body.passages.iter().find(|(passage, _)| *passage == wanted)
    {
        let line = passage.clone().nth(nth).unwrap_or(passage.start);
        let (lines, scrolled) = pin(scroll.top, height, &pins);
        if !lines[scrolled].contains(&line) {
            // A short highlighted row right above it stays whole.
            let row = focus.filter(|row| row.end == line && row.len() <= height / 3);
            let first = row.map_or(line, |row| row.start);
            scroll.top = (first - pins.iter().filter(|pin| **pin < first).count()).min(last_top);
        }
    }
    let (lines, scrolled) = pin(scroll.top, height, &pins);
    let (mut rows, mut whole) = (Vec::new(), Vec::new());
    for (at, index) in lines.into_iter().enumerate() {
        let mut line = body.line(index, scroll.pan);
        if is_cut(at, index, &scrolled) {
            line = line.clip(body.cells.saturating_sub(1)).and("…", Tone::Muted);
        } else {
            whole.push(index);
        }
        rows.push((line, body.row_at(index)));
    }
    let below = body.lines.len().saturating_sub(scroll.top + height);
    VisibleLines { rows, fold: scrolled.end, whole, pinned: pins, above: scroll.top, below }
}

/// The page's line on each row of the screen, and which of those rows scroll.
fn pin(top: usize, height: usize, pins: &[usize]) -> (Vec<usize>, Range<usize>) {
    let mut lines: Vec<usize> = (top..top + height).collect();
    let (mut start, mut end) = (0, height);
    for pin in pins.iter().copied() {
        if pin < top + start {
            lines[start] = pin;
            start += 1;
        }
    }
    for pin in pins.iter().copied().rev() {
        if pin >= top + end {
            end -= 1;
            lines[end] = pin;
        }
    }
    (lines, start..end)
}

impl VisibleLines {
    /// How many lines are out of sight, if any are.
    pub fn more(&self) -> Option<String> {
        match (self.above, self.below) {
            (0, 0) => None,
            (above, 0) => Some(format!("↑ {above} more")),
            (0, below) => Some(format!("↓ {below} more")),
            (above, below) => Some(format!("↑ {above} ↓ {below}")),
        }
    }
}
