//! Reading one question.

use serde_json::{Value, json};

use super::fields::{Field, Fields, holds, is_scalar};
use super::names::{self, Names};
use super::{content, extras, options, recommendation, review, secret};
use crate::answer::compare;
use crate::{Kind, Preset, Question, When};

/// A question whose references to others are not checked yet. Its id is empty if none was given.
pub struct Unlinked {
    pub path: String,
    pub question: Question,
}

pub fn read(mut item: Field<'_>) -> Option<Unlinked> {
    if item.value.is_string() && !holds(&item.value, names::QUESTION) {
        item.value = json!({"question": item.value});
    }
    let (path, findings) = (item.path.clone(), item.findings);
    let mut fields = item.inside(names::QUESTION_WRAPPERS)?.object("a question")?;

    let secret = secret::take(&mut fields);
    let given = fields.take(names::QUESTION);
    let wrong_type = given.as_ref().is_some_and(|field| !field.value.is_string());
    let text = given.and_then(Field::text);
    let header = fields.take(names::HEADER).and_then(Field::text);
    let text = text.or_else(|| header.clone()).unwrap_or_default();
    if text.is_empty() && !wrong_type {
        findings.problem(&fields.path_of("question"), "missing; give the question's text");
    }

    let context = super::context(&mut fields).filter(|context| context.trim() != text);

    let mut question = Question {
        id: fields.take(names::ID).and_then(Field::text).unwrap_or_default(),
        header,
        kind: Kind::Text,
        text,
        context: content::append(context, content::OF_QUESTION, &mut fields),
        options: Vec::new(),
        dangerous: fields.take(names::DANGEROUS).and_then(Field::flag).unwrap_or(false),
        min: None,
        max: None,
        default: None,
        placeholder: fields.take(names::PLACEHOLDER).and_then(Field::text),
        multiline: fields.take(names::MULTILINE).and_then(Field::flag).unwrap_or(true),
        allow_other: fields.take(names::ALLOW_OTHER).and_then(Field::flag).unwrap_or(true),
        allow_chat: fields.take(names::ALLOW_CHAT).and_then(Field::flag).unwrap_or(true),
        conviction: emphasis(&mut fields, names::CONVICTION, names::CONVICTIONS),
        weight: emphasis(&mut fields, names::WEIGHT, names::WEIGHTS),
        section: fields.take(names::SECTION).and_then(Field::text),
        depends_on: fields.take(names::DEPENDS_ON).map(Field::listed_texts).unwrap_or_default(),
        when: take_when(&mut fields).and_then(when),
        review: Default::default(),
        secret_name: None,
        into: None,
    };
    let has_type = fields.has(names::TYPE);
    options::read(&mut fields, &mut question);
    review::read(&mut fields, &mut question, has_type);
    if let Some(secret) = secret {
        secret.apply(&mut question, &path, findings);
    }
    if question.kind == Kind::Number {
        read_range(&mut fields, &mut question);
    }
    let preset = fields.take(names::DEFAULT);
    question.default = preset.and_then(|field| default(field, &question, &mut fields));
    let shown = [question.text.as_str(), question.header.as_deref().unwrap_or_default()];
    question.context = extras::append(question.context.take(), &fields.into_extras(&shown));
    Some(Unlinked { path, question })
}

/// Emphasis changes no meaning, so an unknown one is dropped, or shown if it is prose.
fn emphasis<T: Copy>(fields: &mut Fields<'_>, names: Names, table: &[(Names, T)]) -> Option<T> {
    let field = fields.take(names)?;
    let known = field.one_of(table).inspect_err(|why| field.repair(&format!("ignored; {why}")));
    if known.is_err() && extras::has_prose(&field.value) {
        fields.put_back(names[0], field.value);
    }
    known.ok()
}

/// Under other names, a condition in a form that Querent does not have is shown and not refused.
fn take_when<'a>(fields: &mut Fields<'a>) -> Option<Field<'a>> {
    let is_condition = |value: &Value| holds(value, names::PREMISE) && holds(value, names::IS);
    fields.take(names::WHEN).or_else(|| fields.take_if(names::CONDITION, is_condition))
}

fn when(whole: Field<'_>) -> Option<When> {
    const SHAPE: &str = r#"{"id": "db", "is": ["sqlite"]}"#;
    let field = whole.shallow();
    let mut fields = whole.object(SHAPE)?;
    let id = fields.take(names::PREMISE).and_then(Field::text);
    let is = fields.take(names::IS).map(Field::listed_texts).filter(|values| !values.is_empty());
    fields.finish();
    if id.is_none() || is.is_none() {
        field.problem(format!("needs both \"id\" and \"is\", as in {SHAPE}"));
    }
    Some(When { id: id?, is: is? })
}

fn read_range(fields: &mut Fields<'_>, question: &mut Question) {
    let min = fields.take(names::MIN);
    question.min = min.as_ref().and_then(|field| field.shallow().number());
    question.max = fields.take(names::MAX).and_then(Field::number);
    if let (Some(field), Some(min), Some(max)) = (min, &question.min, &question.max)
        && compare(min, max).is_gt()
    {
        field.problem(format!("min {min} is above max {max}, so no answer could be valid"));
    }
}

fn default(field: Field<'_>, question: &Question, fields: &mut Fields<'_>) -> Option<Preset> {
    let mut values = match question.kind {
        Kind::Text if is_scalar(&field.value) => return field.code().map(Preset::Text),
        Kind::Number => {
            let number = field.shallow().number()?;
            if *question.nearest_in_range(&number) == number {
                return Some(Preset::Number(number));
            }
            field.repair("ignored; it is out of range");
            return None;
        }
        Kind::Secret => {
            field.repair("ignored; a secret has none");
            return None;
        }
        Kind::Text | Kind::Image | Kind::Info | Kind::Review => {
            fields.put_back("default", field.value);
            return None;
        }
        Kind::Single | Kind::Multi | Kind::Confirm => {
            let named = recommendation::named_by(field, "default", question, fields).into_iter();
            named.map(|position| question.choices()[position].value.clone())
        }
    };
    match question.kind {
        Kind::Multi if values.len() > 0 => Some(Preset::Values(values.collect())),
        _ => values.next().map(Preset::Text),
    }
}
