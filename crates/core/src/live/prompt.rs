//! What the agent is told when the person asks to be interviewed about an idea.

use crate::text::{one_line, quote};
use crate::{Interview, Report};

const METHOD: &str = "\
- Look facts up. What the code, the docs or `querent log WORDS` can tell you is not a question.
- Ask only real decisions, and only those whose premises are settled: one to three at a time, the \
most far-reaching first. Give each a short id such as Q1, a header of one or two words and a section, \
and name its premises in dependsOn.
- Offer two to four distinct options, or set type to multi, confirm, number or text where that fits \
better. Recommend an option and give the reason. Say in context what the answer decides. I can always write my own answer, so add no \"Other\".
- Never assume an answer. A skip leaves the matter open, and the plan must say so. A note from me \
outranks your line of questioning. When an answer changes, reconsider what rested on it.
- When a question has lost its point, send withdraw: [{id, reason}]. An answered question cannot be \
reworded: ask under a new id.
- When nothing is open and no decision is left, send converge: true. Once I have confirmed, send \
the plan's Markdown as plan. Querent saves it and appends the transcript. Change no files until then.";

/// `tools` is the host's paragraph on how to ask and how the answers come.
pub fn interviewing_prompt(id: &str, interview: &Interview, tools: &str) -> String {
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
            answer.in_full()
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
