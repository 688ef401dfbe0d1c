//! The two tools as the model meets them: their definitions, and the words of their results.

use querent_core::live::{News, outlook};
use querent_core::tool::{self, Schema};
use querent_tui::InterviewHandle;
use serde_json::{Value, json};

use crate::hosts::{Image, images};
use crate::live::{Bookmark, Feed, Receipt, Told};
use crate::session::Session;

const WAIT: &str = "wait_for_answers";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Ask,
    Wait,
}

/// What a call returns. The text is complete without the images.
#[derive(Clone)]
pub struct Outcome {
    pub text: String,
    pub images: Vec<Image>,
    pub is_error: bool,
}

impl Tool {
    pub fn named(name: &str) -> Option<Self> {
        let names = [(tool::definition(Schema::Small).name, Tool::Ask), (WAIT, Tool::Wait)];
        names.into_iter().find(|(own, _)| *own == name).map(|(_, tool)| tool)
    }
}

pub fn definitions(schema: Schema) -> Value {
    let define = |name: &str, description: &str, parameters: Value| {
        json!({
            "name": name, "description": description, "inputSchema": parameters,
            // Or a host may ask the person's leave to ask the person.
            "annotations": {"readOnlyHint": true, "openWorldHint": false},
            // Claude Code otherwise hides a tool until the model searches for it.
            "_meta": {"anthropic/alwaysLoad": true},
        })
    };
    let ask = tool::definition(schema);
    let id =
        json!({"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]});
    json!([
        define(ask.name, ask.description, ask.parameters),
        define(WAIT, "Keep waiting for the answers to a pending ask_human call.", id),
    ])
}

/// The interview that the arguments of `wait_for_answers` name, however they spell it.
pub fn id_in(arguments: &str) -> Option<String> {
    fn find(value: &Value) -> Option<String> {
        match value {
            // The last word, since a model may copy "(id k3x9qd)" whole, or send JSON as a string.
            Value::String(text) => {
                let words = text.split(|c: char| !c.is_alphanumeric());
                words.rev().find(|word| !word.is_empty()).map(str::to_lowercase)
            }
            Value::Number(number) => Some(number.to_string()),
            Value::Array(items) if items.len() == 1 => find(&items[0]),
            Value::Object(members) => {
                const NAMES: [&str; 6] =
                    ["id", "ids", "interview", "interviewid", "arguments", "input"];
                let is_id = |name: &str| NAMES.contains(&&*name.to_lowercase().replace('_', ""));
                members.iter().filter(|(name, _)| is_id(name)).find_map(|(_, value)| find(value))
            }
            _ => None,
        }
    }
    find(&serde_json::from_str(arguments).ok()?)
}

impl Outcome {
    /// Of an interview that is submitted whole.
    pub fn result(session: &Session, is_alone: bool) -> Self {
        let (report, call) = (session.report(), wait_call(session));
        let images = images(&report.answers);
        let text = match is_alone {
            true => report
                .unavailable()
                .to_text(&format!("Tell them so, then {call}. Do not ask again.")),
            false => report.to_text(&format!(
                "People take their time: {call} now, and again for as long as it is pending. \
                 Do not ask again."
            )),
        };
        Self { text, images, is_error: false }
    }

    pub fn receipt(
        receipt: &Receipt,
        feed: &mut Feed,
        session: &Session,
        is_alone: bool,
    ) -> (Self, Option<Bookmark>) {
        let Told { text, images, bookmark } =
            receipt.tell(session, Some(feed), &live_follow_up(session, is_alone));
        (Self { text, images, is_error: false }, bookmark)
    }

    pub fn news(news: &[News], session: &Session, is_alone: bool) -> Self {
        let (id, interview) = (session.id(), session.interview());
        let text = match news {
            [] if !session.is_open() => return Self::result(session, false),
            [] => format!("Pending (id {id}). Nothing is new.\n\n{}", outlook(interview)),
            news => News::all_to_text(news, id, interview),
        };
        let follow_up = interview.wants_person().then(|| live_follow_up(session, is_alone));
        let text = [Some(text), follow_up].into_iter().flatten().collect::<Vec<_>>().join("\n\n");
        let images = news.iter().flat_map(|news| images(news.answers())).collect();
        Self { text, images, is_error: false }
    }

    pub fn failure(error: &anyhow::Error) -> Self {
        Self { text: format!("{error:#}"), images: Vec::new(), is_error: true }
    }
}

fn wait_call(session: &Session) -> String {
    format!("call {WAIT} with {}", json!({"id": session.id()}))
}

fn live_follow_up(session: &Session, is_alone: bool) -> String {
    let (id, call) = (session.id(), wait_call(session));
    let nobody =
        format!("Nobody is there to answer: tell the person to run `querent inbox {id}`. ");
    format!("{}For the answers, {call}. Do not ask again.", if is_alone { &nobody } else { "" })
}

#[cfg(test)]
mod tests {
    use super::id_in;

    #[test]
    fn an_id_is_read_however_it_is_spelled() {
        for arguments in [
            r#"{"id": "k3x9qd", "timeout": 60}"#,
            r#"{"interview_id": " K3X9QD "}"#,
            r#"{"id": null, "interview": "(id k3x9qd)"}"#,
            r#"{"arguments": {"ids": ["k3x9qd"]}}"#,
            r#""{\"id\": \"k3x9qd\"}""#,
        ] {
            assert_eq!(id_in(arguments).as_deref(), Some("k3x9qd"), "{arguments}");
        }
        assert_eq!(id_in(r#"{"id": 234567}"#).as_deref(), Some("234567"));
        for arguments in ["", "{}", r#"{"id": ""}"#, r#"{"timeout": 60}"#, r#"["a", "b"]"#] {
            assert_eq!(id_in(arguments), None, "{arguments}");
        }
    }
}
