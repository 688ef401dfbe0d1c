//! A bar chart on its side, so that each label and value has a line to be read on.

use super::data::{Chart, number, value_text};
use crate::line::{Line, Tone, width};

const LONGEST_BAR: usize = 56;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

pub fn draw(chart: &Chart, (least, greatest): (f64, f64), cells: usize) -> Vec<Line> {
    let is_lone = chart.series.len() == 1;
    // With several series a label heads its group, and each bar is named after its series.
    let names: Vec<String> = if is_lone {
        chart.labels.clone()
    } else {
        chart.series.iter().map(|series| format!("  {}", series.name)).collect()
    };
    let name_cells = names.iter().map(|name| width(name)).max().unwrap_or(0).min(cells / 3);
    let values = chart.series.iter().flat_map(|series| &series.values);
    let value_cells = values.map(|value| width(&value_text(value))).max().unwrap_or(0);
    let room = cells.saturating_sub(name_cells + value_cells + 4).clamp(1, LONGEST_BAR);
    let span = (greatest.max(0.0) - least.min(0.0)).max(f64::MIN_POSITIVE);
    let length = |value: f64| value.abs() / span * room as f64;
    let zero = length(least.min(0.0)).round() as usize;

    let mut lines = Vec::new();
    if is_lone {
        lines.extend(Line::new(&chart.series[0].name, Tone::Muted).wrap(cells));
    }
    for (at, label) in chart.labels.iter().enumerate() {
        if !is_lone {
            lines.extend(Line::new(label, Tone::Text).wrap(cells));
        }
        for (nth, series) in chart.series.iter().enumerate() {
            let (name, tone) =
                if is_lone { (label, Tone::Text) } else { (&names[nth], Tone::Muted) };
            let value = number(&series.values[at]).unwrap_or(0.0);
            let bar = if value < 0.0 {
                let whole = (length(value).round() as usize).max(1).min(zero);
                Line::blank(zero - whole).and("█".repeat(whole), series.tone)
            } else {
                let eighths =
                    ((length(value) * 8.0).round() as usize).max(usize::from(value > 0.0));
                Line::blank(zero).and("█".repeat(eighths / 8) + EIGHTHS[eighths % 8], series.tone)
            };
            let bar = bar.and(format!(" {}", value_text(&series.values[at])), Tone::Text);
            let mut rows = Line::new(name, tone).wrap(name_cells).into_iter();
            lines.push(rows.next().unwrap_or_default().fit(name_cells + 2).join(bar));
            lines.extend(rows);
        }
    }
    lines
}
