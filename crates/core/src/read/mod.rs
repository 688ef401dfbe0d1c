//! The one reader of calls. It accepts every shape with one plain meaning and refuses the rest,
//! naming all problems at once.
//!
//! A dialect is rows in [`names`], not a parser of its own.

mod content;
mod fields;
mod findings;
mod json;
pub(crate) mod links;
mod live;
mod names;
mod options;
mod question;
mod review;
mod string_repairs;
mod wrappers;

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use self::fields::{Field, Fields, holds};
pub use self::findings::{CallError, Problem};
pub(crate) use self::findings::{Findings, suggestion};
pub(crate) use self::question::Unlinked;
use crate::{Request, Response, limits};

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
    let findings = Findings::default();
    let request = json::document(input, &findings).and_then(|value| {
        let value = match value {
            Value::Array(mut calls) if calls.len() == 1 && holds(&calls[0], names::QUESTIONS) => {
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
    json::document(text.as_bytes(), &Findings::default())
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
    let items: Vec<Unlinked> = items.into_iter().filter_map(question::read).collect();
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
    let questions = fields.take(names::QUESTIONS);
    let is_lone =
        questions.is_none() && (fields.has(names::LONE_QUESTION) || fields.has(names::OPTIONS));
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
    for name in names::ANSWERS {
        if let Some(field) = fields.take(&[name]) {
            field.repair("ignored; only the person answers");
        }
    }
    if is_lone {
        return Some(vec![fields.into_field()]);
    }
    if let Some(field) = fields.take(names::OPTIONS) {
        field.problem("options belong inside the question that offers them");
    }
    request.title = fields.take(names::TITLE).and_then(of_first_call).and_then(Field::text);
    request.context = fields.take(names::CONTEXT).and_then(of_first_call).and_then(Field::markdown);
    fields.finish();
    questions.map_or(Some(Vec::new()), Field::questions)
}

fn seconds(field: Field<'_>, per_second: f64) -> Option<u32> {
    let seconds = field.clone().number()?.as_f64()? / per_second;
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
