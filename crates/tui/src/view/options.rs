//! The list of options, with the highlighted one's preview beside or below it.

use std::ops::Range;
use std::sync::Arc;

use querent_core::{Choice, Conviction, Entry, Interview, Kind, Question, Verdict, text};

use super::content::{list_cells, place_preview};
use super::fit::{Fit, with_ellipsis};
use super::page_body::{Inset, PageBody, field, pointer, waiting_field};
use super::unsent;
use crate::Panel;
use crate::content::{Position, RenderedDocument, styled};
use crate::line::{Line, Style, Tone};
use crate::panel::{FieldPurpose, Layer, PageRow, Passage, Viewport, row_number};

const RULE: &str = "│ ";
/// How many lines of a label must have shown before it can be chosen.
pub(super) const LABEL_LINES: usize = 3;
/// With fewer cells left after a label, the start of its description would say nothing.
const NARROWEST_BESIDE_LABEL: usize = 12;
const OWN_WORDS: &str = "Something else…";

pub fn write(
    panel: &mut Panel,
    interview: &Interview,
    entry: &Entry,
    rows: usize,
    body: &mut PageBody,
) {
    let question = &entry.question;
    let split = list_cells(body.cells);
    let column = split.map_or(2, |list_cells| list_cells + 1);
    let cells = body.cells.saturating_sub(column + 2);
    let inset = |document| Inset { top: 0, column, rule: RULE, cells, document };
    let context = question.introduction().filter(|_| has_free_side(question, body.cells));
    let side = panel.context_document(context, cells, &[Position::Side]);
    let list_cells = split.filter(|_| side.is_some() || has_previews(question));
    let mut list = list(panel, interview, entry, list_cells.unwrap_or(body.cells), body.fit);
    let is_choice = |(row, _): &&(PageRow, Range<usize>)| matches!(row, PageRow::Choice(_));
    let options_end = list.rows.iter().rfind(is_choice).map_or(0, |(_, lines)| lines.end);
    body.needs.details = std::mem::take(&mut list.needs.details);
    body.needs.other_rows = list.lines.len() - options_end;
    body.needs.total = body.lines.len() + list.lines.len();
    if let Some(side) = side {
        list.inset(inset(side));
    } else if let Some((_, source)) = panel.preview(interview) {
        let preview = inset(panel.preview_document(source, cells));
        place_preview(&mut list, preview, split.is_some(), rows);
    }
    body.append(list);
}

/// Whether there is room beside the options that no preview needs.
pub fn has_free_side(question: &Question, cells: usize) -> bool {
    question.kind.has_choices() && !has_previews(question) && list_cells(cells).is_some()
}

fn has_previews(question: &Question) -> bool {
    question.choices().iter().any(|choice| choice.preview.is_some())
}

/// Which of the `count` options that `rows` starts with show. It moves only to keep the cursor.
fn shown_options(panel: &mut Panel, rows: &[PageRow], count: usize) -> Range<usize> {
    let most = panel.most_options.map_or(count, |most| most.max(1).min(count));
    let first = &mut panel.viewport.first_option;
    if let Some(at) = rows[..count].iter().position(|row| Some(*row) == panel.cursor) {
        *first = (*first).clamp((at + 1).saturating_sub(most), at);
    }
    *first = (*first).min(count - most);
    *first..*first + most
}

fn more_options(count: usize, above: usize, below: usize) -> Line {
    let part = |(arrow, count): (&str, usize)| (count > 0).then(|| format!("{arrow} {count} more"));
    let parts: Vec<String> = [("↑", above), ("↓", below)].into_iter().filter_map(part).collect();
    Line::new(format!("{} · {}", text::count(count, "option"), parts.join(" · ")), Tone::Muted)
}

