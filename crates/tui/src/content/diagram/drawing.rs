//! Drawing a graph's layers, with the lines between them.
//!
//! Positions are counted `along` the way that the layers follow each other, and `across` it.

use super::canvas::{Canvas, Point};
use super::graph::{Direction, Graph, Marker, Shape, Stroke};
use super::layers::{ItemKind, LOWER, Layers, UPPER};
use super::placement::{self, Placement, Spacing};
use super::routing;
use crate::line::{Line, Tone, width};

/// Where labels are wrapped. A name up to `longest_word` widens its box, and is not broken in two.
#[derive(Clone, Copy)]
pub struct Wrapping {
    pub cells: usize,
    pub longest_word: usize,
}

/// What an item shows, and the cells that it takes.
struct Content {
    lines: Vec<(String, Tone)>,
    width: isize,
    height: isize,
}

struct Drawing<'a> {
    graph: &'a Graph,
    direction: Direction,
    layers: Layers,
    contents: Vec<Content>,
    placement: Placement,
    canvas: Canvas,
}

pub fn draw(graph: &Graph, direction: Direction, wrapping: Wrapping) -> Vec<Line> {
    // A cell is about twice as tall as it is wide.
    let spacing = match direction {
        Direction::Down => Spacing { between_items: 2, line_pitch: 2 },
        Direction::Right => Spacing { between_items: 1, line_pitch: 1 },
    };
    let layers = Layers::of(graph);
    let (mut contents, mut breadths) = (Vec::new(), Vec::new());
    for item in &layers.items {
        let mut content = content(graph, item.kind, wrapping);
        let breadth = match direction {
            Direction::Down => &mut content.width,
            Direction::Right => &mut content.height,
        };
        if matches!(item.kind, ItemKind::Node(_)) {
            let ports = item.links.iter().map(Vec::len).max().unwrap_or(0) as isize;
            *breadth = (*breadth).max((ports + 1) * spacing.line_pitch + 1);
        }
        breadths.push(*breadth);
        contents.push(content);
    }
    let placement = placement::place(&layers, &breadths, spacing);
    let canvas = Canvas::default();
    let mut drawing = Drawing { graph, direction, layers, contents, placement, canvas };
    let mut along = 0;
    for layer in 0..drawing.layers.rows.len() {
        for item in drawing.layers.rows[layer].clone() {
            drawing.item(item, along);
        }
        along = drawing.links_below(layer, along);
    }
    drawing.canvas.into_lines()
}

fn content(graph: &Graph, kind: ItemKind, wrapping: Wrapping) -> Content {
    let mut lines = Vec::new();
    let mut add = |text: &str, tone: Tone| {
        let cells = text
            .split_whitespace()
            .filter(|it| it.is_ascii())
            .map(|word| width(word).min(wrapping.longest_word))
            .fold(wrapping.cells, usize::max);
        lines.extend(Line::new(text, tone).wrap(cells).iter().map(|line| (line.text(), tone)));
    };
    let (sides, ends) = match kind {
        ItemKind::Node(node) => {
            add(&graph.nodes[node].label, Tone::Text);
            if let Some(group) = &graph.nodes[node].group {
                add(&format!("in {group}"), Tone::Muted);
            }
            for edge in graph.edges.iter().filter(|edge| edge.from == node && edge.to == node) {
                add(
                    &format!("↻ {}", if edge.label.is_empty() { "itself" } else { &edge.label }),
                    Tone::Accent,
                );
            }
            (4, 2)
        }
        ItemKind::Label(edge) => {
            add(&graph.edges[edge].label, Tone::Text);
            (0, 0)
        }
        ItemKind::Line => (0, 0),
    };
    let widest = lines.iter().map(|(text, _)| width(text)).max().unwrap_or(0);
    let [width, height] = [widest + sides, lines.len() + ends].map(|it| it.max(1) as isize);
    Content { lines, width, height }
}

