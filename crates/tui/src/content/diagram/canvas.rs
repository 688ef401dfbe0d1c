//! A grid of cells in which lines join up into box characters.

use unicode_segmentation::UnicodeSegmentation;

use super::graph::Stroke;
use crate::line::{Line, Tone, grapheme_width};

#[derive(Clone, Copy)]
pub struct Point {
    pub x: isize,
    pub y: isize,
}

#[derive(Default)]
pub struct Canvas(Vec<Vec<Cell>>);

#[derive(Clone)]
enum Cell {
    /// The sides that a line leaves it by, as a sum of the four constants.
    Lines(usize, Stroke),
    /// Empty in the second cell of a wide character.
    Text(String, Tone),
}

const UP: usize = 1;
const DOWN: usize = 2;
const LEFT: usize = 4;
const RIGHT: usize = 8;
const GLYPHS: [&str; 16] =
    [" ", "│", "│", "│", "─", "╯", "╮", "┤", "─", "╰", "╭", "├", "─", "┴", "┬", "┼"];

impl Canvas {
    /// A line through these points, each in the same row or column as the one before.
    pub fn path(&mut self, points: &[Point], stroke: Stroke) {
        for (mut at, end) in points.iter().copied().zip(points.iter().skip(1)) {
            while (at.x, at.y) != (end.x, end.y) {
                let (next, out, back) = match ((end.x - at.x).signum(), (end.y - at.y).signum()) {
                    (1, _) => (Point { x: at.x + 1, ..at }, RIGHT, LEFT),
                    (-1, _) => (Point { x: at.x - 1, ..at }, LEFT, RIGHT),
                    (_, 1) => (Point { y: at.y + 1, ..at }, DOWN, UP),
                    _ => (Point { y: at.y - 1, ..at }, UP, DOWN),
                };
                for (point, side) in [(at, out), (next, back)] {
                    if let Cell::Lines(sides, own_stroke) = self.cell(point) {
                        (*sides, *own_stroke) = (*sides | side, stroke);
                    }
                }
                at = next;
            }
        }
    }

    /// Covers any line.
    pub fn write(&mut self, mut at: Point, text: &str, tone: Tone) {
        for grapheme in text.graphemes(true) {
            for part in
                [grapheme].into_iter().chain(std::iter::repeat("")).take(grapheme_width(grapheme))
            {
                *self.cell(at) = Cell::Text(part.to_owned(), tone);
                at.x += 1;
            }
        }
    }

    pub fn into_lines(self) -> Vec<Line> {
        let add = |line: Line, cell: Cell| match cell {
            Cell::Text(text, tone) => line.and(text, tone),
            Cell::Lines(sides, stroke) => {
                let glyph = match (GLYPHS[sides], stroke) {
                    ("│", Stroke::Dotted) => "┆",
                    ("─", Stroke::Dotted) => "┄",
                    ("│", Stroke::Thick) => "┃",
                    ("─", Stroke::Thick) => "━",
                    (glyph, _) => glyph,
                };
                line.and(glyph, Tone::Muted)
            }
        };
        self.0.into_iter().map(|row| row.into_iter().fold(Line::default(), add)).collect()
    }

    fn cell(&mut self, Point { x, y }: Point) -> &mut Cell {
        let (x, y) = (x.max(0) as usize, y.max(0) as usize);
        self.0.resize(self.0.len().max(y + 1), Vec::new());
        let row = &mut self.0[y];
        row.resize(row.len().max(x + 1), Cell::Lines(0, Stroke::Plain));
        &mut row[x]
    }
}
