//! What the agent is told when the person asks to be interviewed about an idea.

use serde_json::json;

use crate::schema::{a, list, object};
use crate::text::{one_line, quote};
use crate::tool::Tool;
use crate::{Interview, Report};

/// How the agent reaches the interview.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Door {
    /// `grill_ask`, with answers arriving as messages.
    Pi,
    /// `ask_human` and `wait_for_answers`.
    Mcp,
}

const METHOD: &str = "\
- Look facts up. What the code, the docs or `querent log WORDS` can tell you is not a question.
- Ask only real decisions, and only those whose premises are settled: one to three at a time, the \
most far-reaching first. Give each an id and a section, and name its premises in dependsOn.
- Offer two to four distinct options. Recommend one and give the reason. Say in context what the \
answer decides. I can always write my own answer, so add no \"Other\".
- Never assume an answer. A skip leaves the matter open, and the plan must say so. A note from me \
outranks your line of questioning. When an answer changes, reconsider what rested on it.
- When a question has lost its point, send withdraw: [{id, reason}]. An answered question cannot be \
reworded: ask under a new id.
- When nothing is open and no decision is left, send converge: true. Once I have confirmed, send \
the plan's Markdown as plan. Querent saves it and appends the transcript. Change no files until then.";

pub const GRILL_TOOL: &str = "grill_ask";

/// The tool that pi has for as long as a design interview runs.
pub fn grill_tool() -> Tool {
    let [string, boolean] = ["string", "boolean"].map(a);
    let option = json!({
        "value": string, "label": string, "description": string, "preview": string,
        "recommended": boolean, "recommendationReason": string, "requiresText": boolean,
    });
    let question = json!({
        "id": string, "section": string, "question": string, "context": string,
        "options": list(object(&["label"], option)), "recommended": string,
        "dependsOn": list(a("string")),
    });
    let properties = json!({
        "questions": list(object(&["id", "question"], question)),
        "withdraw": list(object(&["id", "reason"], json!({"id": string, "reason": string}))),
        "converge": boolean, "plan": string,
    });
    Tool {
        name: GRILL_TOOL,
        description: "Add questions to the running design interview, or withdraw them. Returns at \
            once; answers come as messages. converge asks the user to confirm that nothing is left. \
            plan, in Markdown, ends a confirmed interview.",
        prompt_snippet: "Ask the design interview's questions without waiting",
        parameters: json!({"type": "object", "properties": properties}),
    }
}

pub fn interviewing_prompt(id: &str, interview: &Interview, door: Door) -> String {
    let tools = match door {
        Door::Pi => {
            "Ask with grill_ask. It returns at once, and my answers reach you as messages, \
            so go on investigating, or end your turn when you can only wait."
                .to_owned()
        }
        Door::Mcp => format!(
            "Ask with ask_human, always passing \"interview\": \"{id}\"; it also takes the fields \
            named below, with \"questions\": [] when you have none. It returns at once, so go on \
            investigating. wait_for_answers with \"id\": \"{id}\" gives my answers as I make them; \
            call it again for as long as any is open."
        ),
    };
    let idea = interview.idea().unwrap_or_default();
    let mut parts = vec![
        format!("Interview me about this idea until we can write its plan:\n\n{idea}"),
        format!("{tools}\n\n{METHOD}"),
    ];
    let report = Report::new(id, interview);
    let answers = report.answers.iter().map(|answer| {
        format!(
            "- {}: {}",
            one_line(&format!("{} ({})", answer.id, answer.question)),
            answer.summary()
        )
    });
    let notes = report.notes.iter().map(|note| format!("- Note: {}", quote(note)));
    let so_far: Vec<String> = answers.chain(notes).collect();
    if !so_far.is_empty() {
        parts.push(format!("We are resuming. Ask none of these again:\n{}", so_far.join("\n")));
    }
    parts.extend(report.go_ahead);
    parts.join("\n\n")
}
