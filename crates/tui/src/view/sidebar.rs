//! The column of all questions beside the one that is open.

use querent_core::Interview;

use super::marks::mark;
use crate::Panel;
use crate::layout::TAB_CELLS;
use crate::line::{Line, Tone, width};
use crate::navigation::{self, Page};

const RULE: &str = " │ ";
/// Room for a pointer and a mark, so that marks do not change the width as they come.
const BEFORE_NAME: usize = 4;

/// Empty unless it is shown.
#[derive(Default)]
pub struct Sidebar {
    /// A row without a page is a section's heading.
    rows: Vec<(Line, Option<Page>)>,
    cells: usize,
}

impl Sidebar {
    /// `widest` is the width of the longest name, which need not be among `tabs`.
    pub fn new(
        tabs: Vec<(Line, Page)>,
        widest: usize,
        panel: &Panel,
        interview: &Interview,
    ) -> Self {
        let sign = if panel.in_sidebar { "❯ " } else { "› " };
        let mut sidebar = Self { rows: Vec::new(), cells: BEFORE_NAME + widest.max(TAB_CELLS) };
        let mut headings = navigation::headings(interview);
        for (tab, page) in tabs {
            let entry = page.position().map(|position| &interview.entries[position]);
            if let Some(heading) = page.position().and_then(|position| headings.remove(&position)) {
                sidebar.rows.push((Line::new(heading, Tone::Text.bold()), None));
            }
            let is_marked =
                entry.is_some_and(|entry| interview.is_live() || mark(entry, None).is_some());
            let unmarked = Line::blank(if is_marked { 0 } else { 2 });
            let pointer = Line::new(if page == panel.page { sign } else { "  " }, Tone::Accent);
            let line = pointer.join(unmarked).join(tab);
            sidebar.cells = sidebar.cells.max(line.width());
            sidebar.rows.push((line, Some(page)));
        }
        sidebar
    }

    /// Including the line that separates it from the page.
    pub fn width(&self) -> usize {
        if self.rows.is_empty() { 0 } else { self.cells + width(RULE) }
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// `height` rows around the current page, each with the rule beside it.
    pub fn window(&self, current: Page, height: usize) -> Vec<(Line, Option<Page>)> {
        let Some(at) = self.rows.iter().position(|(_, page)| *page == Some(current)) else {
            return Vec::new();
        };
        let top = at.saturating_sub(height / 2).min(self.rows.len().saturating_sub(height));
        let rows = self.rows[top..].iter().cloned().chain(std::iter::repeat(Default::default()));
        let ruled = rows.map(|(line, page)| {
            (line.shorten(self.cells).fit(self.cells).and(RULE, Tone::Border), page)
        });
        ruled.take(height).collect()
    }
}
