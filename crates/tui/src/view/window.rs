//! The part of a page that is on screen. The question and the cursor's row are pinned to an edge
//! when they would scroll away.

use super::page_body::PageBody;
use crate::line::{Line, Tone};
use crate::panel::{PageRow, Scroll};

pub struct VisibleLines {
    pub rows: Vec<(Line, Option<PageRow>)>,
    /// Where the scrolled lines end and those pinned to the bottom begin.
    pub fold: usize,
    pub above: usize,
    pub below: usize,
}

/// Clamps `scroll` to the page, and returns the `height` lines that are on screen.
pub fn show(scroll: &mut Scroll, body: &PageBody, height: usize) -> VisibleLines {
    (scroll.height, scroll.width, scroll.overhang) = (height, body.cells, body.overhang());
    scroll.length = body.lines.len();
    scroll.pan = scroll.pan.min(scroll.overhang);
    let focus = body.focus();
    if let Some(focus) = focus.as_ref().filter(|_| scroll.follows_cursor) {
        let under_headline = focus.start.saturating_sub(usize::from(height > 1));
        scroll.top = scroll.top.max(focus.end.saturating_sub(height)).min(under_headline);
    }
    if let Some(wanted) = scroll.row_to_reveal.take()
        && let Some((_, lines)) = body.rows.iter().find(|(row, _)| *row == wanted)
    {
        scroll.top = scroll.top.max(lines.end.saturating_sub(height));
    }
    scroll.top = scroll.top.min(body.lines.len().saturating_sub(height));

    let headline = body.headline.as_ref().map(|lines| lines.start);
    let mut pins: Vec<usize> = focus.map(|lines| lines.start).into_iter().chain(headline).collect();
    pins.truncate(height.saturating_sub(1));
    pins.sort_unstable();
    let mut lines: Vec<usize> = (scroll.top..scroll.top + height).collect();
    let (mut start, mut end) = (0, height);
    for pin in pins.iter().copied() {
        if pin < scroll.top + start {
            lines[start] = pin;
            start += 1;
        }
    }
    for pin in pins.iter().copied().rev() {
        if pin >= scroll.top + end {
            end -= 1;
            lines[end] = pin;
        }
    }
    let rows = lines.iter().enumerate().map(|(at, index)| {
        let mut line = body.line(*index, scroll.pan);
        let is_cut = body.headline.as_ref().is_some_and(|it| it.start == *index && it.len() > 1);
        if is_cut && !(start..end).contains(&at) {
            line = line.clip(body.cells.saturating_sub(1)).and("…", Tone::Muted);
        }
        (line, body.row_at(*index))
    });
    let below = body.lines.len().saturating_sub(scroll.top + height);
    VisibleLines { rows: rows.collect(), fold: end, above: scroll.top, below }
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
