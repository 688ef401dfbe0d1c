//! The review: what a submit would send, and what it would leave out.

use querent_core::{AnswerReport, AnswerStatus, Content, Entry, Interview, text};

use super::bar::mark;
use super::sheet::{Sheet, pointer};
use crate::Panel;
use crate::line::{Line, Style, Tone, width};
use crate::panel::{Purpose, Row};

pub fn write(panel: &mut Panel, interview: &Interview, sheet: &mut Sheet) {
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
    let widest = entries.iter().map(|entry| width(&entry.question.name())).max().unwrap_or(0);
    let column = (widest <= sheet.cells * 2 / 5).then_some(widest);

    for row in rows {
        let highlighted = panel.cursor == Some(row);
        let style = if highlighted { Tone::Accent.bold() } else { Tone::Text.into() };
        let lines = match entry_of(&row) {
            Some(entry) => summary(entry, highlighted, column, sheet.cells),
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

/// The name and the answer: side by side when all names fit a `column`.
fn summary(entry: &Entry, highlighted: bool, column: Option<usize>, cells: usize) -> Vec<Line> {
    let lead =
        pointer(highlighted).join(mark(entry).unwrap_or_else(|| Line::new("· ", Tone::Muted)));
    let style: Style = if highlighted { Tone::Accent.bold() } else { Tone::Muted.into() };
    let name = Line::new(entry.question.name(), style);
    let report = AnswerReport::decided(entry);
    let mut answer = match report.status {
        AnswerStatus::Answered => Line::new(spoken(&report.content), Tone::Text),
        AnswerStatus::Discuss => Line::new("chat about this", Tone::Text),
        AnswerStatus::Skipped => Line::new("skipped", Tone::Muted),
        _ => Line::new("unanswered", Tone::Warning),
    };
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
