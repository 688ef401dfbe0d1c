//! Where a page's Markdown goes: around the options, beside them, or over the whole panel.

use std::sync::Arc;

use querent_config::keys::Action;

use super::page_body::{Inset, PageBody};
use crate::Panel;
use crate::content::{Layout, LayoutMode, Position, RenderedDocument};

const NARROWEST_SIDE_BY_SIDE: usize = 70;

/// The width of the list of options, if there is room for something beside it.
pub fn list_cells(cells: usize) -> Option<usize> {
    (cells >= NARROWEST_SIDE_BY_SIDE).then(|| (cells * 2 / 5).clamp(33, 56))
}

impl Panel {
    pub(super) fn preview_document(&mut self, source: &str, cells: usize) -> Arc<RenderedDocument> {
        self.document(source, cells, LayoutMode::Fitted, Position::ALL)
    }

    pub(super) fn expanded_document(
        &mut self,
        source: &str,
        cells: usize,
    ) -> Arc<RenderedDocument> {
        self.document(source, cells, LayoutMode::Expanded, Position::ALL)
    }

    /// The blocks of a context that ask for these positions, if there are any.
    pub(super) fn context_document(
        &mut self,
        source: Option<&String>,
        cells: usize,
        positions: &'static [Position],
    ) -> Option<Arc<RenderedDocument>> {
        let source =
            source.filter(|it| positions.contains(&Position::Above) || it.contains("position="));
        let document = self.document(source?, cells, LayoutMode::Fitted, positions);
        self.context_is_cut |= document.overhang() > 0;
        Some(document).filter(|document| document.height() > 0)
    }

    fn document(
        &mut self,
        source: &str,
        cells: usize,
        mode: LayoutMode,
        positions: &'static [Position],
    ) -> Arc<RenderedDocument> {
        let (expand_key, browser_key) = (self.label(Action::Preview), self.label(Action::Browser));
        self.documents.get(source, Layout { cells, mode, positions, expand_key, browser_key })
    }
}

/// Sets the highlighted option's preview beside the list, or else below it.
pub fn place_preview(list: &mut PageBody, preview: Inset, is_beside: bool, rows: usize) {
    let Some(cursor) = list.cursor.clone() else { return };
    let height = preview.document.height();
    // In a long list the preview travels with the cursor. Below a row it pushes the others
    // away, so there the list must be much longer than the screen.
    let travels = list.lines.len() + 2 > if is_beside { rows } else { 2 * rows };
    let top = match (is_beside, travels) {
        (true, true) => cursor.start,
        (true, false) => 0,
        (false, true) => cursor.end,
        (false, false) => list.lines.len() + 1,
    };
    if travels {
        list.cursor = Some(cursor.start..cursor.end.max(top + height.min(rows / 2)));
    }
    if !is_beside {
        list.make_room(top, height);
    }
    list.inset(Inset { top, ..preview });
}
