//! What each tool advertises. The one reader takes the calls of them all.

use serde_json::{Value, json};

use crate::ResultFormat;
use querent_core::schema::{described, list, object, one_of, typed};
use querent_core::tool::{self, Schema, Tool};

impl ResultFormat {
    /// The tool whose results have this format, if it is one that the person can turn on.
    pub fn tool(self, schema: Schema) -> Option<Tool> {
        Some(match self {
            Self::Native => tool::definition(schema),
            Self::Interview => interview(),
            Self::AskUserQuestion => ask_user_question(),
            Self::AskUser => ask_user(),
            Self::Questionnaire => questionnaire(),
            Self::Grill => return None,
        })
    }

    pub fn tool_name(self) -> Option<&'static str> {
        self.tool(Schema::Small).map(|tool| tool.name)
    }

    pub fn of_tool(name: &str) -> Option<Self> {
        if name == crate::grill::TOOL {
            return Some(Self::Grill);
        }
        Self::NAMES.iter().map(|(_, format)| *format).find(|it| it.tool_name() == Some(name))
    }

    pub fn tool_names() -> Vec<&'static str> {
        Self::NAMES.iter().filter_map(|(_, format)| format.tool_name()).collect()
    }
}

fn interview() -> Tool {
    let theme = json!({
        "mode": one_of(&["auto", "light", "dark"]), "name": one_of(&["default", "tufte"]),
        "lightPath": typed("string"), "darkPath": typed("string"), "toggleHotkey": typed("string"),
    });
    Tool {
        name: "interview",
        description: "Show the user a form and wait for their responses. Suits many questions, or \
            ones that need code, diagrams or images. The document is {title?, description?, \
            questions: [{id, type, question, context?, options?, recommended?, conviction?, \
            weight?, content?, media?}]}. type: single, multi, text, image or info. An option is \
            a string or {label, content?}; recommended names options. conviction: strong or \
            slight. weight: critical or minor. content: {source, lang?, file?, lines?, \
            highlights?, title?}. media: {type: image, src}, {type: table, table: {headers, \
            rows}}, {type: chart, chart}, {type: mermaid, mermaid} or {type: html, html}.",
        prompt_snippet: "Gather the user's decisions in a form",
        parameters: object(
            &["questions"],
            json!({
                "questions": described("string", "The document as JSON, or the path of a JSON file or of a saved interview's index.html"),
                "timeout": described("number", "Seconds without activity before it gives up; usually 600"),
                "verbose": described("boolean", "Show the user how the call was handled"),
                "theme": object(&[], theme),
            }),
        ),
    }
}

fn ask_user_question() -> Tool {
    let kinds = one_of(&["markdown", "code", "text", "mermaid", "svg", "html"]);
    let preview = object(&["type", "content"], json!({"type": kinds, "content": typed("string")}));
    let option =
        json!({"label": typed("string"), "description": typed("string"), "preview": preview});
    let question = json!({
        "id": typed("string"), "header": described("string", "A word or two for its tab"),
        "question": typed("string"), "description": typed("string"),
        "type": one_of(&["select_one", "select_many", "confirm_enum", "number", "free_text"]),
        "options": list(object(&["label"], option)),
        "default": typed("string"), "min": typed("number"), "max": typed("number"),
        "placeholder": typed("string"), "multiline": typed("boolean"),
        "is_dangerous": described("boolean", "The user must type a confirmation"),
    });
    Tool {
        name: "AskUserQuestion",
        description: "Ask the user a few questions and wait for the answers. select_one and \
            select_many need options; confirm_enum without options answers affirm or decline. \
            The user can always write their own answer, so add no \"Other\".",
        prompt_snippet: "Ask the user to choose, confirm or fill in",
        parameters: questions(&["header", "question", "type"], question),
    }
}

fn ask_user() -> Tool {
    let choice =
        json!({"value": typed("string"), "label": typed("string"), "description": typed("string")});
    let question = json!({
        "id": typed("string"), "label": described("string", "A word or two for its tab"),
        "prompt": typed("string"), "choices": list(object(&["value", "label"], choice)),
    });
    Tool {
        name: "ask_user",
        description: "Ask the user questions that each have a few choices. The user can always \
            write their own answer instead. A canceled result holds no answer; do not assume one.",
        prompt_snippet: "Ask the user to pick among choices",
        parameters: questions(&["id", "prompt", "choices"], question),
    }
}

fn questionnaire() -> Tool {
    let option =
        json!({"label": typed("string"), "value": typed("string"), "description": typed("string")});
    let question = json!({
        "id": typed("string"), "header": described("string", "A word or two for its tab"),
        "prompt": typed("string"), "options": list(object(&["label"], option)),
        "multiSelect": typed("boolean"),
        "recommendation": described("string", "The value of the option you recommend"),
        "allowOther": described("boolean", "false forbids an answer in the user's own words"),
        "allowChat": described("boolean", "false forbids asking to discuss it"),
    });
    Tool {
        name: "questionnaire",
        description: "Ask the user for the decisions you need before going on. Each question has \
            options; the user may also write an answer, add a note or ask to discuss it.",
        prompt_snippet: "Ask the user for decisions before going on",
        parameters: questions(&["id", "header", "prompt", "options"], question),
    }
}

fn questions(required: &[&str], question: Value) -> Value {
    object(&["questions"], json!({"questions": list(object(required, question))}))
}
