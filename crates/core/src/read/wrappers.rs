//! Taking a call, a list or an item out of the objects that were put around it.

use serde_json::{Map, Value};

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
                let with_id = |(id, mut question): (String, Value)| {
                    if !holds(&question, names::ID) {
                        question["id"] = id.into();
                    }
                    question
                };
                field.value = std::mem::take(members).into_iter().map(with_id).collect();
                field.repair("was an object, and its keys were read as ids");
            }
            _ => {}
        }
        field.list()
    }
}

fn wrapped(members: &mut Map<String, Value>, wrappers: Names) -> Option<Value> {
    let is_alone = members.len() == 1;
    let named = members.iter_mut().map(|(key, inner)| (normalise(key), inner));
    let mut others = named.filter(|(name, _)| !names::ENVELOPE.contains(&name.as_str()));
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

fn is_keyed(members: &Map<String, Value>) -> bool {
    let is_question = |it: &Value| it.is_object() && holds(it, names::LONE_QUESTION);
    !members.is_empty() && !is_counted(members) && members.values().all(is_question)
}
