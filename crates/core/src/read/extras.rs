//! Fields that the reader does not know. The model meant the person to read them, so they are shown
//! under their names, and as they were written.

use serde_json::Value;

use super::names::{self, Names, normalise};
use crate::{Fence, text};

/// More values than this in one place's unknown fields are data, which nobody would read.
pub const MOST_VALUES: usize = 2000;

pub struct Extra {
    pub name: String,
    pub value: Value,
}

impl Extra {
    /// As one plain line, if it is one.
    pub fn as_line(&self) -> Option<String> {
        let line = scalar(&self.value).filter(|text| !text.trim().contains('\n'))?;
        Some(format!("{}: {}", text::one_line(&text::clean(&self.name)), line.trim()))
    }
}

/// Whether a field says anything to the person. Most flags are settings of some other tool.
pub fn is_material(name: &str, value: &Value) -> bool {
    let name = normalise(name);
    let is_in = |names: Names| names.contains(&name.as_str());
    match value {
        Value::Bool(is_set) => *is_set && names::TELLING_FLAGS.iter().copied().any(is_in),
        _ if is_in(names::NAMING) => is_more_than_a_word(value),
        // As a list, `required` names a schema's properties.
        _ if is_in(names::PLUMBING) => has_prose(value) || is_several(value) && name != "required",
        _ => has_text(value),
    }
}

/// Whether a field such as `answers` holds choices or advice, and not the person's supposed answers.
pub fn is_suggestion(value: &Value) -> bool {
    is_several(value) || value.is_string() && has_prose(value)
}

pub fn is_several(value: &Value) -> bool {
    value.as_array().is_some_and(|items| items.len() > 1)
}

/// `markdown`, and then `extras`.
pub fn append(markdown: Option<String>, extras: &[Extra]) -> Option<String> {
    join(markdown.into_iter().chain(extras.iter().map(|it| named(&it.name, &it.value))))
}

pub fn join(parts: impl IntoIterator<Item = String>) -> Option<String> {
    let parts: Vec<String> = parts.into_iter().collect();
    (!parts.is_empty()).then(|| parts.join("\n\n"))
}

/// Whether it holds words, and not only names and numbers. Some scripts put no spaces between them.
pub fn has_prose(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            text.trim().contains(char::is_whitespace)
                || text.contains(|c: char| c.is_alphabetic() && !c.is_ascii())
        }
        Value::Array(items) => items.iter().any(has_prose),
        Value::Object(members) => members.values().any(has_prose),
        _ => false,
    }
}

fn is_more_than_a_word(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            text.contains(|c: char| !c.is_ascii_alphabetic() && !"_-".contains(c))
        }
        Value::Array(items) => items.len() > 1 || items.iter().any(is_more_than_a_word),
        Value::Object(members) => members.iter().any(|(name, it)| {
            let is_plumbing = names::PLUMBING.contains(&normalise(name).as_str());
            if is_plumbing { has_prose(it) } else { is_more_than_a_word(it) }
        }),
        _ => false,
    }
}

fn has_text(value: &Value) -> bool {
    match value {
        Value::String(text) => !text::clean(text).trim().is_empty(),
        Value::Number(_) => true,
        Value::Array(items) => items.iter().any(has_text),
        // Its names may be the material, as in a checklist.
        Value::Object(members) => {
            members.len() > 1 || members.iter().any(|(name, it)| name.contains(' ') || has_text(it))
        }
        Value::Bool(_) | Value::Null => false,
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text::clean(&text.replace("\r\n", "\n"))),
        Value::Array(_) | Value::Object(_) => None,
        other => Some(other.to_string()),
    }
}

fn named(name: &str, value: &Value) -> String {
    let body = body(&normalise(name), value);
    let is_line = !value.is_array() && !value.is_object() && !body.contains('\n');
    let name = text::literal_markdown(&text::one_line(&text::clean(name)));
    format!("**{name}:**{}{body}", if is_line { " " } else { "\n\n" })
}

fn body(name: &str, value: &Value) -> String {
    let bullet = |item: String| format!("- {}", item.replace('\n', "\n  "));
    let bullets: Vec<String> = match value {
        Value::Array(items) => items.iter().map(|item| bullet(body(name, item))).collect(),
        Value::Object(members) => members.iter().map(|(key, it)| bullet(named(key, it))).collect(),
        _ => return as_written(name, &scalar(value).unwrap_or_default()),
    };
    bullets.join("\n")
}

/// Text that may be code goes where Markdown leaves it alone.
fn as_written(name: &str, text: &str) -> String {
    let line = text.trim();
    if names::PROSE.contains(&name) || line.starts_with("```") || line.contains("\n```") {
        line.to_owned()
    } else if line.contains('\n') {
        let language = if names::LANGUAGES.contains(&name) { name } else { "" };
        Fence { language: language.to_owned(), ..Fence::default() }.around(text)
    } else if line.contains('`') {
        text::literal_markdown(line)
    } else if text::literal_markdown(line) != line || line.starts_with(['#', '-', '+']) {
        format!("`{line}`")
    } else {
        line.to_owned()
    }
}
