//! A review in running text: its document with line numbers, and the lines that comment on it.

use querent_core::document::LineRange;
use querent_core::review::{Document, LandmarkKind, Round};
use querent_core::{Entry, TextField, text};

use super::PromptAction;
use super::line_meaning::LineError;
use super::wording::indented;

/// More would push the start out of a terminal's scrollback.
pub const PAGE_LINES: usize = 400;
const MOST_MATCHES: usize = 40;

pub const HELP: &str = "\
N: TEXT         comment on line N; N-M: TEXT, on those lines
/edit N: TEXT   replace that comment; /delete N deletes it
TEXT            comment on the whole; /edit TEXT replaces that, and /delete deletes it
/comments       list your comments
/go N           read on from line N; Enter reads on
/find WORDS     list the lines that have them
/outline        list the headings, or the files and hunks";

/// At most `count` lines from `first` on, with the comments and what the last round had.
pub fn page(Entry { question, response }: &Entry, first: usize, count: usize) -> Vec<String> {
    let Some(document) = question.document() else { return Vec::new() };
    let (round, total) = (question.review.round.as_deref(), document.lines.len());
    let last = total.min(first.saturating_add(count - 1));
    let mut lines = Vec::new();
    if let Some(round) = round.filter(|_| first == 1) {
        lines.push(format!("{}.", round.in_words()));
        lines.extend(
            round
                .text
                .iter()
                .map(|it| format!("Your earlier comment on the whole: {}", indented(it))),
        );
    }
    let name = document.name.as_deref().unwrap_or("The document");
    lines.push(format!("{name}, lines {first} to {last} of {total}:"));
    for number in first..=last {
        let is_new = round.is_some_and(|round| round.has_changed(LineRange::single(number)));
        lines.extend(round.into_iter().flat_map(|round| removed_before(round, number)));
        lines.push(numbered(document, number, if is_new { " new" } else { "" }));
        for it in
            round.iter().flat_map(|round| &round.comments).filter(|it| it.lines.last == number)
        {
            let gone = format!(" on text that is gone, {}", text::excerpt(it.quote.trim()));
            let gone = if it.is_gone { &gone } else { "" };
            lines.push(format!("     Your earlier comment{gone}: {}", indented(&it.text)));
        }
        let comments = response.draft.comments.iter().filter(|it| it.lines.last == number);
        lines.extend(comments.map(|it| {
            format!("     Your comment on {}: {}", range_text(it.lines), indented(&it.text))
        }));
    }
    lines.extend(
        round.filter(|_| last == total).into_iter().flat_map(|it| removed_before(it, total + 1)),
    );
    lines.extend(
        (last < total).then(|| {
            format!("{} more. Press Enter to read on.", text::count(total - last, "line"))
        }),
    );
    lines
}

fn removed_before(round: &Round, line: usize) -> impl Iterator<Item = String> {
    let removed = round.changes.iter().filter(move |it| it.line == line).flat_map(|it| &it.removed);
    removed.filter(|it| !it.trim().is_empty()).map(|it| format!("     Was: {it}"))
}

fn numbered(document: &Document, number: usize, remark: &str) -> String {
    format!("{number}{remark} | {}", document.lines[number - 1].text)
}