fn list(
    panel: &mut Panel,
    interview: &Interview,
    entry: &Entry,
    cells: usize,
    fit: Fit,
) -> PageBody {
    let mut list = PageBody::new(cells);
    list.fit = fit;
    let rows = panel.rows(interview);
    let found = rows.iter().filter(|row| matches!(row, PageRow::Choice(_))).count();
    let filter = panel.filter.clone();
    let editor = panel.editor_for(&FieldPurpose::Filter);
    if editor.is_some() || !filter.is_empty() {
        let lead = format!("Filter ({found} of {}): ", entry.question.choices().len());
        list.extend(field(Line::new(lead, Tone::Muted), &filter, editor, "", cells));
    }
    let Some(position) = panel.position() else { return list };
    let last = if entry.question.kind == Kind::Multi { PageRow::NoOption } else { PageRow::Chat };
    let digits = row_number(last, entry).unwrap_or(0).to_string().len();
    let has_numbers = entry.question.has_row_numbers();
    let shown = shown_options(panel, &rows, found);
    for at in shown.clone().chain(found..rows.len()) {
        let (row, start) = (rows[at], list.lines.len());
        let highlighted = panel.cursor == Some(row) && !panel.in_sidebar;
        let number = row_number(row, entry).filter(|_| has_numbers);
        let number = number.map(|number| format!("{number:>digits$}. ")).unwrap_or_default();
        let tone = if highlighted { Tone::Accent } else { Tone::Muted };
        let lead = pointer(highlighted).and(number, tone).join(tick_box(row, entry));
        // Without a number before the label, its details would line up with it and pass for options.
        let indent = Line::blank(lead.width() + if has_numbers { 0 } else { 2 });
        let style = if highlighted { Tone::Accent.bold() } else { Tone::Text.into() };
        match row {
            PageRow::Choice(option) => {
                list.extend(label(interview, entry, option, style).hang(lead, cells));
                list.end_passage(Passage::choice(position, entry, option), start, LABEL_LINES);
                details(panel, entry, option, indent.clone(), &mut list);
            }
            PageRow::NoOption => {
                let is_answer = entry.answer().is_some_and(|answer| answer.as_draft().is_empty());
                list.extend(
                    Line::new("None of these", style).join(tick(is_answer)).hang(lead, cells),
                );
            }
            PageRow::Words => list.extend(own_words(panel, entry, lead, style, cells)),
            _ => {
                let verdict = entry.response.decision.as_ref().map(|decision| &decision.verdict);
                let draft = &entry.response.draft;
                let carried = match (draft.text.trim().is_empty(), draft.attachments.is_empty()) {
                    (true, true) => "",
                    (false, true) => "  with your words",
                    (true, false) => "  with your images",
                    (false, false) => "  with your words and images",
                };
                let label = Line::new("Chat about this", style).and(carried, Tone::Muted);
                list.extend(label.join(tick(verdict == Some(&Verdict::Discuss))).hang(lead, cells));
            }
        }
        list.end_row(row, start, panel.cursor == Some(row));
        if at + 1 == shown.end && shown.len() < found {
            list.extend(more_options(found, shown.start, found - shown.end).hang(indent, cells));
        }
    }
    list
}

fn label(interview: &Interview, entry: &Entry, position: usize, style: Style) -> Line {
    let Entry { question, response } = entry;
    let choice = &question.choices()[position];
    let is_answer = entry.answer().is_some_and(|answer| answer.selected.contains(&position));
    let mut label =
        styled(&choice.label, style).join(tick(is_answer && question.kind != Kind::Multi));
    match question.conviction {
        Some(Conviction::Slight) if choice.recommended => {
            label.push("  slightly recommended", Tone::Muted)
        }
        Some(Conviction::Strong) if choice.recommended => {
            label.push("  strongly recommended", Tone::Success);
        }
        _ if choice.recommended => label.push("  recommended", Tone::Success),
        _ if question.is_default(choice) => label.push("  default", Tone::Muted),
        _ => {}
    }
    if let Some(before) = interview.previous_answer(question).filter(|it| it.chose(choice)) {
        label.push(format!("  chosen {}", before.date), Tone::Muted);
    }
    if choice.generated {
        label.push("  generated", Tone::Muted);
    }
    if response.analyses.iter().any(|analysis| analysis.option == position) {
        label.push("  asked about", Tone::Muted);
    }
    label
}

fn details(panel: &mut Panel, entry: &Entry, position: usize, indent: Line, list: &mut PageBody) {
    let cells = list.cells;
    let Entry { question, response } = entry;
    let choice = &question.choices()[position];
    description(panel, choice, position, &indent, list);
    let is_sent = match panel.cursor {
        Some(PageRow::Chat | PageRow::NoOption) => false,
        _ if question.kind == Kind::Multi => response.draft.selected.contains(&position),
        cursor => cursor == Some(PageRow::Choice(position)),
    };
    let lead = match choice.requires_text {
        true => indent.and("› ", Tone::Accent),
        false => indent.and("Clarified: ", Tone::Muted),
    };
    if let Some(editor) = panel.editor_for(&FieldPurpose::WordsFor(position)) {
        list.extend(field(lead, "", Some(editor), "Type the details", cells));
    } else if let Some(text) = response.draft.clarification(position) {
        list.extend(Line::new(text, Tone::Text).join(unsent::mark(!is_sent)).hang(lead, cells));
    }
}

