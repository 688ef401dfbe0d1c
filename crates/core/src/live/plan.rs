//! The plan's file: the agent's body, then the transcript as Querent recorded it.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::transcript::transcript;
use crate::{Interview, LoggedEvent, text};

const HEADING: &str = "Interview transcript";
const LONGEST_TOPIC: usize = 48;
/// What ends each kind of HTML block that Markdown does not end at a blank line.
const HTML_BLOCK_ENDS: [&str; 8] =
    [">", "-->", "?>", "]]>", "</pre>", "</script>", "</style>", "</textarea>"];
/// The elements that hide or reshape what is in them, with the likely inner ones first.
const CONTAINERS: [&str; 8] =
    ["script", "style", "textarea", "pre", "table", "blockquote", "div", "details"];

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
        part(&interview.masked().name(), "plan")
    )
}

/// `log` is every event of the interview.
pub fn plan_document(body: &str, interview: &Interview, log: &[LoggedEvent]) -> String {
    let (interview, log, body) = interview.masked_with(log, body.trim_end());
    let body = with_elements_closed(with_block_closed(without_own_transcript(&body)));
    format!("{body}\n\n## {HEADING}\n\n{}\n", transcript(&interview, &log))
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

/// Closes a code fence or an HTML block that would otherwise take in what follows the body.
fn with_block_closed(body: String) -> String {
    let Some(open) = open_block(&body) else { return body };
    if let Some(mark) = open.chars().next().filter(|mark| ['`', '~'].contains(mark)) {
        let fence: String = open.chars().take_while(|c| *c == mark).collect();
        return format!("{body}\n{fence}");
    }
    let mut closed = HTML_BLOCK_ENDS.iter().map(|end| format!("{body}\n{end}"));
    closed.find(|it| open_block(it).is_none()).unwrap_or(body)
}

/// The text of the block that a heading after `body` would fall into.
fn open_block(body: &str) -> Option<String> {
    let followed = format!("{body}\n\n## {HEADING}");
    let (_, range) = Parser::new(&followed).into_offset_iter().find(|(event, range)| {
        matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)) | Tag::HtmlBlock))
            && range.end == followed.len()
    })?;
    Some(followed[range].trim_start().to_owned())
}

/// Closes HTML that has ended for Markdown but not for a browser, such as a `<details>`.
fn with_elements_closed(mut body: String) -> String {
    let mut html = String::new();
    for event in Parser::new(&body) {
        if let Event::Html(part) | Event::InlineHtml(part) = event {
            html += &part.to_lowercase().replace(char::is_whitespace, " ");
        }
    }
    if html.rfind("<!--") > html.rfind("-->") {
        // Markdown would escape a bare `-->`.
        body += "\n\n<!-- -->";
    }
    for name in CONTAINERS {
        let count =
            |start| [' ', '>'].map(|end| html.matches(&format!("{start}{name}{end}")).count());
        let [opened, closed]: [usize; 2] = ["<", "</"].map(|start| count(start).iter().sum());
        body += &format!("\n\n</{name}>").repeat(opened.saturating_sub(closed));
    }
    body
}
