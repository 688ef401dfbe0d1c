//! Chart.js JSON: bars and lines are drawn, and any other chart is its data as a table.

mod bars;
mod plot;

use pulldown_cmark::Alignment;
use querent_core::text;
use serde_json::Value;

use super::Mode;
use super::table::Table;
use crate::line::{Line, Tone};

const SERIES_TONES: [Tone; 5] =
    [Tone::Accent, Tone::Warning, Tone::Success, Tone::Error, Tone::Text];
/// Below this a drawing says less than its numbers.
const NARROWEST_DRAWING: usize = 24;

struct Chart {
    labels: Vec<String>,
    series: Vec<Series>,
}

struct Series {
    name: String,
    tone: Tone,
    /// One for each label.
    values: Vec<Value>,
}

pub fn draw(source: &str, cells: usize, mode: Mode) -> Result<Vec<Line>, String> {
    let config: Value = serde_json::from_str(source).map_err(|why| format!("not JSON: {why}"))?;
    let chart = Chart::read(&config["data"])?;
    let kind = written(&config["type"]);
    let title = written(&config["options"]["plugins"]["title"]["text"]);
    let mut lines = Vec::new();
    if !title.is_empty() {
        lines.extend(Line::new(title, Tone::Text.bold()).wrap(cells));
    }
    let range = chart.range().filter(|_| mode != Mode::Spoken && cells >= NARROWEST_DRAWING);
    match (kind.as_str(), range) {
        ("bar", Some(range)) => lines.extend(bars::draw(&chart, range, cells)),
        ("line", Some(range)) => {
            lines.extend(plot::draw(&chart, range, cells));
            // A plot gives no exact values, and tells its lines apart only by colour.
            if mode == Mode::Expanded {
                lines.push(Line::default());
                lines.extend(chart.table().lines(cells, mode));
            }
        }
        _ => {
            let label = format!("Data of the {kind} chart").replace("  ", " ");
            lines.extend(Line::new(label, Tone::Muted).wrap(cells));
            lines.extend(chart.table().lines(cells, mode));
        }
    }
    Ok(lines)
}

impl Chart {
    fn read(data: &Value) -> Result<Self, String> {
        let sets = data["datasets"].as_array().filter(|sets| !sets.is_empty());
        let sets = sets.ok_or("it has no data.datasets")?;
        let mut labels: Vec<String> =
            data["labels"].as_array().into_iter().flatten().map(written).collect();
        let mut series = Vec::new();
        for (nth, set) in sets.iter().enumerate() {
            let mut values = Vec::new();
            for (at, (label, value)) in points(&set["data"]).into_iter().enumerate() {
                let known = label.as_ref().map(|it| labels.iter().position(|known| known == it));
                let at = known.map_or(at, |known| known.unwrap_or(labels.len()));
                if at >= labels.len() {
                    labels.push(label.unwrap_or_else(|| (at + 1).to_string()));
                }
                values.resize(values.len().max(at + 1), Value::Null);
                values[at] = value.clone();
            }
            let name = match written(&set["label"]) {
                name if !name.is_empty() => name,
                _ if sets.len() == 1 => "Value".into(),
                _ => format!("Series {}", nth + 1),
            };
            series.push(Series { name, tone: SERIES_TONES[nth % SERIES_TONES.len()], values });
        }
        match labels.len().saturating_mul(series.len()) {
            0 => Err("it has no values".into()),
            1..=20_000 => {
                series.iter_mut().for_each(|it| it.values.resize(labels.len(), Value::Null));
                Ok(Self { labels, series })
            }
            _ => Err("it has more than 20,000 values".into()),
        }
    }

    /// The least and greatest value, if all that are given are numbers.
    fn range(&self) -> Option<(f64, f64)> {
        let given = self.series.iter().flat_map(|it| &it.values).filter(|it| !it.is_null());
        let numbers: Vec<f64> = given.map(number).collect::<Option<_>>()?;
        let least = numbers.iter().copied().reduce(f64::min)?;
        let greatest = numbers.into_iter().reduce(f64::max)?;
        (greatest - least).is_finite().then_some((least, greatest))
    }

    fn table(&self) -> Table {
        let row = |label: &str, cell: &dyn Fn(&Series) -> String| {
            let cells = [label.to_owned()].into_iter().chain(self.series.iter().map(cell));
            cells.map(|cell| Line::new(cell, Tone::Text)).collect()
        };
        let body = self.labels.iter().enumerate();
        let body = body.map(|(at, label)| row(label, &|series| written(&series.values[at])));
        let numbers = self.series.iter().map(|_| Alignment::Right);
        Table {
            rows: [row("", &|series| series.name.clone())].into_iter().chain(body).collect(),
            alignments: [Alignment::Left].into_iter().chain(numbers).collect(),
            marked: Vec::new(),
        }
    }
}

/// A dataset's values, each with its label if it names one.
fn points(data: &Value) -> Vec<(Option<String>, &Value)> {
    match data {
        Value::Object(named) => named.iter().map(|(name, it)| (Some(one_line(name)), it)).collect(),
        Value::Array(points) => points
            .iter()
            .map(|point| match (&point["x"], &point["y"]) {
                (Value::String(name), value) | (value, Value::String(name)) => {
                    (Some(one_line(name)), value)
                }
                _ => (None, point),
            })
            .collect(),
        _ => Vec::new(),
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|it| it.is_finite())
}

fn written(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => one_line(text),
        Value::Array(parts) => parts.iter().map(written).collect::<Vec<_>>().join(", "),
        Value::Object(parts) => {
            let part =
                |(name, value): (&String, _)| format!("{} {}", one_line(name), written(value));
            parts.iter().map(part).collect::<Vec<_>>().join(", ")
        }
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// Cleaned again, because a JSON escape only now becomes a character.
fn one_line(text: &str) -> String {
    text::one_line(&text::clean(text))
}
