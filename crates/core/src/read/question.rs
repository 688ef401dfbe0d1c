//! Reading one question.

use serde_json::json;

use super::fields::{Field, Fields, holds};
use super::names::{self, Names};
use super::{content, options, review};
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

    let given = fields.take(names::QUESTION);
    let wrong_type = given.as_ref().is_some_and(|field| !field.value.is_string());
    let text = given.and_then(Field::text);
    let header = fields.take(names::HEADER).and_then(Field::text);
    let text = text.or_else(|| header.clone()).unwrap_or_default();
    if text.is_empty() && !wrong_type {
        findings.problem(&fields.path_of("question"), "missing; give the question's text");
    }

    let contexts = std::iter::from_fn(|| fields.take(names::CONTEXT)).filter_map(Field::markdown);
    let context = contexts
        .reduce(|first, next| if first == next { first } else { format!("{first}\n\n{next}") });

    let mut question = Question {
        id: fields.take(names::ID).and_then(Field::text).unwrap_or_default(),
        header,
        kind: Kind::Text,
        text,
        context: content::append(context, &[names::CONTENT, names::MEDIA], &mut fields),
        options: Vec::new(),
        dangerous: fields.take(names::DANGEROUS).and_then(Field::flag).unwrap_or(false),
        min: None,
        max: None,
        default: None,
        placeholder: fields.take(names::PLACEHOLDER).and_then(Field::text),
        multiline: fields.take(names::MULTILINE).and_then(Field::flag).unwrap_or(true),
        allow_other: fields.take(names::ALLOW_OTHER).and_then(Field::flag).unwrap_or(true),
        allow_chat: fields.take(names::ALLOW_CHAT).and_then(Field::flag).unwrap_or(true),
        conviction: emphasis(fields.take(names::CONVICTION), names::CONVICTIONS),
        weight: emphasis(fields.take(names::WEIGHT), names::WEIGHTS),
        section: fields.take(names::SECTION).and_then(Field::text),
        depends_on: fields.take(names::DEPENDS_ON).map(Field::listed_texts).unwrap_or_default(),
        when: fields.take(names::WHEN).and_then(when),
        review: Default::default(),
    };
    let has_type = fields.has(names::TYPE);
    options::read(&mut fields, &mut question);
    review::read(&mut fields, &mut question, has_type);
    if question.kind == Kind::Number {
        read_range(&mut fields, &mut question);
    }
    question.default = fields.take(names::DEFAULT).and_then(|field| default(field, &question));
    fields.finish();
    Some(Unlinked { path, question })
}

/// Emphasis changes no meaning, so an unknown one is dropped and the question still asked.
fn emphasis<T: Copy>(field: Option<Field<'_>>, table: &[(Names, T)]) -> Option<T> {
    let field = field?;
    field.one_of(table).inspect_err(|why| field.repair(&format!("ignored; {why}"))).ok()
}

fn when(field: Field<'_>) -> Option<When> {
    const SHAPE: &str = r#"{"id": "db", "is": ["sqlite"]}"#;
    let mut fields = field.clone().object(SHAPE)?;
    let id = fields.take(names::ID).and_then(Field::text);
    let is = fields.take(names::IS).map(Field::listed_texts).filter(|values| !values.is_empty());
    fields.finish();
    if id.is_none() || is.is_none() {
        field.problem(format!("needs both \"id\" and \"is\", as in {SHAPE}"));
    }
    Some(When { id: id?, is: is? })
}

fn read_range(fields: &mut Fields<'_>, question: &mut Question) {
    let min = fields.take(names::MIN);
    question.min = min.clone().and_then(Field::number);
    question.max = fields.take(names::MAX).and_then(Field::number);
    if let (Some(field), Some(min), Some(max)) = (min, &question.min, &question.max)
        && compare(min, max).is_gt()
    {
        field.problem(format!("min {min} is above max {max}, so no answer could be valid"));
    }
}

fn default(field: Field<'_>, question: &Question) -> Option<Preset> {
    let mut values = match question.kind {
        Kind::Text => return field.code().map(Preset::Text),
        Kind::Number => {
            let number = field.clone().number()?;
            if *question.nearest_in_range(&number) == number {
                return Some(Preset::Number(number));
            }
            field.repair("ignored; it is out of range");
            return None;
        }
        Kind::Image | Kind::Info | Kind::Review => {
            field.repair("ignored");
            return None;
        }
        Kind::Single | Kind::Multi | Kind::Confirm => {
            let named = options::named_by(field, question).into_iter();
            named.map(|position| question.choices()[position].value.clone())
        }
    };
    match question.kind {
        Kind::Multi if values.len() > 0 => Some(Preset::Values(values.collect())),
        _ => values.next().map(Preset::Text),
    }
}
