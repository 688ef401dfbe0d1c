//! The one reader of calls. It accepts every shape with one plain meaning and refuses the rest,
//! naming all problems at once.
//!
//! A dialect is rows in [`names`], not a parser of its own.

mod content;
mod fields;
mod findings;
mod json;
mod links;
mod names;
mod options;
mod question;
mod slips;

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use self::fields::{Field, Fields};
use self::findings::Findings;
pub use self::findings::{Problem, Refusal};
use crate::{Format, Request, Response, limits};

/// A call as understood, and what was mended or ignored on the way.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Call {
    pub request: Request,
    pub repairs: Vec<String>,
    /// The shape that the caller wants its result in.
    #[serde(skip)]
    pub format: Format,
    /// What a saved interview had entered, by question. It comes back as unsent drafts.
    #[serde(skip)]
    pub saved: Vec<Response>,
    #[serde(skip)]
    pub saved_note: String,
}

pub fn read(input: &[u8]) -> Result<Call, Refusal> {
    let findings = Findings::default();
    let request = json::document(input, &findings)
        .and_then(|value| request(Field::root(value, &findings).inside(names::CALL_WRAPPERS)?));
    findings.conclude(request)
}

fn request(root: Field<'_>) -> Option<Request> {
    let findings = root.findings;
    let mut request =
        Request { title: None, context: None, wait: true, timeout: None, questions: Vec::new() };
    let items = if root.value.is_array() {
        Field { path: "questions".into(), ..root }.list()?
    } else {
        items_of(root.object("an object with \"questions\"")?, &mut request)?
    };
    if items.is_empty() {
        findings.nothing_to_ask();
        return None;
    }
    if items.len() > limits::QUESTIONS {
        let message =
            format!("{} questions; the limit is {} a call", items.len(), limits::QUESTIONS);
        findings.problem("questions", message);
        return None;
    }
    let questions = items.into_iter().filter_map(question::read).collect();
    request.questions = links::resolve(questions, findings).into_iter().map(Arc::new).collect();
    Some(request)
}

/// Fills in the request's own fields and returns its questions, unread.
fn items_of<'a>(mut fields: Fields<'a>, request: &mut Request) -> Option<Vec<Field<'a>>> {
    request.wait = fields.take(names::WAIT).and_then(Field::flag).unwrap_or(true);
    let questions = fields.take(names::QUESTIONS);
    let is_lone = questions.is_none() && fields.has(names::LONE_QUESTION);
    // The tool whose calls are one bare question counts its time-out in milliseconds.
    let per_second = if is_lone { 1000.0 } else { 1.0 };
    let timeout = fields.take(names::TIMEOUT).and_then(|field| seconds(field, per_second));
    request.timeout = timeout.or_else(|| seconds(fields.take(names::TIMEOUT_MS)?, 1000.0));
    if let Some(field) = fields.take(names::CONVERGE).filter(|it| it.clone().flag() == Some(true)) {
        field.repair("ignored");
    }
    for name in names::ANSWERS {
        if let Some(field) = fields.take(&[name]) {
            field.repair("ignored; only the person answers");
        }
    }
    if is_lone {
        return Some(vec![fields.into_field()]);
    }
    request.title = fields.take(names::TITLE).and_then(Field::text);
    request.context = fields.take(names::CONTEXT).and_then(Field::markdown);
    fields.finish();
    questions.map_or(Some(Vec::new()), Field::list)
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
