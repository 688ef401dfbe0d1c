//! Which options a question recommends, or names as its default.

use serde_json::Value;

use super::extras::{self, has_prose};
use super::fields::{Field, Fields, is_scalar};
use super::findings::suggestion;
use super::names::{self, normalise};
use super::{json, marks, syntax};
use crate::{Kind, Question, limits, text};

/// `positions` is where each option stood in the call's list.
pub fn read(fields: &mut Fields<'_>, question: &mut Question, positions: &[usize]) {
    let mut found = Vec::new();
    if let Some(field) = fields.take(names::RECOMMENDED) {
        found = match numbers(&field.value).filter(|_| question.kind != Kind::Confirm) {
            Some(all) => {
                all.into_iter().filter_map(|it| numbered(it, &field, question, positions)).collect()
            }
            None => named_by(field, "recommended", question, fields),
        };
    } else if let Some(field) = fields.take_if(names::RECOMMENDED_INDEX, |it| numbers(it).is_some())
    {
        let wanted = numbers(&field.value).unwrap_or_default();
        found.extend((0..positions.len()).filter(|at| wanted.contains(&positions[*at])));
    }
    if found.is_empty() && question.recommended().is_empty() {
        found = marked_in_description(question);
    }
    if !found.is_empty() {
        question.options = question.choices().to_vec();
    }
    for position in found {
        question.options[position].recommended = true;
    }
    if let Some(first) = question.options.iter_mut().find(|it| it.recommended)
        && first.reason.is_none()
    {
        first.reason = fields.take_if(names::REASON, is_scalar).and_then(Field::text);
    }
}

/// The options that a field names. A name that fits none, or several, is reported, not guessed at.
/// A field that says more than names goes back to `fields` as `key`, to be shown.
pub fn named_by(
    field: Field<'_>,
    key: &str,
    question: &Question,
    fields: &mut Fields<'_>,
) -> Vec<usize> {
    if syntax::size(&field.value) > extras::MOST_VALUES {
        field.problem(format!("names more than the limit of {} options", limits::OPTIONS));
        return Vec::new();
    }
    let is_name = |key: &String| [names::LABEL, names::VALUE].concat().contains(&&*normalise(key));
    let mut says_more = field.value.as_object().is_some_and(|it| !it.keys().all(is_name));
    let mut positions = Vec::new();
    for name in names_in(field.clone(), question).into_iter().take(limits::OPTIONS) {
        match find(question, &name)[..] {
            [only] => positions.push(only),
            [] => {
                field.repair(&format!("ignored; {}", not_an_option(question, &name)));
                says_more |= has_prose(&name.into());
            }
            _ => field
                .repair(&format!("ignored; {} fits more than one option", text::excerpt(&name))),
        }
    }
    if says_more {
        fields.put_back(key, field.value);
    }
    positions
}

/// Like [`Question::choices_named`], for a name as a model writes it.
pub fn find(question: &Question, name: &str) -> Vec<usize> {
    match question.choices_named(name) {
        exact if !exact.is_empty() => exact,
        _ => question.choices_named(marks::without_marks(name, true).unwrap_or(name)),
    }
}

pub fn not_an_option(question: &Question, name: &str) -> String {
    let values = question.choices().iter().map(|choice| choice.value.as_str());
    format!("{} is not an option{}", text::excerpt(name), suggestion(name, values))
}

/// A name that matches an option exactly is never split or parsed.
fn names_in(mut field: Field<'_>, question: &Question) -> Vec<String> {
    let is_option = |name: &str| !find(question, name.trim()).is_empty();
    match &mut field.value {
        Value::String(name) if is_option(name) => return vec![name.trim().to_owned()],
        Value::Bool(false) if !is_option("false") => return Vec::new(),
        Value::String(list)
            if question.kind == Kind::Multi
                && list.split(',').take(limits::OPTIONS).all(is_option) =>
        {
            field.value = list.split(',').take(limits::OPTIONS).collect();
        }
        Value::Object(_) => {
            let Some(mut option) = field.object("an option") else { return Vec::new() };
            let name = option.take(names::VALUE).or(option.take(names::LABEL));
            return name.map(Field::texts).unwrap_or_default();
        }
        _ => {}
    }
    field.listed_texts()
}

/// A whole number or a list of them, which may be in a string.
fn numbers(value: &Value) -> Option<Vec<usize>> {
    let whole = |value: &Value| usize::try_from(value.as_u64()?).ok();
    match value {
        Value::Array(items) => items.iter().take(limits::OPTIONS).map(whole).collect(),
        Value::String(text) if text.starts_with('[') => numbers(&json::strict(text)?),
        one => Some(vec![whole(one)?]),
    }
}

/// A number is a position counted from 0, unless it could also mean another option by its text.
fn numbered(
    number: usize,
    field: &Field<'_>,
    question: &Question,
    positions: &[usize],
) -> Option<usize> {
    let digits = number.to_string();
    let named = find(question, &digits);
    let has_digits = |at: &usize| {
        let mut runs = question.options[*at].label.split(|c: char| !c.is_ascii_digit());
        named.contains(at) || runs.any(|run| run == digits)
    };
    let why = match (positions.iter().position(|it| *it == number), &named[..]) {
        (Some(at), _) if (0..positions.len()).filter(has_digits).all(|other| other == at) => {
            let label = text::excerpt(&question.options[at].label);
            field.repair(&format!("{number} was read as a position counted from 0, so as {label}"));
            return Some(at);
        }
        (Some(_), _) => {
            format!("{number} is one option's position and in another's text; give the label")
        }
        (None, [only]) => return Some(*only),
        (None, _) => not_an_option(question, &digits),
    };
    field.repair(&format!("ignored; {why}"));
    None
}

/// A mark on every option, or on two of which only one can be chosen, advises nothing.
fn marked_in_description(question: &Question) -> Vec<usize> {
    let is_marked = |at: &usize| {
        question.options[*at].description.as_deref().is_some_and(marks::is_marked_description)
    };
    let count = question.options.len();
    let marked: Vec<usize> = (0..count).filter(is_marked).collect();
    let advises = marked.len() == 1 || question.kind == Kind::Multi && marked.len() < count;
    if advises { marked } else { Vec::new() }
}