/// An option's description and reason, or as much of them as the page has room for.
fn description(
    panel: &mut Panel,
    choice: &Choice,
    position: usize,
    indent: &Line,
    list: &mut PageBody,
) {
    let cells = list.cells.saturating_sub(indent.width());
    let reason = choice.reason.as_ref().map(|reason| format!("Why: {reason}"));
    let texts = choice.description.iter().chain(&reason);
    let parts: Vec<_> =
        texts.map(|text| wrapped_detail(&mut panel.viewport, text, cells)).collect();
    let height = parts.iter().map(|part| part.height()).sum();
    list.needs.details.push(height);
    let is_highlighted = panel.cursor == Some(PageRow::Choice(position));
    let most = if is_highlighted { list.fit.highlighted_details } else { list.fit.details };
    if height <= most {
        for part in parts {
            list.indented(part, indent.width());
        }
        return;
    }
    list.is_cut = true;
    let mut lines =
        parts.iter().flat_map(|it| (0..it.height()).filter_map(|at| it.line(at, 0, cells)));
    list.lines.extend(lines.by_ref().take(most).map(|line| indent.clone().join(line)));
    let Some(mut last) = list.lines.pop() else { return };
    if most == 0 {
        if last.width() + NARROWEST_BESIDE_LABEL > list.cells {
            return list.lines.push(last);
        }
        last = last.and(" · ", Tone::Muted).join(lines.next().unwrap_or_default());
    }
    let is_whole = most == 0 && height == 1 && last.width() <= list.cells;
    list.lines.push(if is_whole { last } else { with_ellipsis(last, list.cells) });
}

/// A description wrapped to `cells`, cached until the page or the size changes.
fn wrapped_detail(viewport: &mut Viewport, text: &str, cells: usize) -> Arc<RenderedDocument> {
    let wrapped = viewport.wrapped.entry(cells).or_default();
    if let Some(known) = wrapped.get(text) {
        return known.clone();
    }
    let document = Arc::new(RenderedDocument::from(styled(text, Tone::Muted).wrap(cells)));
    wrapped.entry(text.to_owned()).or_insert(document).clone()
}

fn own_words(
    panel: &mut Panel,
    entry: &Entry,
    lead: Line,
    style: Style,
    cells: usize,
) -> Vec<Line> {
    let text = entry.response.draft.text.as_str();
    let placeholder = entry.question.placeholder.as_deref().unwrap_or(OWN_WORDS);
    if let Some(editor) = panel.editor_for(&FieldPurpose::Words) {
        return field(lead, text, Some(editor), placeholder, cells);
    }
    if panel.cursor == Some(PageRow::Words)
        && matches!(panel.layer, Layer::None)
        && !panel.keys.has_letters()
        && text.is_empty()
    {
        return waiting_field(lead, text, placeholder, cells);
    }
    let is_answer = entry.answer().is_some_and(|answer| answer.text.as_deref() == Some(text));
    let label = Line::new(if text.is_empty() { OWN_WORDS } else { text }, style);
    let is_single = entry.question.kind != Kind::Multi;
    let is_left = is_single && matches!(panel.cursor, Some(PageRow::Choice(_)));
    let mark =
        if is_answer { tick(is_single) } else { unsent::mark(is_left && !text.trim().is_empty()) };
    label.join(mark).hang(lead, cells)
}

fn tick(chosen: bool) -> Line {
    Line::new(if chosen { " ✓" } else { "" }, Tone::Success)
}

fn tick_box(row: PageRow, entry: &Entry) -> Line {
    let draft = &entry.response.draft;
    let ticked = match row {
        _ if entry.question.kind != Kind::Multi => return Line::default(),
        PageRow::Choice(position) => draft.selected.contains(&position),
        PageRow::Words => !draft.text.trim().is_empty(),
        _ => return Line::blank(4),
    };
    if ticked { Line::new("[✓] ", Tone::Success) } else { Line::new("[ ] ", Tone::Muted) }
}
