//! The tools as the model meets them: their definitions, and the words of their results.

use std::borrow::Cow;
use std::collections::BTreeMap;

use querent_asking::{Body, Delivery, Error, ReturnReason};
use querent_core::live::{Update, open_questions_text};
use querent_core::tool::{self, Schema};
use querent_core::{Interview, Report, Status, text};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::images::{Image, corrected_images, images};
use crate::table::Trait;
use crate::wording;

const WAIT: &str = "wait_for_answers";
pub const SAVE_PLAN: &str = "save_plan";
/// It repeats the rule of [`INSTRUCTIONS`], which Copilot and Gemini CLI do not pass on.
const WAIT_DESCRIPTION: &str = "Keep waiting for the answers to a pending ask_human call. Call it \
    again for as long as that is pending, and do not ask again.";
pub const PLAN_GOES_APART: &str = "Send a plan to save_plan, and not to ask_human.";
const ON_ITS_OWN: &str = "A question may be read on its own, away from this conversation.";
const LIVE_FIELDS: [&str; 4] = ["interview", "converge", "withdraw", "plan"];
/// Gemini CLI adds the first, and Querent's plugin for opencode the second.
const HOSTS_FIELDS: [&str; 2] = ["wait_for_previous", ORIGIN_FIELD];
pub const ORIGIN_FIELD: &str = "querentOrigin";
const LONGEST_PROGRESS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Ask,
    Wait,
    SavePlan,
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
        let names = [
            (tool::definition(Schema::Small).name, Tool::Ask),
            (WAIT, Tool::Wait),
            (SAVE_PLAN, Tool::SavePlan),
        ];
        names.into_iter().find(|(own, _)| *own == name).map(|(_, tool)| tool)
    }
}

/// Hosts give the model this as their own advice, while some mark a tool's result as untrusted.
pub const INSTRUCTIONS: &str = "Ask the user with ask_human, and never assume an answer. If a \
    result is Pending or Unavailable, call wait_for_answers with its id, and again for as long as \
    it is pending. Do not ask the same thing again.";

pub fn definitions(schema: Schema, has: impl Fn(Trait) -> bool) -> Value {
    let define = |name: &str, description: &str, parameters: Value, is_read_only: bool| {
        json!({
            "name": name, "description": description, "inputSchema": parameters,
            "annotations": {
                "readOnlyHint": is_read_only, "destructiveHint": false, "openWorldHint": false,
            },
            // Claude Code otherwise hides a tool until the model searches for it.
            "_meta": {"anthropic/alwaysLoad": true},
        })
    };
    let mut ask = tool::definition(schema);
    let full = tool::definition(Schema::Full).parameters;
    for name in LIVE_FIELDS.iter().filter(|_| has(Trait::ClosesSchema)) {
        ask.parameters["properties"][name] = full["properties"][name].clone();
    }
    let (mut description, saves_apart) =
        (format!("{} {ON_ITS_OWN}", ask.description), has(Trait::PromptsForWrites));
    if let Some(fields) = ask.parameters["properties"].as_object_mut().filter(|_| saves_apart) {
        fields.shift_remove("plan");
        description = format!("{description} {PLAN_GOES_APART}");
    }
    let id =
        json!({"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]});
    let mut tools = vec![
        define(ask.name, &description, ask.parameters, saves_apart),
        define(WAIT, WAIT_DESCRIPTION, id, true),
    ];
    if saves_apart {
        let fields = json!({"interview": {"type": "string"}, "plan": {"type": "string"}});
        let call =
            json!({"type": "object", "properties": fields, "required": ["interview", "plan"]});
        tools.push(define(SAVE_PLAN, "Save a live interview's plan, which ends it.", call, false));
    }
    tools.into()
}

/// What a host shows the person while a call waits. The way to answer comes first, since hosts cut
/// the line short.
pub fn progress(id: &str, interview: &Interview) -> String {
    let position = interview.next_open(None).unwrap_or(0);
    let question = interview.entries.get(position).map_or("", |entry| &entry.question.text);
    let question: String = text::one_line(question).chars().take(LONGEST_PROGRESS).collect();
    format!("Answer with `querent inbox {id}`: {question}")
}

/// The idea of a call that is only `{"grill": IDEA}`, which gets the prompt of that name.
pub fn idea_in(arguments: &str) -> Option<String> {
    let call: BTreeMap<String, &RawValue> = serde_json::from_str(arguments).ok()?;
    serde_json::from_str(call.get("grill").filter(|_| call.len() == 1)?.get()).ok()
}

/// A call without what its host has added, which the model should not be told was ignored.
pub fn without_hosts_fields(arguments: &str) -> Cow<'_, str> {
    let mut call: BTreeMap<&str, &RawValue> = serde_json::from_str(arguments).unwrap_or_default();
    let count = call.len();
    call.retain(|name, _| !HOSTS_FIELDS.contains(name));
    match serde_json::to_string(&call) {
        Ok(rest) if call.len() < count => rest.into(),
        _ => arguments.into(),
    }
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
            Body::LiveCall { outcome, missed } => (
                wording::live_call(record, outcome, missed, &live_follow_up(delivery)),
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

    pub fn text(text: String) -> Self {
        Self { text, images: Vec::new(), is_error: false }
    }

    pub fn failure(error: &anyhow::Error) -> Self {
        Self { is_error: true, ..Self::text(format!("{error:#}")) }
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
