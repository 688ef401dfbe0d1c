//! The review: what a submit would send, and what it would leave out. In a live interview it is
//! the ledger in full.

use querent_core::{AnswerReport, AnswerStatus, Content, Entry, Interview, text};

use super::bar::mark;
use super::sheet::{Sheet, pointer};
use crate::line::{Line, Style, Tone, width};
use crate::panel::{Purpose, Row};
use crate::{Panel, course};

pub fn write(panel: &mut Panel, interview: &Interview, sheet: &mut Sheet) {
    if interview.is_live() {
        return write_ledger(panel, interview, sheet);
    }
    let rows = panel.rows(interview);
    let entry_of =
        |row: &Row| if let Row::Summary(at) = row { interview.entries.get(*at) } else { None };
    let entries: Vec<&Entry> = rows.iter().filter_map(entry_of).collect();
    let unanswered = entries.iter().filter(|entry| entry.response.decision.is_none()).count();
    sheet.headline(match unanswered {
        0 => Line::new("Ready to send", Tone::Text.bold()),
        _ => Line::new(
            format!("{} unanswered", text::count(unanswered, "question")),
            Tone::Warning.bold(),
        ),
    });
    let column = name_column(entries.into_iter(), sheet.cells);

    for row in rows {
        let highlighted = panel.cursor == Some(row);
        let style = if highlighted { Tone::Accent.bold() } else { Tone::Text.into() };
        let lines = match entry_of(&row) {
            Some(entry) => summary(entry, None, highlighted, column, sheet.cells),
            None => {
                let editor = panel.editor_for(&Purpose::WholeNote);
                sheet.labelled("Note on the whole", &interview.note, editor);
                sheet.gap();
                let label = if unanswered == 0 { "Submit" } else { "Submit anyway" };
                Line::new(label, style).hang(pointer(highlighted), sheet.cells)
            }
        };
        sheet.row(row, lines, highlighted);
    }
}

fn write_ledger(panel: &mut Panel, interview: &Interview, sheet: &mut Sheet) {
    let style = if interview.wants_person() { Tone::Text.bold() } else { Tone::Text.into() };
    sheet.headline(Line::new(course::outlook(interview), style));
    sheet.labelled("Note on the whole", &interview.note, panel.editor_for(&Purpose::WholeNote));
    let listed = course::ledger(interview);
    let column = name_column(listed.iter().map(|(at, _)| &interview.entries[*at]), sheet.cells);
    if !listed.is_empty() && panel.view.size.is_some_and(|size| size.height > 10) {
        sheet.gap();
    }
    let mut sections = course::Sections::default();
    for (position, standing) in listed {
        let (entry, row) = (&interview.entries[position], Row::Summary(position));
        if let Some(heading) = sections.heading_before(entry) {
            sheet.paragraph(Line::new(heading, Tone::Text.bold()));
        }
        let highlighted = panel.cursor == Some(row);
        sheet.row(row, summary(entry, standing, highlighted, column, sheet.cells), highlighted);
    }
    for note in interview.live.iter().flat_map(|live| &live.notes) {
        let lead = Line::new("Note sent: ", Tone::Muted);
        sheet.extend(Line::new(note, Tone::Muted).hang(lead, sheet.cells));
    }
}

fn name_column<'a>(entries: impl Iterator<Item = &'a Entry>, cells: usize) -> Option<usize> {
    let widest = entries.map(|entry| width(&entry.question.name())).max();
    widest.filter(|widest| *widest <= cells * 2 / 5)
}

/// The name and the answer: side by side when all names fit a `column`.
fn summary(
    entry: &Entry,
    standing: Option<AnswerStatus>,
    highlighted: bool,
    column: Option<usize>,
    cells: usize,
) -> Vec<Line> {
    let sign = mark(entry, standing).unwrap_or_else(|| Line::new("· ", Tone::Muted));
    let lead = pointer(highlighted).join(sign);
    let style: Style = if highlighted { Tone::Accent.bold() } else { Tone::Muted.into() };
    let name = Line::new(entry.question.name(), style);
    let report = AnswerReport::decided(entry);
    let mut answer = match report.status {
        _ if standing == Some(AnswerStatus::Withdrawn) => {
            let reason = text::one_line(entry.response.flags.remark.as_deref().unwrap_or_default());
            Line::new(format!("withdrawn: {reason}"), Tone::Muted)
        }
        _ if standing == Some(AnswerStatus::Waiting) => Line::new("waiting", Tone::Muted),
        _ if !entry.takes_answer() => Line::new("information", Tone::Muted),
        AnswerStatus::Answered => Line::new(spoken(&report.content), Tone::Text),
        AnswerStatus::Discuss => Line::new("chat about this", Tone::Text),
        AnswerStatus::Skipped => Line::new("skipped", Tone::Muted),
        _ if standing.is_some() => Line::new("open", Tone::Accent),
        _ => Line::new("unanswered", Tone::Warning),
    };
    if standing == Some(AnswerStatus::Stale) {
        answer.push("  needs another look", Tone::Warning);
    }
    if entry.has_unconfirmed_draft() {
        let draft = spoken(&Content::of_draft(&entry.question, &entry.response.draft));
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

/// An answer as the person would say it, without the quoting that the model gets.
pub fn spoken(content: &Content) -> String {
    let labels = content.selected.iter().flatten().map(|selected| match &selected.note {
        Some(note) => format!("{} ({note})", selected.label),
        None => selected.label.clone(),
    });
    let number = content.number.iter().map(ToString::to_string);
    let words = content.text.iter().map(|text| format!("“{text}”"));
    let images = content.attachments.len();
    let images = (images > 0).then(|| text::count(images, "image"));
    let parts: Vec<String> = labels.chain(number).chain(words).chain(images).collect();
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}
