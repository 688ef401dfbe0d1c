//! Editing Querent's entry in Codex's TOML file, keeping its comments, order and layout.

use anyhow::{Context, Result};
use serde_json::Value;
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike};

use super::entry::{NAME, merged};

const SERVERS: &str = "mcp_servers";

pub fn with_server(text: &str, wanted: &Value) -> Result<String> {
    let mut document: DocumentMut = text.parse()?;
    let old = ::toml::from_str::<Value>(text)?[SERVERS][NAME].clone();
    let new = merged(&old, wanted);
    if new == old {
        return Ok(text.to_owned());
    }
    let servers = table_in(document.as_table_mut(), SERVERS)?;
    assign(table_in(servers, NAME)?, &old, &new);
    Ok(written_like(text, &document))
}

pub fn without_server(text: &str) -> Result<String> {
    let mut document: DocumentMut = text.parse()?;
    let servers = document.get_mut(SERVERS).and_then(Item::as_table_like_mut);
    let Some(entry) = servers.and_then(|it| it.remove(NAME)) else { return Ok(text.to_owned()) };
    // Comments above a table would be removed with it, but may be about the lines before.
    let above = entry.as_table().and_then(|table| table.decor().prefix()?.as_str());
    if let Some(comments) = above.filter(|it| it.contains('#')) {
        let trailing = document.trailing().as_str().unwrap_or_default();
        document.set_trailing(format!("{}\n{trailing}", comments.trim_end()));
    }
    Ok(written_like(text, &document))
}

fn written_like(old: &str, document: &DocumentMut) -> String {
    let new = document.to_string();
    if old.contains("\r\n") { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new }
}

fn table_in<'a>(parent: &'a mut dyn TableLike, name: &str) -> Result<&'a mut dyn TableLike> {
    if !parent.contains_key(name) {
        let mut fresh = Table::new();
        fresh.set_implicit(true);
        parent.insert(name, fresh.into());
    }
    let table = parent.get_mut(name).and_then(Item::as_table_like_mut);
    table.with_context(|| format!("{name} is not a table"))
}

/// Touches only the keys that differ.
fn assign(table: &mut dyn TableLike, old: &Value, new: &Value) {
    let fields = |of: &Value| of.as_object().cloned().unwrap_or_default();
    for (name, value) in fields(new).iter().filter(|(name, value)| old[name] != **value) {
        match table.get_mut(name) {
            Some(Item::Table(inner)) if value.is_object() => assign(inner, &old[name], value),
            Some(Item::Value(present)) => {
                let decor = present.decor().clone();
                *present = to_toml(value);
                *present.decor_mut() = decor;
            }
            _ => {
                table.insert(name, to_toml(value).into());
            }
        }
    }
    for name in fields(old).keys().filter(|name| new.get(name).is_none()) {
        table.remove(name);
    }
}

fn to_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().unwrap_or_default().into(),
        Value::Array(items) => items.iter().map(to_toml).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(name, it)| (name, to_toml(it))).collect::<InlineTable>().into()
        }
        text => text.as_str().unwrap_or_default().into(),
    }
}
