//! The core's document tree as lines for a terminal, or as words for a screen reader.

mod cache;
mod chart;
mod code;
mod context;
#[cfg(feature = "diagrams")]
mod diagram;
mod diff;
mod error;
mod fenced;
#[cfg(feature = "highlighting")]
mod highlight;
mod image;
mod inline;
mod layout;
mod markdown;
mod markup;
mod rendered;
mod renderer;
mod table;
mod worker;

pub use querent_core::document::Position;

use self::cache::RenderCache;
pub use self::code::diff_rows;
use self::context::Effort;
pub use self::inline::styled;
pub use self::layout::{Layout, LayoutMode};
pub use self::rendered::RenderedDocument;
pub use self::renderer::DocumentRenderer;

/// The end of Markdown that a model is still writing, with no colours or diagrams.
pub fn unfinished(source: &str, cells: usize) -> RenderedDocument {
    let start = source.ceil_char_boundary(source.len().saturating_sub(renderer::EXCERPT_BYTES));
    render_uncached(&source[start..], cells, LayoutMode::Fitted, Effort::Excerpt)
}

/// Markdown without the marks and drawings that a screen reader would read out.
pub fn spoken(source: &str) -> String {
    let document = render_uncached(source, 100, LayoutMode::Spoken, Effort::Quick);
    let lines = document.lines.iter().map(|line| line.text().trim_end().to_owned());
    lines.collect::<Vec<_>>().join("\n")
}

fn render_uncached(
    source: &str,
    cells: usize,
    mode: LayoutMode,
    effort: Effort,
) -> RenderedDocument {
    let layout =
        Layout { cells, mode, positions: Position::ALL, expand_key: None, browser_key: None };
    markdown::render(source, &layout, &RenderCache::default(), effort)
}
