//! The one reader of calls. It accepts every shape with one plain meaning and refuses the rest,
//! naming all problems at once.
//!
//! A dialect is rows in [`names`], not a parser of its own.

mod choice;
mod content;
mod elicitation;
mod extras;
mod fields;
mod findings;
mod input;
mod json;
mod json_tokens;
pub(crate) mod links;
mod live;
mod marks;
mod misplaced;
mod names;
mod option_list;
mod options;
mod question;
mod recommendation;
mod review;
mod secret;
mod string_repairs;
mod syntax;
mod wrappers;
mod yaml;

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use self::fields::{Field, Fields, holds, is_scalar};
pub use self::findings::{CallError, Problem};
pub(crate) use self::findings::{Findings, suggestion};
pub(crate) use self::question::Unlinked;
use crate::{Kind, Question, Request, Response, limits};

/// A call as understood, and what was repaired or ignored on the way.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Call {
    pub request: Request,
    pub repairs: Vec<String>,
    /// What a saved interview had entered, by question. It comes back as unsent drafts.
    #[serde(skip)]
    pub saved: Vec<Response>,
    #[serde(skip)]
    pub saved_note: String,
}

impl From<Question> for Call {
    fn from(question: Question) -> Self {
        Request { wait: true, questions: vec![Arc::new(question)], ..Request::default() }.into()
    }
}

impl From<Request> for Call {
    fn from(request: Request) -> Self {
        Self { request, repairs: Vec::new(), saved: Vec::new(), saved_note: String::new() }
    }
}

pub fn read(input: &[u8]) -> Result<Call, CallError> {
    read_within(input, None)
}

/// Like [`read`], for a tool whose calls add to this live interview unless they name another.
pub fn read_within(input: &[u8], interview: Option<&str>) -> Result<Call, CallError> {
    read_as(input, false, interview)
}

/// Like [`read`], for a file that is known to be YAML. That may start as JSON does.
pub fn read_yaml(input: &[u8]) -> Result<Call, CallError> {
    read_as(input, true, None)
}

fn read_as(input: &[u8], is_yaml: bool, interview: Option<&str>) -> Result<Call, CallError> {
    let findings = Findings::default();
    let request = input::document(input, is_yaml, &findings).and_then(|value| {
        let value = match value {
            Value::Array(mut calls) if calls.len() == 1 && is_call(&calls[0]) => {
                findings.repair("", "was in a list, and was taken out of it");
                calls.remove(0)
            }
            other => other,
        };
        request(Field::root(value, &findings).inside(names::CALL_WRAPPERS)?, interview)
    });
    findings.conclude(request)
}

/// Parses JSON as leniently as a call is parsed.
pub(crate) fn loose_json(text: &str) -> Option<Value> {
    json::parse(text, "", &Findings::default())
}

fn is_call(value: &Value) -> bool {
    holds(value, names::QUESTIONS) || holds(value, names::REQUESTED_SCHEMA)
}

fn request(root: Field<'_>, interview: Option<&str>) -> Option<Request> {
    let findings = root.findings;
    let mut request = Request {
        wait: interview.is_none(),
        interview: interview.map(String::from),
        ..Request::default()
    };
    let items = if root.value.is_array() {
        Field { path: "questions".into(), ..root }.questions()?
    } else {
        items_of(root.object("an object with \"questions\"")?, &mut request)?
    };
    if items.is_empty()
        && request.withdraw.is_empty()
        && !request.converge
        && request.plan.is_none()
    {
        findings.nothing_to_ask();
        return None;
    }
    if items.len() > limits::QUESTIONS {
        let message =
            format!("{} questions; the limit is {} a call", items.len(), limits::QUESTIONS);
        findings.problem("questions", message);
        return None;
    }
    let mut items: Vec<Unlinked> = items.into_iter().filter_map(question::read).collect();
    if let Some(context) = request.context.take_if(|_| request.interview.is_some()) {
        if let Some(Unlinked { question, .. }) = items.first_mut() {
            let mut parts = [Some(context), question.context.take()];
            // A review's comments count their lines from the top of its context.
            if question.kind == Kind::Review {
                parts.reverse();
            }
            question.context = extras::join(parts.into_iter().flatten());
            findings.repair("context", "was shown with this call's first question");
        } else {
            findings.repair("context", "ignored; this call has no question to show it with");
        }
    }
    let questions = match request.interview {
        // Ids and premises are checked later, against the live interview's current questions.
        Some(_) => items.into_iter().map(|item| item.question).collect(),
        None => links::resolve(items, findings),
    };
    request.questions = questions.into_iter().map(Arc::new).collect();
    Some(request)
}

