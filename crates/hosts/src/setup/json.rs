//! Editing one entry of a JSON file, keeping its comments, order and layout.

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use super::entry::{NAME, merged};

/// Allows comments and trailing commas, as some hosts do.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn with_server(text: &str, table: &str, entry: &Value) -> Result<String> {
    edit(text, |root| {
        update(&object_in(&object_in(root, table)?, NAME)?, entry);
        Ok(())
    })
}

pub fn without_server(text: &str, table: &str) -> Result<String> {
    edit(text, |root| {
        if let Some(entry) = root.object_value(table).and_then(|servers| servers.get(NAME)) {
            entry.remove();
            prune(root, table);
        }
        Ok(())
    })
}

pub fn edit(text: &str, change: impl FnOnce(&CstObject) -> Result<()>) -> Result<String> {
    let document = CstRootNode::parse(text, &DIALECT)?;
    let root = document.object_value_or_create().context("it is not a JSON object")?;
    let before = document.to_string();
    change(&root)?;
    // The `{}` that was put into an empty file does not count as a change.
    Ok(Some(document.to_string()).filter(|after| *after != before).unwrap_or(text.to_owned()))
}

pub fn object_in(parent: &CstObject, name: &str) -> Result<CstObject> {
    parent.object_value_or_create(name).with_context(|| format!("\"{name}\" is not an object"))
}

/// Removes a list or an object that has nothing left in it, not even a comment.
pub fn prune(parent: &CstObject, name: &str) {
    let is_bare = |value: CstNode| value.to_string().chars().all(|c| "[]{} \t\r\n".contains(c));
    if let Some(property) = parent.get(name).filter(|it| it.value().is_some_and(is_bare)) {
        property.remove();
    }
}

pub fn update(object: &CstObject, wanted: &Value) {
    assign(object, &merged(&value_of(object), wanted));
}

/// Touches only the fields that differ.
fn assign(object: &CstObject, new: &Value) {
    let old = value_of(object);
    for (name, value) in new.as_object().into_iter().flatten() {
        match (object.get(name), object.object_value(name)) {
            _ if old.get(name) == Some(value) => {}
            (_, Some(inner)) if value.is_object() => assign(&inner, value),
            (Some(property), _) => property.set_value(input(value)),
            (None, _) => {
                object.append(name, input(value));
            }
        }
    }
    for property in object.properties() {
        if property.decoded_name().is_some_and(|name| new.get(name).is_none()) {
            property.remove();
        }
    }
}

pub fn value_of(object: &CstObject) -> Value {
    jsonc_parser::parse_to_serde_value(&object.to_string(), &DIALECT).unwrap_or_default()
}

pub fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(k, v)| (k.clone(), input(v))).collect())
        }
    }
}
