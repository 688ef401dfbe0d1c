//! Chart.js JSON: bars and lines are drawn, and any other chart is its data as a table.

mod bars;
mod data;
mod plot;

use querent_core::document::Alignment;
use serde_json::Value;

use self::data::{Chart, Series, value_text};
use super::error::DrawError;
use super::layout::LayoutMode;
use super::table::TableLayout;
use crate::line::{Line, Tone};

/// Below this a drawing says less than its numbers.
const NARROWEST_DRAWING: usize = 24;

pub fn draw(source: &str, cells: usize, mode: LayoutMode) -> Result<Vec<Line>, DrawError> {
    let config: Value =
        serde_json::from_str(source).map_err(|error| DrawError::NotJson(error.to_string()))?;
    let chart = Chart::read(&config["data"])?;
    let kind = value_text(&config["type"]);
    let title = value_text(&config["options"]["plugins"]["title"]["text"]);
    let mut lines = Vec::new();
    if !title.is_empty() {
        lines.extend(Line::new(title, Tone::Text.bold()).wrap(cells));
    }
    let range = chart.range().filter(|_| mode != LayoutMode::Spoken && cells >= NARROWEST_DRAWING);
    match (kind.as_str(), range) {
        ("bar", Some(range)) => lines.extend(bars::draw(&chart, range, cells)),
        ("line", Some(range)) => {
            lines.extend(plot::draw(&chart, range, cells));
            // A plot gives no exact values, and tells its lines apart only by colour.
            if mode == LayoutMode::Expanded {
                lines.push(Line::default());
                lines.extend(table(&chart).lines(cells, mode));
            }
        }
        _ => {
            let label = format!("Data of the {kind} chart").replace("  ", " ");
            lines.extend(Line::new(label, Tone::Muted).wrap(cells));
            lines.extend(table(&chart).lines(cells, mode));
        }
    }
    Ok(lines)
}

fn table(chart: &Chart) -> TableLayout {
    let row = |label: &str, cell: &dyn Fn(&Series) -> String| {
        let cells = [label.to_owned()].into_iter().chain(chart.series.iter().map(cell));
        cells.map(|cell| Line::new(cell, Tone::Text)).collect()
    };
    let body = chart.labels.iter().enumerate();
    let body = body.map(|(at, label)| row(label, &|series| value_text(&series.values[at])));
    let numbers = chart.series.iter().map(|_| Alignment::End);
    TableLayout {
        rows: [row("", &|series| series.name.clone())].into_iter().chain(body).collect(),
        alignments: [Alignment::Start].into_iter().chain(numbers).collect(),
        marked: Vec::new(),
    }
}
