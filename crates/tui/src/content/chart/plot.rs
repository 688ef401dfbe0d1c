//! A line chart in Braille dots, of which a cell has two across and four down.

use super::data::{Chart, number};
use crate::line::{Line, Tone, width};

const ROWS: usize = 7;
const WIDEST: usize = 72;
const DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

type Dot = (f64, f64);

pub fn draw(chart: &Chart, (least, greatest): (f64, f64), cells: usize) -> Vec<Line> {
    let span = greatest - least;
    let ticks = [(0, greatest), (ROWS / 2, least + span / 2.0), (ROWS - 1, least)];
    let ticks = ticks.map(|(row, value)| (row, short(value)));
    let ticks = if span > 0.0 { &ticks[..] } else { &ticks[1..2] };
    let tick_cells = ticks.iter().map(|(_, text)| text.len()).max().unwrap_or(0);
    let columns = cells.saturating_sub(tick_cells + 2).clamp(1, WIDEST);
    let x = |at: usize| (at * (2 * columns - 1)) as f64 / (chart.labels.len() - 1).max(1) as f64;
    let depth = |value: f64| if span > 0.0 { (greatest - value) / span } else { 0.5 };

    let mut canvas = vec![vec![(0, Tone::Text); columns]; ROWS];
    let mut legend = Line::default();
    for series in &chart.series {
        let mut last = None;
        for (at, value) in series.values.iter().enumerate() {
            let dot = number(value).map(|value| (x(at), depth(value) * (4 * ROWS - 1) as f64));
            if let Some(dot) = dot {
                stroke(&mut canvas, last.unwrap_or(dot), dot, series.tone);
            }
            last = dot;
        }
        legend = legend.and("━\u{a0}", series.tone).and(format!("{}  ", series.name), Tone::Muted);
    }

    let mut lines = legend.trim_end().wrap(cells);
    for (row, dots) in canvas.into_iter().enumerate() {
        let mut line = match ticks.iter().find(|(at, _)| *at == row) {
            Some((_, tick)) => Line::new(format!("{tick:>tick_cells$} ┤"), Tone::Muted),
            None => Line::blank(tick_cells).and(" │", Tone::Muted),
        };
        for (bits, tone) in dots {
            let sign = char::from_u32(0x2800 + u32::from(bits)).filter(|_| bits != 0);
            line.push(sign.unwrap_or(' '), tone);
        }
        lines.push(line.trim_end());
    }
    lines.push(Line::blank(tick_cells).and(format!(" └{}", "─".repeat(columns)), Tone::Muted));
    let labels = labels(&chart.labels, columns, |at| x(at) as usize / 2);
    lines.push(Line::blank(tick_cells + 2).join(labels));
    lines
}

fn stroke(canvas: &mut [Vec<(u8, Tone)>], from: Dot, to: Dot, tone: Tone) {
    let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs()).ceil().max(1.0);
    for step in 0..=steps as usize {
        let along =
            |from: f64, to: f64| (from + (to - from) * step as f64 / steps).round() as usize;
        let (x, y) = (along(from.0, to.0), along(from.1, to.1));
        let cell = &mut canvas[y / 4][x / 2];
        *cell = (cell.0 | DOTS[y % 4][x % 2], tone);
    }
}

/// The first and last labels, and as many between as have room under their points.
fn labels(labels: &[String], cells: usize, column: impl Fn(usize) -> usize) -> Line {
    let placed = |at: usize| {
        let label = Line::new(&labels[at], Tone::Muted).shorten((cells / 2).saturating_sub(1));
        (column(at).saturating_sub(label.width() / 2).min(cells - label.width()), label)
    };
    let last = labels.len() - 1;
    let widest = labels.iter().map(|label| width(label)).max().unwrap_or(0);
    let every = ((widest + 2) * last).div_ceil(cells).max(1);
    let (end, last_label) = placed(last);
    let mut line = Line::default();
    for (start, label) in (0..last).step_by(every).map(placed) {
        if (start == 0 && line.width() == 0 || start > line.width()) && start + label.width() < end
        {
            line = line.fit(start).join(label);
        }
    }
    line.fit(end).join(last_label)
}

/// Rounded for an axis.
fn short(value: f64) -> String {
    let size = value.abs();
    if size >= 1e9 || (size < 1e-3 && size > 0.0) {
        return format!("{value:.2e}");
    }
    let scale = if size >= 100.0 { 10.0 } else { 1e4 };
    ((value * scale).round() / scale).to_string()
}
