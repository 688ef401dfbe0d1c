//! Mermaid, drawn with box characters.

use merman::ascii::{AsciiLayoutProfile, AsciiRenderOptions};
use merman::{AsciiRequest, OperationControl, RenderError, RenderOutput, RenderRequest, Renderer};
use querent_core::text;

use super::error::DrawError;
use super::worker::TIME_LIMIT;
use crate::line::{Line, Tone};

/// Mermaid's own limit, which the form has too.
const MAX_SOURCE_BYTES: usize = 50_000;

/// The diagram as written and, if it runs from left to right, also from top to bottom.
pub fn draw(source: &str) -> Result<Vec<Vec<Line>>, DrawError> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(DrawError::TooLarge);
    }
    let control = OperationControl::new().with_deadline(TIME_LIMIT);
    let as_written = render(source, control.clone())?;
    let upright = upright(source).and_then(|source| render(&source, control).ok());
    Ok([as_written].into_iter().chain(upright).collect())
}

fn upright(source: &str) -> Option<String> {
    let turned = |kind| {
        Some(format!("{kind}TD{}", source.trim_start().strip_prefix(kind)?.strip_prefix("LR")?))
    };
    ["graph ", "flowchart "].into_iter().find_map(turned)
}

fn render(source: &str, control: OperationControl) -> Result<Vec<Line>, DrawError> {
    let options = AsciiRenderOptions::unicode()
        .with_node_padding_x(1)
        .with_node_padding_y(0)
        .with_graph_padding_x(4)
        .with_graph_padding_y(2);
    let attempt = |profile| {
        let options = options.with_layout_profile(profile);
        let request = AsciiRequest { options, ..AsciiRequest::default() };
        Renderer::new().render(RenderRequest::ascii(source, control.clone(), request))
    };
    // Only some kinds of diagram have a compact layout.
    match attempt(AsciiLayoutProfile::Compact).or_else(|_| attempt(AsciiLayoutProfile::Canonical)) {
        Ok(RenderOutput::Ascii(Some(drawn))) => {
            Ok(text::clean(&drawn.text).trim_end().lines().map(styled).collect())
        }
        Ok(_) | Err(RenderError::NoDiagram) => Err(DrawError::NotMermaid),
        Err(RenderError::Cancelled(_)) => Err(DrawError::TimedOut),
        // From "; enable" on, the message is about the library's cargo features.
        Err(error) => {
            Err(DrawError::Mermaid(error.to_string().split("; enable").take(1).collect()))
        }
    }
}

/// Box lines are muted, so that the words and arrowheads stand out.
fn styled(row: &str) -> Line {
    let mut line = Line::default();
    for c in row.trim_end().chars() {
        let tone = match c {
            '\u{2500}'..='\u{257f}' => Tone::Muted,
            '\u{25a0}'..='\u{25ff}' => Tone::Accent,
            _ => Tone::Text,
        };
        line.push(c, tone);
    }
    line
}
