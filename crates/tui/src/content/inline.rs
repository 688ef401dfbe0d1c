//! The text of a paragraph, a heading or a table cell, as one styled line that is not yet wrapped.

use querent_core::document::{self, Image, Inline};

use super::context::RenderContext;
use super::image;
use crate::line::{Line, Style, Tone};

pub fn render(content: &[Inline], style: Style, context: &mut RenderContext<'_>) -> Line {
    join(content, style, &mut |it, style| image::describe(it, style, context))
}

/// A question, a label or a description, with its code and emphasis.
pub fn styled(text: &str, style: impl Into<Style>) -> Line {
    join(&document::styled(text), style.into(), &mut |it, style| Line::new(&it.alt, style))
}

fn join(content: &[Inline], style: Style, describe: &mut dyn FnMut(&Image, Style) -> Line) -> Line {
    let mut line = Line::default();
    for inline in content {
        line = line.join(match inline {
            Inline::Text { text } => Line::new(text, style),
            Inline::Code { text } => Line::new(text, Style { tone: Tone::Code, ..style }),
            Inline::Emphasis { content } => {
                join(content, Style { italic: true, ..style }, describe)
            }
            // In text that is all bold, such as a question, bold would not stand out.
            Inline::Strong { content } => {
                let underline = style.underline || style.bold;
                join(content, Style { bold: true, underline, ..style }, describe)
            }
            Inline::Strikethrough { content } => {
                join(content, Style { struck: true, ..style }, describe)
            }
            Inline::Link { url: destination, content }
            | Inline::InertLink { destination, content } => {
                let label = join(content, Style { underline: true, ..style }, describe);
                with_destination(label, destination)
            }
            Inline::Image(image) => describe(image, style),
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

/// Adds the source line that starts at each line break.
pub fn line_starts(content: &[Inline], starts: &mut Vec<usize>) {
    for inline in content {
        match inline {
            Inline::LineBreak { line, .. } => starts.push(*line),
            Inline::Emphasis { content }
            | Inline::Strong { content }
            | Inline::Strikethrough { content }
            | Inline::Link { content, .. }
            | Inline::InertLink { content, .. } => line_starts(content, starts),
            _ => {}
        }
    }
}
