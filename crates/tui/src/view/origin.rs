//! What the agent said before it asked: its end above the question, or all of it over the page.

use querent_config::keys::Action;
use querent_core::Interview;

use super::page_body::PageBody;
use crate::line::{Line, Tone};
use crate::{Panel, origin};

/// The lines above the page. They take only the `rows` that the page has no use for.
pub fn above_page(
    panel: &mut Panel,
    interview: &Interview,
    cells: usize,
    rows: usize,
) -> Vec<Line> {
    if panel.layer.covers_page() {
        return Vec::new();
    }
    let Some(origin) = panel.origin(interview).filter(|_| panel.position().is_some()) else {
        panel.origin_is_cut = false;
        return Vec::new();
    };
    let mut shown = origin::lay_out(origin, panel.label(Action::Jump), cells, rows);
    panel.origin_is_cut = shown.is_cut;
    if (1..rows).contains(&shown.lines.len()) {
        shown.lines.push(Line::default());
    }
    shown.lines
}

pub fn write_expanded(panel: &mut Panel, interview: &Interview, body: &mut PageBody) {
    let origin = &interview.meta.origin;
    let heading = if origin.said.is_some() { "The agent said" } else { "The agent is in" };
    body.headline(Line::new(heading, Tone::Text.bold()));
    let place = origin::place(origin);
    if !place.is_empty() {
        body.paragraph(Line::new(place.join(" · "), Tone::Muted));
    }
    if let Some(said) = &origin.said {
        body.gap();
        body.document(panel.expanded_document(said, body.cells));
    }
}
