//! The shapes in which a list of options comes: a list, a map, pairs, or lines in one string.

use serde_json::{Map, Value, json};

use super::fields::{Field, holds, is_counted, is_scalar};
use super::names::{self, normalise};
use crate::limits;

/// One field for each option, blank ones included, since a recommendation may count them.
pub fn items(mut field: Field<'_>) -> Option<Vec<Field<'_>>> {
    if let Some(lines) = field.value.as_str().and_then(lines) {
        field.value = lines.into_iter().take(limits::OPTIONS + 1).collect();
        field.repair("was one string, and was split into its options");
    }
    field = field.inside(names::OPTION_LIST_WRAPPERS)?;
    while let Some([only]) = field.value.as_array_mut().map(Vec::as_mut_slice)
        && is_list(only)
    {
        field.value = only.take();
        field.repair("was a list in a list, and was taken out of it");
        field = field.inside(names::OPTION_LIST_WRAPPERS)?;
    }
    let count = match &field.value {
        Value::String(text) if text.contains([',', '\n', '|', ';']) => {
            field.problem("one string could be one option or several; give a list");
            return None;
        }
        Value::Array(items) => items.len(),
        Value::Object(members) => members.len(),
        _ => 1,
    };
    if count > limits::OPTIONS {
        field.problem(format!("{count} options; the limit is {} a question", limits::OPTIONS));
        return None;
    }
    let items = match field.value.take() {
        Value::Array(items) => with_labels(items, &field),
        Value::Object(members) if is_counted(&members) => members.into_values().collect(),
        Value::Object(members) if !is_one_option(&members) => {
            field.repair("was an object, and its keys were read as the options");
            members.into_iter().map(keyed).collect()
        }
        one => vec![one],
    };
    Some(items.into_iter().enumerate().map(|(index, value)| field.item(index, value)).collect())
}

/// The options in a string that has one a line, or one in each `<suggest>` as Roo's prompts teach.
fn lines(text: &str) -> Option<Vec<&str>> {
    let text = text.trim();
    if text.starts_with("<suggest") {
        let elements = text.split_terminator("</suggest>").map(|element| {
            let (_, inner) = element.trim().strip_prefix("<suggest")?.split_once('>')?;
            Some(inner)
        });
        return elements.collect();
    }
    if !text.contains('\n') || text.starts_with(['[', '{', '"']) || text.starts_with("```") {
        return None;
    }
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let bulleted = lines.clone().zip(1..).map(|(line, number)| without_bullet(line, number));
    Some(bulleted.collect::<Option<_>>().unwrap_or_else(|| lines.collect()))
}

fn without_bullet(line: &str, number: usize) -> Option<&str> {
    let numbered = || line.strip_prefix(&number.to_string())?.strip_prefix(['.', ')']);
    line.strip_prefix(['-', '*', '•']).or_else(numbered)?.strip_prefix(' ')
}

fn is_list(value: &Value) -> bool {
    let is_wrapper = |members: &Map<String, Value>| {
        members.len() == 1
            && members.values().all(Value::is_array)
            && holds(value, names::OPTION_LIST_WRAPPERS)
    };
    value.is_array() || value.as_object().is_some_and(is_wrapper)
}

fn is_field(key: &str) -> bool {
    let name = normalise(key);
    names::OPTION_FIELDS.iter().any(|names| names.contains(&name.as_str()))
}

/// Some of a map's labels may be fields' names too, as in `{"name": "A to Z", "date": "Newest"}`.
fn is_one_option(members: &Map<String, Value>) -> bool {
    let is_telling = |key: &String| ["label", "description"].contains(&normalise(key).as_str());
    members.keys().all(|key| is_field(key)) || members.keys().any(is_telling)
}

/// Turns `["Dry", "Out of the water"]` and `{"Dry": "Out of the water"}` into options.
fn with_labels(items: Vec<Value>, list: &Field<'_>) -> Vec<Value> {
    fn sole_key(item: &Value) -> Option<&String> {
        let (key, value) = item.as_object().filter(|it| it.len() == 1)?.iter().next()?;
        Some(key).filter(|key| !is_field(key) && (is_scalar(value) || value.is_object()))
    }
    // A key that every option has is only another name for the label.
    let is_one_name = items.len() > 1 && items.iter().all(|it| sole_key(it) == sole_key(&items[0]));
    let with_label = |(index, mut item): (usize, Value)| {
        let option = if let Some(key) = sole_key(&item).cloned() {
            match item[&key].take() {
                option @ Value::Object(_) if is_one_name => option,
                label if is_one_name => json!({"label": label}),
                value => keyed((key, value)),
            }
        } else if let Some([label, description]) = item.as_array().map(Vec::as_slice)
            && is_scalar(label)
        {
            json!({"label": label, "description": description})
        } else {
            return item;
        };
        list.item(index, Value::Null).repair("had no \"label\", and was read by its shape");
        option
    };
    items.into_iter().enumerate().map(with_label).collect()
}

fn keyed((key, mut value): (String, Value)) -> Value {
    match value {
        Value::Object(_) if !holds(&value, names::LABEL) => value["label"] = key.into(),
        Value::Object(_) if !holds(&value, names::VALUE) => value["value"] = key.into(),
        // A list may be a group of options, so it is left to be refused.
        Value::Object(_) | Value::Array(_) => {}
        Value::Bool(_) => return json!({"label": key}),
        _ => return json!({"label": key, "description": value}),
    }
    value
}
