//! Reading `content` and `media` objects as fenced Markdown, the one form of rich content.

use serde_json::Value;

use super::extras::{self, Extra};
use super::fields::{Field, Fields, holds};
use super::json;
use super::names::{self, Names};
use crate::{Fence, text};

pub const OF_QUESTION: &[Names] = &[names::CONTENT, names::CODE, names::MEDIA];
pub const OF_OPTION: &[Names] = &[names::PREVIEW, names::CONTENT, names::CODE, names::MEDIA];

/// `markdown` followed by the blocks that `fields` holds under each of `carriers`.
pub fn append(
    markdown: Option<String>,
    carriers: &[Names],
    fields: &mut Fields<'_>,
) -> Option<String> {
    let mut parts: Vec<String> = markdown.into_iter().collect();
    for names in carriers {
        // Code in a string is no Markdown, and is shown as an unknown field is.
        match fields.take_if(names, |value| *names != names::CODE || !value.is_string()) {
            Some(field) if is_markdown(&field.value, names) => parts.extend(field.code()),
            field => {
                parts.extend(field.and_then(Field::list).into_iter().flatten().filter_map(block))
            }
        }
    }
    extras::join(parts)
}

/// A string is Markdown, even if it looks like JSON, unless it is exactly a block in that field's shape.
fn is_markdown(value: &Value, carrier: Names) -> bool {
    let Some(text) = value.as_str() else { return false };
    let is_block = match json::strict(text) {
        Some(inner) if carrier == names::MEDIA => inner.is_object() || inner.is_array(),
        Some(inner) if carrier == names::CONTENT => holds(&inner, &["source"]),
        Some(Value::Object(inner)) => {
            let kind = inner.get("type").and_then(Value::as_str).unwrap_or_default();
            inner.len() == 2
                && inner.contains_key("content")
                && names::PREVIEW_KINDS.contains(&kind)
        }
        _ => false,
    };
    !is_block
}

fn holds_fields(value: &Value) -> bool {
    value.is_object() || value.as_str().and_then(json::strict).is_some_and(|it| it.is_object())
}

fn block(whole: Field<'_>) -> Option<String> {
    let field = whole.shallow();
    if !whole.value.is_array() && !holds_fields(&whole.value) {
        return field.code();
    }
    let mut fields = whole.object("a block with \"source\", or with a media \"type\"")?;
    let mut fence = Fence::default();
    let declared = fields.take_if(names::TYPE, |it| !extras::has_prose(it));
    let declared = declared.and_then(Field::text).map(|kind| kind.to_lowercase());
    let carrier = names::MEDIA_KINDS.iter().find(|(_, key)| fields.has(&[key]));
    let mut unknown = Vec::new();
    let source = match carrier {
        Some(("table", key)) => table(fields.take(&[key])?, &mut fence, &mut unknown),
        Some(("chart", key)) => fields.take(&[key]).map(|chart| match chart.value {
            Value::String(json) => text::clean(&json),
            config => text::clean(&format!("{config:#}")),
        }),
        Some((_, key)) => fields.take(&[key]).and_then(Field::code),
        None => fields.take(names::SOURCE).and_then(Field::code),
    };
    let language = fields.take(names::LANGUAGE).and_then(Field::text);
    fence.language = carrier
        .map(|(kind, _)| (*kind).to_owned())
        .or(language.clone())
        .or(declared)
        .unwrap_or_default();
    for name in names::BLOCK_ATTRIBUTES {
        let values = fields.take(&[&name.to_lowercase()]).map(Field::texts).unwrap_or_default();
        fence.attributes.extend((!values.is_empty()).then(|| ((*name).into(), values.join(","))));
    }
    // As a `lang` these name the language of code to read, not something to draw.
    if language.is_some_and(|it| ["html", "svg"].contains(&it.as_str())) && !fence.shows_source() {
        fence.attributes.push(("showSource".into(), "true".into()));
    }
    // Without a block to stand on, a title or a caption is all that there is to read.
    for (name, value) in fence.attributes.iter().filter(|_| source.is_none()) {
        fields.put_back(name, value.as_str().into());
    }
    unknown.extend(fields.into_extras(&[]));
    let shown = extras::append(source.map(|source| fence.around(&source)), &unknown);
    if shown.is_none() {
        field.repair("ignored; it holds nothing to show");
    }
    shown
}

fn table(field: Field<'_>, fence: &mut Fence, unknown: &mut Vec<Extra>) -> Option<String> {
    let mut fields = field.object("a table with \"headers\" and \"rows\"")?;
    let cells = |row: Field<'_>| match row.value {
        Value::Array(cells) => cells.iter().map(cell).collect(),
        one => vec![cell(&one)],
    };
    let mut headers: Vec<String> = fields.take(names::HEADERS).map(cells).unwrap_or_default();
    let rows = fields.take(names::ROWS).and_then(Field::list).unwrap_or_default();
    let rows: Vec<Vec<String>> = rows.into_iter().map(cells).collect();
    // A table counts its marked rows from 0, and a fence from 1.
    let marked = fields.take(&["highlights"]).map(Field::texts).unwrap_or_default();
    let marked = marked.iter().filter_map(|row| row.parse::<u32>().ok());
    let marked: Vec<String> = marked.map(|row| (u64::from(row) + 1).to_string()).collect();
    fence.attributes.extend((!marked.is_empty()).then(|| ("highlights".into(), marked.join(","))));
    unknown.extend(fields.into_extras(&[]));

    let columns = rows.iter().map(Vec::len).chain([headers.len()]).max().filter(|it| *it > 0)?;
    headers.resize(columns, String::new());
    let all = [headers, vec!["---".into(); columns]].into_iter().chain(rows);
    Some(all.map(|row| format!("| {} |\n", row.join(" | "))).collect())
}

/// A cell's text, escaped so that Markdown leaves it as it is.
fn cell(value: &Value) -> String {
    let written = match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    };
    let line = text::one_line(&text::clean(&written));
    let escaped = |c| match c {
        '|' => "\\|".to_owned(),
        // After a backslash these could pass for part of a path, where the backslash is shown.
        _ if r"\*_`[<&~".contains(c) => format!("&#{};", c as u32),
        _ => c.to_string(),
    };
    line.chars().map(escaped).collect()
}
