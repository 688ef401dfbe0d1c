//! The review: what a submit would send, and what it would leave out. In a live interview it
//! lists every question.

use querent_core::view::answer_in_words;
use querent_core::{AnswerReport, AnswerStatus, Content, Entry, Interview, text};

use super::marks::mark;
use super::page_body::{PageBody, pointer};
use crate::line::{Line, Style, Tone, width};
use crate::panel::{FieldPurpose, PageRow};
use crate::{Panel, navigation};

pub fn write(panel: &mut Panel, interview: &Interview, body: &mut PageBody) {
    if interview.is_live() {
        return write_all_questions(panel, interview, body);
    }
    let rows = panel.rows(interview);
    let entry_of = |row: &PageRow| {
        if let PageRow::Summary(at) = row { interview.entries.get(*at) } else { None }
    };
    let entries: Vec<&Entry> = rows.iter().filter_map(entry_of).collect();
    let unanswered = entries.iter().filter(|entry| entry.response.decision.is_none()).count();
    body.headline(match unanswered {
        0 => Line::new("Ready to send", Tone::Text.bold()),
        _ => Line::new(
            format!("{} unanswered", text::count(unanswered, "question")),
            Tone::Warning.bold(),
        ),
    });
    let column = name_column(entries.into_iter(), body.cells);

    for row in rows {
        let highlighted = panel.cursor == Some(row);
        let style = if highlighted { Tone::Accent.bold() } else { Tone::Text.into() };
        let lines = match entry_of(&row) {
            Some(entry) => summary(entry, None, highlighted, column, body.cells),
            None => {
                let editor = panel.editor_for(&FieldPurpose::WholeNote);
                body.labelled("Note on the whole", &interview.note, editor);
                body.gap();
                let label = if unanswered == 0 { "Submit" } else { "Submit anyway" };
                Line::new(label, style).hang(pointer(highlighted), body.cells)
            }
        };
        body.row(row, lines, highlighted);
    }
}

fn write_all_questions(panel: &mut Panel, interview: &Interview, body: &mut PageBody) {
    let style = if interview.wants_person() { Tone::Text.bold() } else { Tone::Text.into() };
    body.headline(Line::new(navigation::live_summary(interview), style));
    body.labelled("Note on the whole", &interview.note, panel.editor_for(&FieldPurpose::WholeNote));
    let listed = navigation::listed_questions(interview);
    let column = name_column(listed.iter().map(|(at, _)| &interview.entries[*at]), body.cells);
    if !listed.is_empty() && panel.viewport.size.is_some_and(|size| size.height > 10) {
        body.gap();
    }
    let mut headings = navigation::headings(interview);
    for (position, status) in listed {
        let (entry, row) = (&interview.entries[position], PageRow::Summary(position));
        if let Some(heading) = headings.remove(&position) {
            body.paragraph(Line::new(heading, Tone::Text.bold()));
        }
        let highlighted = panel.cursor == Some(row);
        body.row(row, summary(entry, status, highlighted, column, body.cells), highlighted);
    }
    for note in interview.live.iter().flat_map(|live| &live.notes) {
        let lead = Line::new("Note sent: ", Tone::Muted);
        body.extend(Line::new(note, Tone::Muted).hang(lead, body.cells));
    }
}

fn name_column<'a>(entries: impl Iterator<Item = &'a Entry>, cells: usize) -> Option<usize> {
    let widest = entries.map(|entry| width(&entry.question.name())).max();
    widest.filter(|widest| *widest <= cells * 2 / 5)
}

/// The name and the answer: side by side when all names fit a `column`.
fn summary(
    entry: &Entry,
    status: Option<AnswerStatus>,
    highlighted: bool,
    column: Option<usize>,
    cells: usize,
) -> Vec<Line> {
    let sign = mark(entry, status).unwrap_or_else(|| Line::new("· ", Tone::Muted));
    let lead = pointer(highlighted).join(sign);
    let style: Style = if highlighted { Tone::Accent.bold() } else { Tone::Muted.into() };
    let name = Line::new(entry.question.name(), style);
    let report = AnswerReport::decided(entry);
    let mut answer = match report.status {
        _ if status == Some(AnswerStatus::Withdrawn) => {
            let reason = text::one_line(entry.response.flags.remark.as_deref().unwrap_or_default());
            Line::new(format!("withdrawn: {reason}"), Tone::Muted)
        }
        _ if status == Some(AnswerStatus::Waiting) => Line::new("waiting", Tone::Muted),
        _ if !entry.takes_answer() => Line::new("information", Tone::Muted),
        AnswerStatus::Answered => Line::new(answer_in_words(&report.content), Tone::Text),
        AnswerStatus::Discuss => Line::new("chat about this", Tone::Text),
        AnswerStatus::Skipped => Line::new("skipped", Tone::Muted),
        _ if status.is_some() => Line::new("open", Tone::Accent),
        _ => Line::new("unanswered", Tone::Warning),
    };
    if status == Some(AnswerStatus::Stale) {
        answer.push("  needs another look", Tone::Warning);
    }
    if entry.has_unconfirmed_draft() {
        let draft = answer_in_words(&Content::of_draft(&entry.question, &entry.response.draft));
        let draft = if draft.is_empty() { "none" } else { &draft };
        answer.push(format!("\nnot confirmed, will not be sent: {draft}"), Tone::Warning);
    }
    if let Some(note) = &report.content.note {
        answer.push(format!("\nNote: {note}"), Tone::Muted);
    }
    match column {
        Some(column) => answer.hang(lead.join(name.fit(column + 2)), cells),
        None => name.and("\n", Tone::Text).join(answer).hang(lead, cells),
    }
}
