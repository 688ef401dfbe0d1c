//! What reading JSON and reading YAML share: the limits, the errors, and how values are built.

use serde_json::{Map, Number, Value};

use crate::{limits, text};

#[derive(Debug, thiserror::Error)]
pub enum SyntaxError {
    #[error("the JSON is cut off before its end; send it again, whole")]
    CutOff,
    #[error("nested deeper than the nesting limit of {}", limits::NESTING)]
    TooDeep,
    #[error("larger than the limit of 2 MiB a request")]
    TooLarge,
    #[error(
        "holds too many values; the limits are {} values and {} questions a call, and {} options \
         a question",
        limits::VALUES,
        limits::QUESTIONS,
        limits::OPTIONS
    )]
    TooManyValues,
    #[error("one object has two values for {}", text::excerpt(.0))]
    TwoValues(String),
    #[error("not valid JSON: at line {line} column {column}, {why}")]
    Json { line: usize, column: usize, why: &'static str },
    #[error("not valid YAML: at line {line}, {why}")]
    Yaml { line: usize, why: String },
}

pub type Result<T> = std::result::Result<T, SyntaxError>;

/// Where in a document a value stands.
#[derive(Clone, Copy, Default)]
pub struct Place {
    depth: usize,
    is_in_chart: bool,
}

impl Place {
    /// The place of what a list or an object here holds.
    pub fn inside(self) -> Result<Self> {
        let inside = Self { depth: self.depth + 1, ..self };
        if inside.depth > limits::NESTING { Err(SyntaxError::TooDeep) } else { Ok(inside) }
    }

    pub fn under(self, key: &str) -> Self {
        Self { is_in_chart: self.is_in_chart || key.eq_ignore_ascii_case("chart"), ..self }
    }

    /// A number that would be written back differently, such as the version 1.10, stays text.
    /// Fields that take a number read it from that. A chart's numbers are only ever drawn.
    pub fn number(self, written: &str) -> Value {
        match written.parse::<Number>() {
            Ok(number) if self.is_in_chart || number.to_string() == written => number.into(),
            _ => written.into(),
        }
    }
}

/// How many values have been built. A value takes far more memory than the text of one.
#[derive(Debug, Clone, Copy, Default)]
pub struct ValueCount(usize);

impl ValueCount {
    pub fn add(&mut self) -> Result<()> {
        self.0 += 1;
        if self.0 > limits::VALUES { Err(SyntaxError::TooManyValues) } else { Ok(()) }
    }
}

pub fn list(mut items: Vec<Value>) -> Value {
    items.shrink_to_fit();
    items.into()
}

/// Refuses a key that is there twice with different values. Parsers quietly keep the last.
pub fn object(members: Vec<(String, Value)>) -> Result<Map<String, Value>> {
    let mut object = Map::with_capacity(members.len());
    for (key, value) in members {
        if object.get(&key).is_some_and(|earlier| *earlier != value) {
            return Err(SyntaxError::TwoValues(key));
        }
        object.insert(key, value);
    }
    Ok(object)
}

/// How many values this is, with all that it holds.
pub fn size(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(size).sum::<usize>(),
        Value::Object(members) => 1 + members.values().map(size).sum::<usize>(),
        _ => 1,
    }
}

pub fn without_fence(text: &str) -> &str {
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    fenced.and_then(|inner| inner.split_once('\n')).map_or(text, |(_language, code)| code)
}
