//! The plan's file: the agent's body, then the transcript as Querent recorded it.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::transcript::transcript;
use crate::{Interview, LoggedEvent, text};

const HEADING: &str = "Interview transcript";
const LONGEST_TOPIC: usize = 48;

/// `PROJECT-YYYYMMDD-TOPIC`, from a date such as `2026-01-20`.
pub fn plan_name(project: &str, date: &str, interview: &Interview) -> String {
    let part = |words: &str, otherwise: &str| {
        Some(text::slug(words, LONGEST_TOPIC))
            .filter(|it| !it.is_empty())
            .unwrap_or(otherwise.into())
    };
    format!(
        "{}-{}-{}",
        part(project, "project"),
        date.replace('-', ""),
        part(&interview.name(), "plan")
    )
}

/// `log` is every event of the interview.
pub fn plan_document(body: &str, interview: &Interview, log: &[LoggedEvent]) -> String {
    let body = with_fence_closed(without_own_transcript(body.trim_end()));
    format!("{body}\n\n## {HEADING}\n\n{}\n", transcript(interview, log))
}

/// Renames a heading of the agent's that would pass for Querent's transcript.
fn without_own_transcript(body: &str) -> String {
    let (mut renamed, mut copied) = (String::new(), 0);
    for (event, range) in Parser::new(body).into_offset_iter() {
        let Event::Start(Tag::Heading { .. }) = event else { continue };
        let heading = body[range.clone()].trim_end();
        if heading.trim_matches(|c: char| !c.is_alphanumeric()).eq_ignore_ascii_case(HEADING) {
            renamed += &body[copied..range.start];
            renamed += "## The agent's summary of the interview";
            copied = range.start + heading.len();
        }
    }
    renamed + &body[copied..]
}

/// Closes a code fence that would otherwise swallow what follows the body.
fn with_fence_closed(body: String) -> String {
    let followed = format!("{body}\n\n## {HEADING}");
    for (event, range) in Parser::new(&followed).into_offset_iter() {
        if matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
            && range.end == followed.len()
        {
            let opening = followed[range].trim_start();
            let mark = if opening.starts_with('~') { '~' } else { '`' };
            let fence: String = opening.chars().take_while(|c| *c == mark).collect();
            return format!("{body}\n{fence}");
        }
    }
    body
}