/// Fills in the request's own fields and returns its questions, unread.
fn items_of<'a>(mut fields: Fields<'a>, request: &mut Request) -> Option<Vec<Field<'a>>> {
    live::read(&mut fields, request);
    let is_whole_question = |it: &Value| it.is_object() && holds(it, names::QUESTION);
    let questions =
        fields.take(names::QUESTIONS).or_else(|| fields.take_if(&["question"], is_whole_question));
    let schema = if questions.is_none() { elicitation::take_schema(&mut fields) } else { None };
    let is_lone = questions.is_none()
        && schema.is_none()
        && (fields.has(names::LONE_QUESTION) || fields.has(names::OPTIONS));
    // A call that is one bare question comes from a tool whose time-out is in milliseconds.
    let per_second = if is_lone { 1000.0 } else { 1.0 };
    let adds = request.interview.is_some();
    let of_first_call = |field: Field<'a>| {
        if adds {
            field.repair("ignored; only an interview's first call sets it");
        }
        Some(field).filter(|_| !adds)
    };
    let timeout = fields.take(names::TIMEOUT).and_then(of_first_call);
    let timeout = timeout.and_then(|field| seconds(field, per_second));
    request.timeout =
        timeout.or_else(|| seconds(of_first_call(fields.take(names::TIMEOUT_MS)?)?, 1000.0));
    if is_lone {
        return Some(vec![fields.into_field()]);
    }
    let mut items = match schema {
        Some(schema) => elicitation::questions(schema, &mut fields),
        None => questions.map_or(Some(Vec::new()), Field::questions),
    };
    misplaced::place(items.as_deref_mut().unwrap_or_default(), &mut fields);
    request.title = fields.take(names::TITLE).and_then(of_first_call).and_then(Field::text);
    let context = content::append(context(&mut fields), content::OF_QUESTION, &mut fields);
    let findings = fields.findings();
    let extras = fields.into_extras(&[request.title.as_deref().unwrap_or_default()]);
    // The person would be asked to confirm without having seen them.
    for extra in
        extras.iter().filter(|_| request.converge && items.as_ref().is_some_and(Vec::is_empty))
    {
        let name = crate::text::excerpt(&extra.name);
        findings.problem(
            "",
            format!("{name} has no question to be shown with; send it as one of the type info"),
        );
    }
    request.context = extras::append(context, &extras);
    items
}

/// All the prose that goes with a call or a question, whatever it is called.
fn context(fields: &mut Fields<'_>) -> Option<String> {
    let given = std::iter::from_fn(|| fields.take_if(names::CONTEXT, is_scalar));
    let mut parts: Vec<String> = given.filter_map(Field::markdown).collect();
    parts.dedup();
    extras::join(parts)
}

fn seconds(field: Field<'_>, per_second: f64) -> Option<u32> {
    let seconds = field.shallow().number()?.as_f64()? / per_second;
    if seconds < 0.0 {
        field.problem("expected a time of 0 or more");
    }
    (seconds > 0.0).then(|| seconds.ceil() as u32)
}

/// What a value is, for "expected …, got …".
fn describe(value: &Value) -> String {
    match value {
        Value::String(text) => crate::text::excerpt(text),
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        other => other.to_string(),
    }
}
