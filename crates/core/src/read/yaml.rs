//! YAML, as the same values that JSON gives. Text stays as it was written: `no` and `1.10` are
//! labels, and not a flag and a number.

use std::collections::{BTreeMap, HashMap};

use saphyr_parser::{Event, Parser, ScalarStyle, Span, StrInput};
use serde_json::Value;

use super::names::{self, normalise};
use super::syntax::{self, Place, Result, SyntaxError, ValueCount};
use crate::limits;

/// The parser keeps every token of a list in brackets until that ends, so signs are limited first.
const MOST_SIGNS: usize = 100_000;

pub fn parse(text: &str, count: &mut ValueCount) -> Result<Value> {
    if text.matches([',', ':', '?', '[', '{', '&', '!']).count() > MOST_SIGNS {
        return Err(SyntaxError::TooManyValues);
    }
    let mut reader = Reader {
        parser: Parser::new_from_str(text),
        count,
        anchors: HashMap::new(),
        copied_bytes: 0,
        hashes: hashes(text),
        unused_anchors: BTreeMap::new(),
        is_in_options: false,
    };
    let mut document = Value::Null;
    loop {
        match reader.event()? {
            (Event::StreamEnd, _) => {
                let unused = reader.unused_anchors.into_values().next();
                return unused.map_or(Ok(document), |span| Err(error(span, &cut_by('&'))));
            }
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (first, span) => match reader.value((first, span), Place::default())? {
                Value::Null => {}
                value if document.is_null() => document = value,
                _ => return Err(error(span, "a second document starts; a file holds one call")),
            },
        }
    }
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    count: &'a mut ValueCount,
    anchors: HashMap<usize, Value>,
    /// Aliases of aliases can make a few lines stand for gigabytes.
    copied_bytes: usize,
    hashes: HashMap<usize, Hash>,
    /// Those of plain texts. One that no alias uses was the text's start, as in `&mut self`.
    unused_anchors: BTreeMap<usize, Span>,
    /// Whether the last field's name was one for options.
    is_in_options: bool,
}

/// A `#` that begins a word, as in "Merge PR #12?".
struct Hash {
    /// Of the space before it.
    column: usize,
    /// Whether it stands where a value would start.
    is_first: bool,
}

impl<'a> Reader<'a> {
    fn event(&mut self) -> Result<(Event<'a>, Span)> {
        let event = self.parser.next().unwrap_or(Ok((Event::StreamEnd, Span::default())));
        event.map_err(|why| {
            let advice = match why.info() {
                info if info.starts_with("mapping values") => "; put text with a colon in quotes",
                info if info.contains("escape") => "; put text with backslashes in single quotes",
                _ => "",
            };
            SyntaxError::Yaml { line: why.marker().line(), why: format!("{}{advice}", why.info()) }
        })
    }

    fn value(&mut self, (first, span): (Event<'a>, Span), place: Place) -> Result<Value> {
        self.count.add()?;
        let (value, anchor) = match first {
            Event::Scalar(.., Some(tag)) if tag.handle.len() <= 1 => {
                return Err(error(span, &cut_by('!')));
            }
            Event::Scalar(text, ScalarStyle::Plain, anchor, _) => {
                self.unused_anchors.extend((anchor != 0).then_some((anchor, span)));
                (self.plain(&text, span, place)?, anchor)
            }
            Event::Scalar(text, _, anchor, _) => (text.into(), anchor),
            Event::SequenceStart(anchor, _) => (self.list(place.inside()?)?, anchor),
            Event::MappingStart(anchor, _) => (self.object(place.inside()?)?, anchor),
            Event::Alias(anchor) => {
                self.unused_anchors.remove(&anchor);
                let value = self.anchors.get(&anchor);
                let value =
                    value.ok_or_else(|| error(span, "an alias stands inside its anchor"))?;
                return copy(value, place, self.count, &mut self.copied_bytes);
            }
            _ => return Err(error(span, "a value is missing")),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, copy(&value, place, self.count, &mut self.copied_bytes)?);
        }
        Ok(value)
    }

    fn plain(&self, text: &str, span: Span, place: Place) -> Result<Value> {
        let value = match text {
            "" | "~" | "null" => Value::Null,
            "true" => true.into(),
            "false" => false.into(),
            _ => place.number(text),
        };
        let is_cut = self.hashes.get(&span.end.line()).is_some_and(|hash| match value {
            Value::String(_) => hash.column == span.end.col(),
            Value::Null => hash.is_first,
            _ => false,
        });
        if is_cut {
            return Err(error(span, &cut_by('#')));
        }
        Ok(value)
    }

    fn list(&mut self, place: Place) -> Result<Value> {
        let (mut items, is_options) = (Vec::new(), self.is_in_options);
        loop {
            match self.event()? {
                (Event::SequenceEnd, _) => return Ok(syntax::list(items)),
                (Event::Scalar(text, _, 0, None), _) if is_options && text == "null" => {
                    self.count.add()?;
                    items.push(text.into());
                }
                first => items.push(self.value(first, place)?),
            }
        }
    }

    fn object(&mut self, place: Place) -> Result<Value> {
        let (mut members, mut merged) = (Vec::new(), Vec::new());
        loop {
            let key = match self.event()? {
                (Event::MappingEnd, _) => break,
                (Event::Scalar(key, ..), _) => key.into_owned(),
                (_, span) => return Err(error(span, "a field's name must be text")),
            };
            self.is_in_options = names::OPTIONS.contains(&normalise(&key).as_str());
            let first = self.event()?;
            match self.value(first, place.under(&key))? {
                Value::Object(shared) if key == "<<" => merged.extend(shared),
                value => members.push((key, value)),
            }
        }
        let mut object = syntax::object(members)?;
        for (key, value) in merged {
            object.entry(key).or_insert(value);
        }
        Ok(object.into())
    }
}

/// A clone that counts towards the limits.
fn copy(value: &Value, place: Place, count: &mut ValueCount, bytes: &mut usize) -> Result<Value> {
    count.add()?;
    *bytes += match value {
        Value::Object(members) => members.keys().map(String::len).sum(),
        other => other.as_str().map_or(0, str::len),
    };
    if *bytes > limits::REQUEST_BYTES {
        return Err(SyntaxError::TooLarge);
    }
    let mut inner = |value: &Value| copy(value, place.inside()?, count, bytes);
    Ok(match value {
        Value::Array(items) => syntax::list(items.iter().map(inner).collect::<Result<_>>()?),
        Value::Object(members) => {
            let members = members.iter().map(|(key, value)| Ok((key.clone(), inner(value)?)));
            syntax::object(members.collect::<Result<_>>()?)?.into()
        }
        other => other.clone(),
    })
}

/// By line.
fn hashes(text: &str) -> HashMap<usize, Hash> {
    let on_line = |(line, number): (&str, usize)| {
        let (before, after) = line.split_once(" #")?;
        let is_first = before.trim() == "-" || before.trim_end().ends_with(':');
        let hash = Hash { column: before.chars().count(), is_first };
        after.starts_with(char::is_alphanumeric).then_some((number, hash))
    };
    text.lines().zip(1..).filter_map(on_line).collect()
}

fn cut_by(sign: char) -> String {
    format!(
        "{sign} would cut this text short, since it has a meaning in YAML; put the text in quotes"
    )
}

fn error(span: Span, why: &str) -> SyntaxError {
    SyntaxError::Yaml { line: span.start.line(), why: why.to_owned() }
}
