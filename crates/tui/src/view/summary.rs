//! The summary: what a submit would send, and what it would leave out. In a live interview it
//! lists every question.

use std::collections::HashMap;

use querent_core::document::unstyled;
use querent_core::view::{Unsent, UnsentKind, answer_in_words};
use querent_core::{AnswerReport, AnswerStatus, Entry, Interview, text};

use super::marks::mark;
use super::page_body::{PageBody, pointer};
use super::unsent;
use crate::line::{Line, Style, Tone, width};
use crate::panel::{AcceptList, FieldPurpose, PageRow, Passage};
use crate::unsent::{sentences, unconfirmed};
use crate::{Panel, navigation};

/// How many lines of an answer that was made elsewhere must have shown before it is submitted.
const ANSWER_LINES: usize = 4;

/// What a question's lines in a list hold, besides its name and its answer.
#[derive(Default)]
struct QuestionSummary {
    /// Only in a live interview.
    status: Option<AnswerStatus>,
    highlighted: bool,
    /// Whether to give the question and the other options, which the person has not seen.
    shows_question: bool,
    /// In a correction, the sent answer that this one replaces.
    changed_from: Option<String>,
    unsent: Vec<Unsent>,
}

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
    body.end_passage(Passage::SummaryHeadline, 0, 1);
    let column = name_column(interview, entries.into_iter(), body.cells);
    let mut unsent = unsent_by_question(interview);

    for row in rows {
        let highlighted = panel.cursor == Some(row);
        if let PageRow::Summary(position) = row {
            let (entry, start) = (&interview.entries[position], body.lines.len());
            let selected = entry.answer().map_or(&[][..], |answer| &answer.selected);
            let shows_question = !selected.is_empty()
                && selected == entry.question.recommended()
                && panel.unseen_for_answer(position, entry, Some(selected)).is_some();
            let unsent = unsent.remove(&entry.question.id).unwrap_or_default();
            let changed_from = interview.changed_from(position);
            let summary =
                QuestionSummary { status: None, highlighted, shows_question, changed_from, unsent };
            body.row(row, summary.lines(interview, entry, column, body.cells), highlighted);
            let most = if shows_question { usize::MAX } else { ANSWER_LINES };
            body.end_passage(Passage::decision(position, entry), start, most);
        } else {
            write_unlisted(&mut unsent, interview, body);
            let editor = panel.editor_for(&FieldPurpose::WholeNote);
            body.labelled("Note on the whole", &interview.note, editor);
            body.gap();
            let style = if highlighted { Tone::Accent.bold() } else { Tone::Text.into() };
            let label = if unanswered == 0 { "Submit" } else { "Submit anyway" };
            body.row(
                row,
                Line::new(label, style).hang(pointer(highlighted), body.cells),
                highlighted,
            );
        }
    }
}

/// What "accept all" is about to send in a live interview.
pub fn write_accept_list(list: &AcceptList, interview: &Interview, body: &mut PageBody) {
    let count = text::count(list.entries.len(), "recommendation");
    body.headline(Line::new(format!("Send {count}?"), Tone::Text.bold()));
    let column = name_column(interview, list.entries.iter().map(|(_, entry)| entry), body.cells);
    for (position, entry) in &list.entries {
        let (summary, start) = (
            QuestionSummary { shows_question: true, ..QuestionSummary::default() },
            body.lines.len(),
        );
        body.extend(summary.lines(interview, entry, column, body.cells));
        body.end_passage(Passage::decision(*position, entry), start, usize::MAX);
    }
}

fn unsent_by_question(interview: &Interview) -> HashMap<String, Vec<Unsent>> {
    let mut all: HashMap<String, Vec<Unsent>> = HashMap::new();
    for item in interview.unsent_if_submitted() {
        if let Some(question) = item.question.clone() {
            all.entry(question).or_default().push(item);
        }
    }
    all
}

/// What was entered for questions that the list leaves out, such as those that a `when` rules out.
fn write_unlisted(
    unsent: &mut HashMap<String, Vec<Unsent>>,
    interview: &Interview,
    body: &mut PageBody,
) {
    let items = interview.entries.iter().filter_map(|entry| unsent.remove(&entry.question.id));
    let sentences = sentences(&items.flatten().collect::<Vec<_>>(), interview);
    for sentence in sentences.into_iter().chain(interview.secrets_left()) {
        body.paragraph(Line::new(sentence, Tone::Warning));
    }
}

