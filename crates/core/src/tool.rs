//! The tool as hosts advertise it. The small form is paid for on every request to the model.

use serde::Serialize;
use serde_json::{Value, json};

use crate::schema::{list, object, one_of, question_type, typed};

pub const NAME: &str = "ask_human";

pub const EXAMPLE: &str = r#"{"questions":[{"question":"Which database?","options":[{"label":"SQLite","recommended":true},{"label":"Postgres"}]}]}"#;

/// What the small schema leaves out. An empty call is answered with this.
pub const FIELD_GUIDE: &str = "\
On the call: title, context (Markdown), wait (false returns at once and the answers follow).
On a question: id, header, context (Markdown), type (single, multi, confirm, number, text, image, \
info, review, secret), dangerous, min, max, default, placeholder, multiline, allowOther, allowChat, conviction \
(strong, slight), weight (critical, minor), section, when ({\"id\":\"db\",\"is\":[\"sqlite\"]}).
type secret: for a key or password. Give name (such as STRIPE_KEY) and into (an untracked dotenv \
file; else it gets a file of its own). You are told the file, never the value.
On an option: value, description, preview (Markdown), recommended, reason, requiresText.
type review: the person approves a document or requests changes, with comments on its lines. \
Give file (a path in the project: Markdown, a diff or code), or the text in context.
In Markdown, fences named diff, mermaid, chart (Chart.js JSON), svg and html are drawn.
wait: false starts a live interview. Later calls name it in interview and take questions (with \
dependsOn: [id]), withdraw ([{id, reason}]), converge (true asks to confirm) and plan (Markdown; ends it).
Past decisions, also those lost from your context: run `querent log WORDS`.";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Schema {
    #[default]
    Small,
    Full,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub prompt_snippet: &'static str,
    pub parameters: Value,
}

pub fn definition(schema: Schema) -> Tool {
    Tool {
        name: NAME,
        description: "Ask the user for decisions or facts you cannot look up. Batch related \
            questions. They can always write their own answer, so add no \"Other\". context and \
            preview are Markdown. review: line comments on a plan or diff in file. Call with {} for more fields.",
        prompt_snippet: "Ask the user instead of guessing",
        parameters: parameters(schema),
    }
}

fn parameters(schema: Schema) -> Value {
    let [string, boolean, number] = ["string", "boolean", "number"].map(typed);
    let sized = |required: &[&str], mut properties: Value, more: Value| {
        if let (Schema::Full, Some(all), Value::Object(more)) =
            (schema, properties.as_object_mut(), more)
        {
            all.extend(more);
        }
        object(required, properties)
    };

    let option = sized(
        &["label"],
        json!({"label": string, "description": string, "preview": string, "recommended": boolean}),
        json!({"value": string, "reason": string, "requiresText": boolean}),
    );
    let when = object(&["id", "is"], json!({"id": string, "is": list(typed("string"))}));
    let withdrawal = object(&["id", "reason"], json!({"id": string, "reason": string}));
    let question = sized(
        &["question"],
        json!({
            "question": string, "header": string, "context": string,
            "type": question_type(),
            "file": string, "dangerous": boolean, "options": list(option),
        }),
        json!({
            "id": string, "min": number, "max": number, "default": string, "placeholder": string,
            "multiline": boolean, "allowOther": boolean, "allowChat": boolean,
            "conviction": one_of(&["strong", "slight"]), "weight": one_of(&["critical", "minor"]),
            "section": string, "dependsOn": list(typed("string")), "when": when,
            "name": string, "into": string,
        }),
    );
    // Nothing is required, since a host that enforces the schema would refuse the empty call.
    sized(
        &[],
        json!({"title": string, "wait": boolean, "questions": list(question)}),
        json!({
            "context": string, "timeout": number, "interview": string, "converge": boolean,
            "withdraw": list(withdrawal), "plan": string,
        }),
    )
}
