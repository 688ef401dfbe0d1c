//! The labels and series of a Chart.js configuration.

use querent_core::text;
use serde_json::Value;

use crate::content::error::DrawError;
use crate::line::Tone;

const SERIES_TONES: [Tone; 5] =
    [Tone::Accent, Tone::Warning, Tone::Success, Tone::Error, Tone::Text];

pub struct Chart {
    pub labels: Vec<String>,
    pub series: Vec<Series>,
}

pub struct Series {
    pub name: String,
    pub tone: Tone,
    /// One for each label.
    pub values: Vec<Value>,
}

impl Chart {
    pub fn read(data: &Value) -> Result<Self, DrawError> {
        let sets = data["datasets"].as_array().filter(|sets| !sets.is_empty());
        let sets = sets.ok_or(DrawError::NoDatasets)?;
        let mut labels: Vec<String> =
            data["labels"].as_array().into_iter().flatten().map(value_text).collect();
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
            let name = match value_text(&set["label"]) {
                name if !name.is_empty() => name,
                _ if sets.len() == 1 => "Value".into(),
                _ => format!("Series {}", nth + 1),
            };
            series.push(Series { name, tone: SERIES_TONES[nth % SERIES_TONES.len()], values });
        }
        match labels.len().saturating_mul(series.len()) {
            0 => Err(DrawError::NoValues),
            1..=20_000 => {
                for series in &mut series {
                    series.values.resize(labels.len(), Value::Null);
                }
                Ok(Self { labels, series })
            }
            _ => Err(DrawError::TooManyValues),
        }
    }

    /// The least and greatest value, if all that are given are numbers.
    pub fn range(&self) -> Option<(f64, f64)> {
        let given = self.series.iter().flat_map(|it| &it.values).filter(|it| !it.is_null());
        let numbers: Vec<f64> = given.map(number).collect::<Option<_>>()?;
        let least = numbers.iter().copied().reduce(f64::min)?;
        let greatest = numbers.into_iter().reduce(f64::max)?;
        (greatest - least).is_finite().then_some((least, greatest))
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

pub fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|it| it.is_finite())
}

pub fn value_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => one_line(text),
        Value::Array(parts) => parts.iter().map(value_text).collect::<Vec<_>>().join(", "),
        Value::Object(parts) => {
            let part =
                |(name, value): (&String, _)| format!("{} {}", one_line(name), value_text(value));
            parts.iter().map(part).collect::<Vec<_>>().join(", ")
        }
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// Cleaned again, because a JSON escape only now becomes a character.
fn one_line(text: &str) -> String {
    text::one_line(&text::clean(text))
}