fn write_all_questions(panel: &mut Panel, interview: &Interview, body: &mut PageBody) {
    let style = if interview.wants_person() { Tone::Text.bold() } else { Tone::Text.into() };
    body.headline(Line::new(navigation::live_summary(interview), style));
    body.labelled("Note on the whole", &interview.note, panel.editor_for(&FieldPurpose::WholeNote));
    let listed = navigation::listed_questions(interview);
    let column =
        name_column(interview, listed.iter().map(|(at, _)| &interview.entries[*at]), body.cells);
    if !listed.is_empty() && panel.viewport.size.is_some_and(|size| size.height > 10) {
        body.gap();
    }
    let mut unsent = unsent_by_question(interview);
    let mut headings = navigation::headings(interview);
    for (position, status) in listed {
        let (entry, row) = (&interview.entries[position], PageRow::Summary(position));
        if let Some(heading) = headings.remove(&position) {
            body.paragraph(Line::new(heading, Tone::Text.bold()));
        }
        let highlighted = panel.cursor == Some(row);
        let unsent = unsent.remove(&entry.question.id).unwrap_or_default();
        let summary = QuestionSummary { status, highlighted, unsent, ..QuestionSummary::default() };
        body.row(row, summary.lines(interview, entry, column, body.cells), highlighted);
    }
    write_unlisted(&mut unsent, interview, body);
    for note in interview.live.iter().flat_map(|live| &live.notes) {
        let lead = Line::new("Note sent: ", Tone::Muted);
        body.extend(Line::new(note, Tone::Muted).hang(lead, body.cells));
    }
}

fn name_column<'a>(
    interview: &Interview,
    entries: impl Iterator<Item = &'a Entry>,
    cells: usize,
) -> Option<usize> {
    let widest = entries.map(|entry| width(&interview.name_with_id(entry))).max();
    widest.filter(|widest| *widest <= cells * 2 / 5)
}

impl QuestionSummary {
    /// The name and the answer: side by side when all names fit a `column`.
    fn lines(
        self,
        interview: &Interview,
        entry: &Entry,
        column: Option<usize>,
        cells: usize,
    ) -> Vec<Line> {
        let Self { status, highlighted, shows_question, changed_from, unsent } = self;
        let sign = mark(entry, status).unwrap_or_else(|| Line::new("· ", Tone::Muted));
        let lead = pointer(highlighted).join(sign);
        let style: Style = if highlighted { Tone::Accent.bold() } else { Tone::Muted.into() };
        let name = Line::new(interview.name_with_id(entry), style);
        let report = AnswerReport::decided(entry);
        let mut answer = match report.status {
            _ if status == Some(AnswerStatus::Withdrawn) => {
                let reason =
                    text::one_line(entry.response.flags.remark.as_deref().unwrap_or_default());
                Line::new(format!("withdrawn: {reason}"), Tone::Muted)
            }
            _ if status == Some(AnswerStatus::Waiting) => Line::new("waiting", Tone::Muted),
            _ if !entry.takes_answer() => Line::new("information", Tone::Muted),
            AnswerStatus::Answered => Line::new(answer_in_words(&report.content), Tone::Text),
            AnswerStatus::Discuss if entry.sent().is_some() => Line::new(
                format!("chat about this: {}", answer_in_words(&report.content)),
                Tone::Text,
            ),
            AnswerStatus::Discuss => Line::new("chat about this", Tone::Text),
            AnswerStatus::Skipped => Line::new("skipped", Tone::Muted),
            _ if status.is_some() => Line::new("open", Tone::Accent),
            _ => Line::new("unanswered", Tone::Warning),
        };
        if status == Some(AnswerStatus::Stale) {
            answer.push("  needs another look", Tone::Warning);
        }
        if let Some(sent) = changed_from {
            answer.push(format!("\nchanged from {sent}"), Tone::Warning);
        }
        if shows_question {
            let room =
                cells.saturating_sub(lead.width() + column.map_or(0, |it| it + 2) + answer.width());
            if let Some(others) = navigation::other_options(entry) {
                let others = Line::new(format!("  also offered: {others}"), Tone::Muted);
                answer = answer.join(others.shorten(room.max(cells / 2)));
            }
            if entry.question.header.is_some() {
                answer.push(format!("\n{}", unstyled(&entry.question.text)), Tone::Muted);
            }
        }
        let draft = unconfirmed(entry);
        if let Some(draft) = &draft {
            answer.push(format!("\nnot confirmed, will not be sent: {draft}"), Tone::Warning);
        }
        let is_note_left = unsent.iter().any(|item| item.kind == UnsentKind::Note);
        if let Some(note) = report.content.note.as_ref().filter(|_| !is_note_left) {
            answer.push(format!("\nNote: {note}"), Tone::Muted);
        }
        let is_in_draft = |item: &&Unsent| {
            matches!(item.kind, UnsentKind::OwnWords | UnsentKind::OptionText)
                && draft.as_ref().is_some_and(|draft| draft.contains(item.text.trim()))
        };
        for item in unsent.iter().filter(|item| !is_in_draft(item)) {
            answer = answer.and("\n", Tone::Text).join(unsent::line(item));
        }
        match column {
            Some(column) => answer.hang(lead.join(name.fit(column + 2)), cells),
            None => name.and("\n", Tone::Text).join(answer).hang(lead, cells),
        }
    }
}
