//! The text of a paragraph, a heading or a table cell, as one styled line that is not yet wrapped.

use querent_core::document::Inline;

use super::context::RenderContext;
use super::image;
use crate::line::{Line, Style, Tone};

pub fn render(content: &[Inline], style: Style, context: &mut RenderContext<'_>) -> Line {
    let mut line = Line::default();
    for inline in content {
        line = line.join(match inline {
            Inline::Text { text } => Line::new(text, style),
            Inline::Code { text } => Line::new(text, Style { tone: Tone::Code, ..style }),
            Inline::Emphasis { content } => {
                render(content, Style { italic: true, ..style }, context)
            }
            Inline::Strong { content } => render(content, Style { bold: true, ..style }, context),
            Inline::Strikethrough { content } => {
                render(content, Style { struck: true, ..style }, context)
            }
            Inline::Link { url: destination, content }
            | Inline::InertLink { destination, content } => {
                let label = render(content, Style { underline: true, ..style }, context);
                with_destination(label, destination)
            }
            Inline::Image(image) => image::describe(image, style, context),
            Inline::LineBreak { indent, .. } => {
                Line::new("\n", Tone::Text).join(Line::blank(*indent))
            }
            Inline::Checkbox { checked } => {
                Line::new(if *checked { "[x] " } else { "[ ] " }, Tone::Muted)
            }
        });
    }
    line
}

fn with_destination(label: Line, destination: &str) -> Line {
    if label.text() == destination || destination.starts_with("data:") {
        return label;
    }
    label.and(format!(" ({destination})"), Tone::Muted)
}
