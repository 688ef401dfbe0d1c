//! Mermaid, drawn with box characters.
//!
//! merman reads every diagram and draws most kinds. It refuses many flowcharts and state diagrams
//! that have joins or loops, so those are drawn here, in layers, which works for any graph.

mod canvas;
mod drawing;
mod graph;
mod layers;
mod placement;
mod routing;
mod source;

use merman::ascii::{AsciiLayoutProfile, AsciiRenderOptions};
use merman::{AsciiRequest, OperationControl, RenderError, RenderOutput, RenderRequest, Renderer};
use querent_core::text;

use self::drawing::Wrapping;
use self::graph::{Direction, Graph};
use super::error::DrawError;
use super::worker::TIME_LIMIT;
use crate::line::{Line, Tone};

/// Mermaid's own limit, which the form has too.
const MAX_SOURCE_BYTES: usize = 50_000;
/// A larger graph is easier to read as a list of its edges.
const MAX_NODES: usize = 40;
const MAX_EDGES: usize = 70;
/// What 80 columns leave beside a sidebar.
const USUAL_ROOM: usize = 54;
/// How labels are wrapped: for a wide screen, for a narrow one, and where nothing else fits.
const WIDE: Wrapping = Wrapping { cells: 26, longest_word: usize::MAX };
const NARROW: Wrapping = Wrapping { cells: 12, longest_word: usize::MAX };
const BROKEN: Wrapping = Wrapping { cells: 12, longest_word: 16 };

/// Ways to draw the diagram, with the best first and narrower ones after it.
pub fn draw(written: &str) -> Result<Vec<Vec<Line>>, DrawError> {
    if written.len() > MAX_SOURCE_BYTES {
        return Err(DrawError::TooLarge);
    }
    let control = OperationControl::new().with_deadline(TIME_LIMIT);
    let source = source::hide_less_than(written);
    let graph = Graph::read(&source).or_else(|| Graph::read(&source::repaired(&source)));
    let Some(graph) = graph.filter(|graph| !graph.nodes.is_empty()) else {
        return Ok(vec![draw_with_merman(&source, control)?]);
    };
    let mut variants = Vec::new();
    if graph.nodes.len() > MAX_NODES || graph.edges.len() > MAX_EDGES {
        variants.push(graph.edge_list());
    } else {
        // Only merman draws a frame around a group, but it merges the lines of a join.
        if graph.has_groups() && !graph.has_joins() {
            variants.extend(draw_with_merman(&source, control).ok());
        }
        if graph.direction == Direction::Right {
            variants.push(drawing::draw(&graph, Direction::Right, WIDE));
        }
        variants.extend([WIDE, NARROW].map(|it| drawing::draw(&graph, Direction::Down, it)));
        // A node with many children is narrower on its side.
        if variants.iter().all(|lines| lines.iter().any(|line| line.width() > USUAL_ROOM)) {
            variants.extend([WIDE, NARROW].map(|it| drawing::draw(&graph, Direction::Right, it)));
            variants.push(drawing::draw(&graph, Direction::Down, BROKEN));
        }
    }
    if let Some(title) = &graph.title {
        for lines in &mut variants {
            lines.insert(0, Line::new(title, Tone::Muted.bold()));
        }
    }
    Ok(variants)
}

fn draw_with_merman(source: &str, control: OperationControl) -> Result<Vec<Line>, DrawError> {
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
            let drawn = source::restore_in_drawing(&text::clean(&drawn.text));
            Ok(drawn.trim_end().lines().map(styled).collect())
        }
        Ok(_) | Err(RenderError::NoDiagram) => Err(DrawError::NotMermaid),
        Err(RenderError::Cancelled(_)) => Err(DrawError::TimedOut),
        // The library's messages are about its grammar, its geometry and its cargo features.
        Err(_) => Err(DrawError::NotDrawn),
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
