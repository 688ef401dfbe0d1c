//! Taking a call, a list or an item out of the objects that were put around it.

use serde_json::{Map, Value, json};

use super::extras::has_prose;
use super::fields::{Field, holds, is_counted};
use super::names::{self, Names, normalise};
use crate::limits;

impl<'a> Field<'a> {
    /// Goes inside an object that holds nothing but one of `wrappers`.
    pub fn inside(self, wrappers: Names) -> Option<Self> {
        let mut field = self.unwrapped()?;
        // Strings can hold JSON within JSON, so the document's own nesting limit is not enough.
        for _ in 0..limits::NESTING {
            let Some(inner) = field.value.as_object_mut().and_then(|it| wrapped(it, wrappers))
            else {
                break;
            };
            field.repair("was wrapped in another object, and was taken out of it");
            field = Self { value: inner, ..field }.unwrapped()?;
        }
        Some(field)
    }

    /// The items of a list of questions, which may be doubled or keyed by their ids.
    pub fn questions(self) -> Option<Vec<Self>> {
        let mut field = self.inside(names::QUESTION_LIST_WRAPPERS)?;
        match &mut field.value {
            Value::Array(items) if items.len() == 1 && items[0].is_array() => {
                field.value = items.remove(0);
                field.repair("was a list in a list, and was taken out of it");
            }
            Value::Object(members) if is_keyed(members) => {
                field.value = std::mem::take(members).into_iter().map(keyed).collect();
                field.repair("was an object, and its keys were read as ids or questions");
            }
            _ => {}
        }
        field.list()
    }
}

fn wrapped(members: &mut Map<String, Value>, wrappers: Names) -> Option<Value> {
    let is_alone = members.len() == 1;
    let named = members.iter_mut().map(|(key, inner)| (normalise(key), inner));
    let mut others =
        named.filter(|(name, it)| !names::ENVELOPE.contains(&name.as_str()) || has_prose(it));
    let ((name, inner), None) = (others.next()?, others.next()) else { return None };
    let is_call = wrappers == names::CALL_WRAPPERS;
    let is_wrapper = match name.as_str() {
        name if is_call && names::ARGUMENTS.contains(&name) => true,
        name if !is_alone || !wrappers.contains(&name) => false,
        // These keys are also field names, so they count as wrappers only if their value is more
        // than such a field would hold.
        "questions" if is_call => holds(inner, names::QUESTIONS),
        "question" | "option" | "choice" => {
            inner.is_array() || inner.is_object() || holds(inner, names::LONE_QUESTION)
        }
        _ => true,
    };
    is_wrapper.then(|| inner.take())
}

/// Whether an object holds questions under their ids or texts, and is not itself one question.
fn is_keyed(members: &Map<String, Value>) -> bool {
    let is_field = |key: &String, rows: &[Names]| rows.concat().contains(&normalise(key).as_str());
    let has_field = |rows: &[Names]| members.keys().any(|key| is_field(key, rows));
    let is_question = |it: &Value| it.is_object() && holds(it, names::QUESTION);
    let asks = |it: &Value| it.as_str().is_some_and(|text| text.trim_end().ends_with(['?', '？']));
    let is_entry = |(key, value): (&String, &Value)| match value {
        Value::Array(_) => is_text(key),
        other => other.is_string() || other.is_object(),
    };
    (1..=limits::QUESTIONS * 10).contains(&members.len())
        && !is_counted(members)
        && (members.values().all(is_question)
            || members.len() > 1
                && members.values().all(asks)
                && !has_field(&[&["question", "prompt"]])
            || members.iter().all(is_entry)
                && !has_field(&[names::QUESTION, names::HEADER, names::OPTIONS]))
}

fn is_text(key: &str) -> bool {
    has_prose(&key.into()) || key.ends_with('?')
}

fn keyed((key, mut value): (String, Value)) -> Value {
    match value {
        Value::Array(_) => return json!({"question": key, "options": value}),
        Value::String(_) if key.ends_with(['?', '？']) => {
            return json!({"question": key, "context": value});
        }
        Value::String(_) => return json!({"id": key, "question": value}),
        _ if !holds(&value, names::QUESTION) && is_text(&key) => value["question"] = key.into(),
        _ if !holds(&value, names::ID) => value["id"] = key.into(),
        _ => {}
    }
    value
}
