//! What the panel shows for a diagram, a chart or markup, and in place of one that it cannot draw.

use querent_core::document::Code;
use querent_core::text;

use super::cache::SlowJob;
use super::context::{Effort, RenderContext};
use super::error::DrawError;
use super::layout::LayoutMode;
use super::{chart, code, markup};
use crate::line::{Line, Tone};

const MAX_ERROR_CELLS: usize = 200;

pub fn diagram(source: &Code, cells: usize, context: &mut RenderContext<'_>) -> Vec<Line> {
    let mode = context.layout.mode;
    if mode == LayoutMode::Spoken {
        let label = Line::new("A diagram, in Mermaid:", Tone::Text).wrap(cells);
        return [label, code::render(source, cells, context)].concat();
    }
    match context.result(SlowJob::Diagram { source: source.text() }) {
        None => Line::new("Drawing the diagram…", Tone::Muted).wrap(cells),
        Some(Err(error)) => error_and_source("diagram", &error, source, cells, context),
        Some(Ok(variants)) => {
            let overhang = |lines: &&Vec<Line>| {
                lines.iter().map(Line::width).max().unwrap_or(0).saturating_sub(cells)
            };
            let mut lines = variants.iter().min_by_key(overhang).cloned().unwrap_or_default();
            let written = source.lines.iter().map(|line| line.text.trim());
            for comment in written.filter(|it| mode == LayoutMode::Reviewed && it.starts_with("%%"))
            {
                lines.extend(Line::new(comment, Tone::Muted).wrap(cells));
            }
            lines
        }
    }
}

pub fn chart(source: &Code, cells: usize, context: &mut RenderContext<'_>) -> Vec<Line> {
    match chart::draw(&source.text(), cells, context.layout.mode) {
        Ok(lines) => lines,
        // The JSON may only have been cut short.
        Err(_) if context.effort == Effort::Excerpt => Vec::new(),
        Err(error) => error_and_source("chart", &error, source, cells, context),
    }
}

pub fn markup(source: &Code, cells: usize, context: &RenderContext<'_>) -> Vec<Line> {
    let texts = markup::visible_text(&source.text());
    let language = source.language.to_uppercase();
    let label = format!("{language}, {}", if texts.is_empty() { "no text" } else { "text only" });
    let mut lines = Line::new(label, Tone::Muted).join(context.layout.browser_hint()).wrap(cells);
    for text in texts {
        lines.extend(Line::new(text, Tone::Text).wrap(cells));
    }
    lines
}

fn error_and_source(
    what: &str,
    error: &DrawError,
    source: &Code,
    cells: usize,
    context: &mut RenderContext<'_>,
) -> Vec<Line> {
    // A library's message can quote the model's text.
    let reason = text::one_line(&text::clean(&error.to_string()));
    let message = Line::new(format!("Cannot draw this {what}: {reason}"), Tone::Warning);
    let message = message.shorten(MAX_ERROR_CELLS).join(context.layout.browser_hint());
    [message.wrap(cells), code::render(source, cells, context)].concat()
}
