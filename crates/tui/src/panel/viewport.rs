//! What the last frame left behind for input to use: the scroll position and the click targets.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::rows::PageRow;
use super::seen::Passage;
use crate::content::RenderedDocument;
use crate::layout::{Heights, Size};
use crate::line::{Line, Tone};
use crate::navigation::Page;

/// The question's first line and the cursor's row stay on screen while the rest scrolls.
const MOST_PINNED_LINES: usize = 2;

#[derive(Default)]
pub(crate) struct Viewport {
    pub scroll: Scroll,
    /// Each with its screen row and columns.
    pub targets: Vec<(usize, Range<usize>, ClickTarget)>,
    /// The most rows that this page has needed, so that the panel does not jump as previews change.
    pub tallest: usize,
    pub size: Option<Size>,
    /// Options' descriptions by width, since a long list is too much to wrap for every key.
    pub wrapped: HashMap<usize, HashMap<String, Arc<RenderedDocument>>>,
    /// The first option that shows, when only some do.
    pub first_option: usize,
    /// That of the page, while a layer covers it.
    covered: Option<Box<Viewport>>,
    /// Whether the last frame left out the sidebar, and some text, so that the options fit.
    pub hides_sidebar: bool,
    pub is_cut_to_fit: bool,
    /// Whether it ended in the middle of a context that could be cut.
    pub is_amid_context: bool,
    /// The page's line at which the person left off reading it whole. A cut context starts there.
    pub reading_place: usize,
    extent: Extent,
}

/// How much of a page is shown whose options do not fit on one screen.
#[derive(Default, PartialEq)]
enum Extent {
    #[default]
    CutToFit,
    Whole,
    /// An arrow has gone past the end of the list, perhaps by mistake.
    WholeUntilCursorMoves,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ClickTarget {
    Page(Page),
    PageRow(PageRow),
}

/// Input moves it freely, and the next frame clamps it to the page.
#[derive(Debug, Default)]
pub(crate) struct Scroll {
    /// The first line on screen.
    pub top: usize,
    /// The cells on screen.
    pub height: usize,
    pub width: usize,
    /// The lines of the whole page.
    pub length: usize,
    pub follows_cursor: bool,
    /// A row to scroll down to once, without moving the cursor.
    pub row_to_reveal: Option<PageRow>,
    /// A passage to scroll to once, and which of its lines.
    pub passage_to_reveal: Option<(Passage, usize)>,
    /// How far wide blocks are scrolled sideways, and how far they can be.
    pub pan: usize,
    pub overhang: usize,
}

impl Viewport {
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    /// Starts afresh for a layer, and keeps the page's place for [`Viewport::uncover`].
    pub fn cover(&mut self) {
        self.covered = Some(Box::new(std::mem::take(self)));
    }

    pub fn uncover(&mut self) {
        *self = self.covered.take().map_or_else(Self::default, |page| *page);
    }

    pub fn follow_cursor(&mut self) {
        if self.extent == Extent::WholeUntilCursorMoves {
            self.extent = Extent::CutToFit;
        }
        self.scroll.follows_cursor = true;
        self.scroll.passage_to_reveal = None;
    }

    pub fn may_cut(&self) -> bool {
        self.extent == Extent::CutToFit
    }

    /// Scrolling down first brings back what was cut to fit, and scrolling past the top cuts it again.
    pub fn scroll_by(&mut self, rows: isize) {
        self.scroll.follows_cursor = false;
        if rows > 0 && std::mem::take(&mut self.is_cut_to_fit) {
            (self.extent, self.scroll.top) = (Extent::Whole, self.scroll.top + self.reading_place);
            return;
        }
        if rows < 0 && self.scroll.top == 0 {
            (self.extent, self.reading_place) = (Extent::CutToFit, 0);
        }
        self.scroll.top = self.scroll.top.saturating_add_signed(rows);
    }

    /// Brings the options into sight, under the part of the context that was being read.
    pub fn show_options(&mut self) {
        if std::mem::take(&mut self.is_amid_context) {
            (self.extent, self.reading_place) =
                (Extent::CutToFit, std::mem::take(&mut self.scroll.top));
        }
        self.follow_cursor();
    }

    /// For an arrow that has no row left to go to.
    pub fn scroll_past_list(&mut self, rows: isize) {
        let was_cut = self.may_cut();
        self.scroll_by(rows);
        if was_cut && !self.may_cut() {
            self.extent = Extent::WholeUntilCursorMoves;
        }
    }

    /// Whether the last frame showed all the lines of the page.
    pub fn shows_all(&self) -> bool {
        !self.is_cut_to_fit && self.scroll.length <= self.scroll.height
    }

    /// Pages overlap by more than the pinned lines cover, so that paging skips no line.
    pub fn scroll_pages(&mut self, pages: isize) {
        let page = self.scroll.height.saturating_sub(MOST_PINNED_LINES + 1).max(1);
        self.scroll_by(pages * page as isize);
    }

    pub fn reveal(&mut self, row: PageRow) {
        self.scroll.row_to_reveal = Some(row);
        self.scroll.follows_cursor = false;
    }

    pub fn reveal_passage(&mut self, passage: Passage, line: usize) {
        self.scroll.passage_to_reveal = Some((passage, line));
        self.scroll.follows_cursor = false;
    }

    /// Scrolls sideways in steps of a third of the width.
    pub fn pan_by(&mut self, steps: isize) {
        let step = (self.scroll.width / 3).max(1);
        self.scroll.pan = self.scroll.pan.saturating_add_signed(steps * step as isize);
    }

    pub fn can_pan(&self) -> bool {
        self.scroll.overhang > 0
    }

    /// Whether the page was too long or too wide to show whole.
    pub fn is_cut(&self) -> bool {
        self.scroll.length > self.scroll.height || self.can_pan()
    }

    pub fn fits_notice(&self, text: &str) -> bool {
        self.size.is_none_or(|Size { width, height }| {
            let rows = Line::new(text, Tone::Text).wrap(width.saturating_sub(2)).len();
            Heights::share(height, rows + 1).notice > rows
        })
    }

    pub fn target_at(&self, x: usize, y: usize) -> Option<ClickTarget> {
        let hit = self.targets.iter().find(|(row, columns, _)| *row == y && columns.contains(&x));
        hit.map(|(.., target)| *target)
    }
}