impl Drawing<'_> {
    fn point(&self, along: isize, across: isize) -> Point {
        match self.direction {
            Direction::Down => Point { x: across, y: along },
            Direction::Right => Point { x: along, y: across },
        }
    }

    fn depth(&self, item: usize) -> isize {
        match self.direction {
            Direction::Down => self.contents[item].height,
            Direction::Right => self.contents[item].width,
        }
    }

    fn item(&mut self, item: usize, along: isize) {
        let Point { x, y } = self.point(along, self.placement.starts[item]);
        let Content { lines, width: cells, height } = &self.contents[item];
        if let ItemKind::Node(node) = self.layers.items[item].kind {
            let (right, bottom) = (x + cells - 1, y + height - 1);
            let corners = [(x, y), (right, y), (right, bottom), (x, bottom), (x, y)];
            let corners = corners.map(|(x, y)| Point { x, y });
            self.canvas.path(&corners, Stroke::Plain);
            let glyphs = match self.graph.nodes[node].shape {
                Shape::Square => ["┌", "┐", "┘", "└"],
                Shape::Round => ["╭", "╮", "╯", "╰"],
                Shape::Decision => ["◇"; 4],
            };
            for (corner, glyph) in corners.into_iter().zip(glyphs) {
                self.canvas.write(corner, glyph, Tone::Muted);
            }
        }
        for (y, (text, tone)) in (y + (height - lines.len() as isize) / 2..).zip(lines) {
            let x = x + cells / 2 - width(text) as isize / 2;
            self.canvas.write(Point { x, y }, text, *tone);
        }
    }

    /// The marker at this end of a link, if its edge ends there and has one.
    fn marker(&self, link: usize, end: usize) -> Option<&'static str> {
        let link = &self.layers.links[link];
        let edge = &self.graph.edges[link.edge];
        let marker = match self.layers.items[link.ends[end]].kind {
            ItemKind::Node(node) if node == edge.to => edge.at_to,
            ItemKind::Node(_) => edge.at_from,
            _ => None,
        };
        Some(match (marker?, self.direction) {
            (Marker::Arrow, Direction::Down) => ["▲", "▼"][end],
            (Marker::Arrow, Direction::Right) => ["◄", "►"][end],
            (Marker::Circle, _) => "○",
            (Marker::Cross, _) => "×",
        })
    }

    /// Draws the links from the layer that starts at `along`. Returns where the next layer starts.
    fn links_below(&mut self, layer: usize, along: isize) -> isize {
        let row = &self.layers.rows[layer];
        let links: Vec<usize> =
            row.iter().flat_map(|it| &self.layers.items[*it].links[LOWER]).copied().collect();
        let ports: Vec<[isize; 2]> = links.iter().map(|link| self.placement.ports[*link]).collect();
        let jogs = routing::route(&ports);

        let pitch = if self.direction == Direction::Down { 1 } else { 2 };
        let room_at = |end| {
            pitch - 1 + isize::from(links.iter().any(|link| self.marker(*link, end).is_some()))
        };
        let layer_end = along + row.iter().map(|item| self.depth(*item)).max().unwrap_or(0);
        let first_track = layer_end + room_at(UPPER);
        let tracks = jogs.iter().map(|jog| jog.track * pitch + 1).max().unwrap_or(0);
        // An arrowhead alone would not show that its line is dotted or thick.
        let stroke = |link: usize| self.graph.edges[self.layers.links[link].edge].stroke;
        let least = if links.iter().all(|link| stroke(*link) == Stroke::Plain) { 1 } else { 2 };
        let next_layer = (first_track + tracks + room_at(LOWER)).max(layer_end + least);

        for (nth, link) in links.into_iter().enumerate() {
            let upper = self.layers.links[link].ends[UPPER];
            let markers = [UPPER, LOWER].map(|end| self.marker(link, end));
            // A line goes through a label, starts on a box's border, and stops short of it for a marker.
            let start = match self.layers.items[upper].kind {
                ItemKind::Node(_) => {
                    along + self.depth(upper) - isize::from(markers[UPPER].is_none())
                }
                _ => along,
            };
            let end = next_layer - isize::from(markers[LOWER].is_some());
            let ends = [self.point(start, ports[nth][UPPER]), self.point(end, ports[nth][LOWER])];
            let turns = jogs.iter().filter(|jog| jog.link == nth).flat_map(|jog| {
                [jog.from, jog.to].map(|across| self.point(first_track + jog.track * pitch, across))
            });
            let path: Vec<Point> =
                [ends[UPPER]].into_iter().chain(turns).chain([ends[LOWER]]).collect();
            self.canvas.path(&path, self.graph.edges[self.layers.links[link].edge].stroke);
            for (point, marker) in ends.into_iter().zip(markers) {
                self.canvas.write(point, marker.unwrap_or_default(), Tone::Accent);
            }
        }
        next_layer
    }
}
