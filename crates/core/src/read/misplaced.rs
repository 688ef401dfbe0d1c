//! A question's fields that stand beside the list of questions.

use serde_json::{Value, json};

use super::fields::{Field, Fields, as_flag, holds};
use super::names::{self, Names};
use super::{options, secret};
use crate::Kind;

/// Without these, a question would be asked as less than it is.
const FLAGS: [Names; 3] = [names::MULTIPLE, names::DANGEROUS, secret::FLAGS];
const OTHERS: [Names; 5] =
    [names::OPTIONS, names::RECOMMENDED, names::DEFAULT, &["header"], &["into"]];

/// Gives them to the call's only question, unless it has its own. Among several, they are refused.
pub fn place(items: &mut [Field<'_>], call: &mut Fields<'_>) {
    let is_set = |value: &Value| as_flag(value) == Some(true);
    if let [only] = items {
        let is_type = |it: &Value| options::kind_named(it).is_some_and(|kind| kind != Kind::Text);
        adopt(only, call, names::TYPE, is_type);
        for names in FLAGS {
            adopt(only, call, names, is_set);
        }
        for names in OTHERS {
            adopt(only, call, names, |_| true);
        }
    }
    if let Some(field) = call.take(&["options", "choices", "suggestions"]) {
        field.problem("options belong inside the question that offers them");
    }
    for names in FLAGS.into_iter().filter(|_| items.len() > 1) {
        if let Some(field) = call.take_if(names, is_set) {
            field.problem("belongs inside each question that it is meant for");
        }
    }
}

fn adopt(item: &mut Field<'_>, call: &mut Fields<'_>, names: Names, fits: impl Fn(&Value) -> bool) {
    let is_text = item.value.is_string() && !holds(&item.value, names::QUESTION);
    if (is_text || item.value.is_object() && !holds(&item.value, names))
        && let Some(field) = call.take_if(names, fits)
    {
        field.repair("stood beside the only question, and was read as part of it");
        if is_text {
            item.value = json!({"question": item.value});
        }
        item.value[names[0]] = field.value;
    }
}
