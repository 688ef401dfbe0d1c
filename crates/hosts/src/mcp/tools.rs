//! The two tools as the model meets them: their definitions, and the words of their results.

use querent_asking::{Body, Delivery, Error, ReturnReason};
use querent_core::live::{Update, open_questions_text};
use querent_core::tool::{self, Schema};
use querent_core::{Report, Status};
use serde_json::{Value, json};

use crate::images::{Image, corrected_images, images};
use crate::wording;

const WAIT: &str = "wait_for_answers";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Ask,
    Wait,
}

/// What a call returns. The text is complete without the images.
#[derive(Clone)]
pub struct ToolResult {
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

/// The paragraph of a design interview's prompt that says how to ask.
pub fn for_design_interview(id: &str) -> String {
    format!(
        "Ask with ask_human, always passing \"interview\": \"{id}\"; it also takes the fields \
        named below, with \"questions\": [] when you have none. It returns at once, so go on \
        investigating. {WAIT} with \"id\": \"{id}\" gives my answers as I make them; \
        call it again for as long as any is open."
    )
}

impl ToolResult {
    pub fn of(delivery: &Delivery) -> Self {
        let (record, interview) = (&delivery.record, &delivery.record.interview);
        let (mut text, mut images) = match &delivery.body {
            _ if delivery.reason == ReturnReason::StoreLost => {
                return Self::failure(&Error::StoreLost.into());
            }
            Body::Amended { amended, missed } => (
                wording::amended(record, amended, missed, &live_follow_up(delivery)),
                images(missed.iter().flat_map(Update::answers)),
            ),
            Body::Updates(updates) if interview.is_open() || !updates.is_empty() => {
                (updates_text(delivery, updates), images(updates.iter().flat_map(Update::answers)))
            }
            Body::Report | Body::Updates(_) => {
                let report = Report { corrections: Vec::new(), ..delivery.report() };
                let call = wait_call(&record.id);
                let follow_up = match report.status {
                    Status::Unavailable => format!("Tell them so, then {call}. Do not ask again."),
                    _ => format!(
                        "People take their time: {call} now, and again for as long as it is \
                         pending. Do not ask again."
                    ),
                };
                (report.to_text(&follow_up), images(&report.answers))
            }
        };
        for correction in &delivery.corrections {
            text = format!("{}\n\n{text}", correction.to_text());
            images.extend(corrected_images(correction));
        }
        Self { text, images, is_error: false }
    }

    pub fn failure(error: &anyhow::Error) -> Self {
        Self { text: format!("{error:#}"), images: Vec::new(), is_error: true }
    }
}

fn updates_text(delivery: &Delivery, updates: &[Update]) -> String {
    let (id, interview) = (&delivery.record.id, &delivery.record.interview);
    let text = match updates {
        [] => {
            let earlier = interview.answered_at().map(|_| {
                format!(" Each answer comes once; `querent show {id}` prints the earlier ones.")
            });
            let (earlier, open) = (earlier.unwrap_or_default(), open_questions_text(interview));
            format!("Pending (id {id}). Nothing is new.{earlier}\n\n{open}")
        }
        updates => wording::updates(&delivery.record, updates, delivery.at),
    };
    if interview.wants_person() { format!("{text}\n\n{}", live_follow_up(delivery)) } else { text }
}

fn wait_call(id: &str) -> String {
    format!("call {WAIT} with {}", json!({"id": id}))
}

fn live_follow_up(delivery: &Delivery) -> String {
    let id = &delivery.record.id;
    let nobody = match delivery.reason {
        ReturnReason::NobodyThere => {
            format!("Nobody is there to answer: tell the person to run `querent inbox {id}`. ")
        }
        _ => String::new(),
    };
    format!("{nobody}For the answers, {}. Do not ask again.", wait_call(id))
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