fn range_text(LineRange { first, last }: LineRange) -> String {
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

/// Every comment, which go with either verdict.
pub fn comments(Entry { response, .. }: &Entry) -> Vec<String> {
    let draft = &response.draft;
    let whole = Some(&draft.text).filter(|it| !it.trim().is_empty());
    let whole = whole.map(|text| format!("Comment on the whole: {}", indented(text)));
    let on_lines = draft.comments.iter();
    whole
        .into_iter()
        .chain(
            on_lines
                .map(|it| format!("Comment on {}: {}", range_text(it.lines), indented(&it.text))),
        )
        .collect()
}

/// What a line means on a review, unless that is the same as on any question. An empty line never
/// gives a verdict. `next_line` is the first that has not been printed.
pub fn meaning(
    line: &str,
    entry: &Entry,
    next_line: usize,
) -> Option<Result<PromptAction, LineError>> {
    let (document, line) = (entry.question.document()?, line.trim());
    let (command, rest) = line.split_once(' ').map_or((line, ""), |(it, rest)| (it, rest.trim()));
    let list = |lines: Vec<String>, none: &str| {
        PromptAction::Say(if lines.is_empty() { none.to_owned() } else { lines.join("\n") })
    };
    let replace = |field, text: &str| PromptAction::Comment(field, text.to_owned());
    let is_settled = entry.response.decision.is_some()
        && !entry.has_unconfirmed_draft()
        && !entry.response.flags.stale;
    Some(Ok(match (command, rest) {
        ("", _) if next_line <= document.lines.len() && !is_settled => {
            PromptAction::ReadFrom(next_line)
        }
        ("", _) if is_settled => PromptAction::Next,
        ("", _) => return Some(Err(LineError::NoVerdict)),
        ("/go", _) if let Ok(number) = rest.parse::<usize>() => {
            PromptAction::ReadFrom(number.clamp(1, document.lines.len()))
        }
        ("/comments", "") => list(comments(entry), "There are no comments."),
        ("/outline", "") => {
            let indent = |kind| if kind == LandmarkKind::Hunk { "  " } else { "" };
            let outline = document
                .outline
                .iter()
                .map(|it| format!("{} | {}{}", it.line, indent(it.kind), it.title));
            list(outline.collect(), "It has no headings.")
        }
        ("/find", _) if !rest.is_empty() => {
            let found = document.matches(rest);
            let more = found.len().checked_sub(MOST_MATCHES).filter(|more| *more > 0);
            let shown = found.iter().take(MOST_MATCHES).map(|at| numbered(document, *at, ""));
            list(
                shown.chain(more.map(|more| format!("And {more} more."))).collect(),
                "No line has that.",
            )
        }
        ("/delete", "") => replace(TextField::OwnWords, ""),
        ("/delete", _) if let Some(lines) = range(rest) => {
            match entry.response.draft.comment(lines) {
                Some(_) => replace(TextField::Comment(lines), ""),
                None => PromptAction::Say("There is no such comment. /comments lists them.".into()),
            }
        }
        // Without its text, `/edit 3` would replace the comment on the whole with "3".
        ("/edit", _) if range(rest.trim_end_matches(':')).is_some() => {
            return Some(Err(LineError::WantsHelp));
        }
        ("/edit", _) if !rest.is_empty() => {
            let (field, text) = addressed(rest);
            replace(field, text)
        }
        _ if command.starts_with('/') && rest.is_empty() && !command[1..].contains('/') => {
            return Some(Err(LineError::WantsHelp));
        }
        _ if line.chars().all(text::is_digit) || !entry.question.choices_named(line).is_empty() => {
            return None;
        }
        _ => adding(line, entry),
    }))
}

/// Adds `N: TEXT` or `TEXT` to the comment that it is for.
pub fn adding(line: &str, Entry { response, .. }: &Entry) -> PromptAction {
    let (field, text) = addressed(line);
    let earlier = match field {
        TextField::Comment(lines) => response.draft.comment(lines).unwrap_or_default(),
        _ => response.draft.text.trim_end(),
    };
    // The start of a reply of several lines has been stored already.
    let mut starts = [0].into_iter().chain(earlier.match_indices('\n').map(|(at, _)| at + 1));
    let is_start = |stored: &str| {
        let rest = text.strip_prefix(stored).map(|rest| rest.trim_start_matches(' '));
        stored.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('\n'))
    };
    let kept = starts.find(|at| is_start(&earlier[*at..])).map(|at| &earlier[..at]);
    PromptAction::Comment(
        field,
        kept.map_or_else(|| format!("{earlier}\n{text}"), |kept| format!("{kept}{text}")),
    )
}

fn addressed(line: &str) -> (TextField, &str) {
    match line.split_once(':').and_then(|(lines, text)| Some((range(lines)?, text.trim()))) {
        Some((lines, text)) if !text.is_empty() => (TextField::Comment(lines), text),
        _ => (TextField::OwnWords, line),
    }
}

fn range(written: &str) -> Option<LineRange> {
    let (first, last) = written.split_once('-').unwrap_or((written, written));
    let [first, last] = [first, last].map(|it| it.trim().parse::<usize>().ok());
    Some(LineRange { first: first?.min(last?), last: first?.max(last?) })
}
