//! What pi-grill's model and listeners expect: its tool, its wording and its details.

use std::path::Path;

use querent_answering::Record;
use querent_core::Report;
use querent_core::live::Update;
use querent_core::schema::{list, object, question_type, typed};
use querent_core::tool::Tool;
use serde_json::{Value, json};

use crate::grill_state;

pub const TOOL: &str = "grill_ask";

/// The tool that pi has for as long as a design interview runs.
pub fn tool() -> Tool {
    let [string, boolean, number] = ["string", "boolean", "number"].map(typed);
    let option = json!({
        "value": string, "label": string, "description": string, "preview": string,
        "recommended": boolean, "recommendationReason": string, "requiresText": boolean,
    });
    let question = json!({
        "id": string, "section": string, "question": string, "context": string,
        "options": list(object(&["label"], option)), "recommended": string,
        "dependsOn": list(typed("string")), "header": string, "dangerous": boolean,
        "type": question_type(),
        "min": number, "max": number,
    });
    let properties = json!({
        "questions": list(object(&["id", "question"], question)),
        "withdraw": list(object(&["id", "reason"], json!({"id": string, "reason": string}))),
        "converge": boolean, "plan": string,
    });
    Tool {
        name: TOOL,
        description: "Add questions to the running design interview, or withdraw them. Returns at \
            once; answers come as messages. converge asks the user to confirm that nothing is left. \
            plan, in Markdown, ends a confirmed interview.",
        prompt_snippet: "Ask the design interview's questions without waiting",
        parameters: json!({"type": "object", "properties": properties}),
    }
}

/// The details of a call of `grill_ask`. `mirror` is where the state's JSON file is.
pub fn result_details(record: &Record, mirror: Option<&Path>, report: &Report) -> Value {
    let mut details = details(record, mirror);
    details["publishedQuestionIds"] = json!(report.asked);
    details["repairs"] = json!(report.repairs);
    if !report.corrections.is_empty() {
        details["corrections"] = json!(report.corrections);
    }
    details
}

/// The custom type of the message that carries this update, and its details.
pub fn message_details(
    record: &Record,
    mirror: Option<&Path>,
    update: &Update,
) -> (&'static str, Value) {
    let mut details = details(record, mirror);
    if let Update::Note(note) = update {
        (details["note"], details["notes"]) = (json!(note.text), details["state"]["notes"].clone());
        return ("grill-note", details);
    }
    details["answers"] = update.answers().into_iter().map(grill_state::answer_details).collect();
    ("grill-answers", details)
}

fn details(record: &Record, mirror: Option<&Path>) -> Value {
    let path = mirror.filter(|_| record.interview.is_live()).map(Path::to_string_lossy);
    json!({"id": record.id, "statePath": path, "state": grill_state::write(record)})
}
