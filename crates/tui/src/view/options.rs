//! The list of options, with the highlighted one's preview beside or below it.

use querent_core::{Conviction, Entry, Interview, Kind, Verdict};

use super::Source;
use super::sheet::{Sheet, field, pointer, waiting_field};
use crate::Panel;
use crate::line::{Line, Style, Tone};
use crate::panel::{Layer, Purpose, Row, row_number};

const NARROWEST_SIDE_BY_SIDE: usize = 70;
const OWN_WORDS: &str = "Something else…";

pub fn write(
    panel: &mut Panel,
    interview: &Interview,
    entry: &Entry,
    rows: usize,
    sheet: &mut Sheet,
) {
    let has_previews = entry.question.choices().iter().any(|choice| choice.preview.is_some());
    let side_by_side = has_previews && sheet.cells >= NARROWEST_SIDE_BY_SIDE;
    let list_cells = if side_by_side { (sheet.cells * 2 / 5).clamp(33, 56) } else { sheet.cells };
    let mut list = list(panel, interview, entry, list_cells);

    let indent = if side_by_side { list_cells + 1 } else { 2 };
    let preview = panel.preview(interview).map(|(position, source)| {
        let cells = sheet.cells.saturating_sub(indent + 2);
        let lines = panel.view.markdown(Source::Preview(position), source, cells).into_iter();
        lines.map(|line| Line::new("│ ", Tone::Border).join(line)).collect::<Vec<_>>()
    });
    if let (Some(preview), Some(cursor)) = (preview, list.cursor.clone()) {
        // In a long list the preview travels with the cursor. Below a row it pushes the others
        // away, so there the list must be much longer than the screen.
        let travels = list.lines.len() + 2 > if side_by_side { rows } else { 2 * rows };
        let start = match (side_by_side, travels) {
            (true, true) => cursor.start,
            (true, false) => 0,
            (false, true) => cursor.end,
            (false, false) => list.lines.len() + 1,
        };
        if travels {
            let shown = preview.len().min(rows / 2);
            list.cursor = Some(cursor.start..cursor.end.max(start + shown));
        }
        if !side_by_side {
            make_room(&mut list, start, preview.len());
        }
        list.lines.resize(list.lines.len().max(start + preview.len()), Line::default());
        for (line, preview) in list.lines[start..].iter_mut().zip(preview) {
            *line = std::mem::take(line).fit(indent).join(preview);
        }
    }
    sheet.append(list);
}

fn make_room(list: &mut Sheet, at: usize, lines: usize) {
    if at < list.lines.len() {
        list.lines.splice(at..at, vec![Line::default(); lines]);
        for (_, range) in list.rows.iter_mut().filter(|(_, range)| range.start >= at) {
            *range = range.start + lines..range.end + lines;
        }
    }
}

fn list(panel: &mut Panel, interview: &Interview, entry: &Entry, cells: usize) -> Sheet {
    let mut list = Sheet::new(cells);
    let rows = panel.rows(interview);
    let filter = panel.filter.clone();
    let editor = panel.editor_for(&Purpose::Filter);
    if editor.is_some() || !filter.is_empty() {
        let found = rows.iter().filter(|row| matches!(row, Row::Choice(_))).count();
        let lead = format!("Filter ({found} of {}): ", entry.question.choices().len());
        list.extend(field(Line::new(lead, Tone::Muted), &filter, editor, "", cells));
    }
    let digits = row_number(Row::Chat, entry).unwrap_or(0).to_string().len();
    for row in rows {
        let highlighted = panel.cursor == Some(row);
        let number = format!("{:>digits$}. ", row_number(row, entry).unwrap_or(0));
        let tone = if highlighted { Tone::Accent } else { Tone::Muted };
        let lead = pointer(highlighted).and(number, tone).join(tick_box(row, entry));
        let style = if highlighted { Tone::Accent.bold() } else { Tone::Text.into() };
        let lines = match row {
            Row::Choice(position) => choice(panel, entry, position, lead, style, cells),
            Row::Words => own_words(panel, entry, lead, cells),
            _ => {
                let verdict = entry.response.decision.as_ref().map(|decision| &decision.verdict);
                let label = Line::new("Chat about this", style);
                label.join(tick(verdict == Some(&Verdict::Discuss))).hang(lead, cells)
            }
        };
        list.row(row, lines, highlighted);
    }
    list
}

fn choice(
    panel: &mut Panel,
    entry: &Entry,
    position: usize,
    lead: Line,
    style: Style,
    cells: usize,
) -> Vec<Line> {
    let Entry { question, response } = entry;
    let choice = &question.choices()[position];
    let indent = Line::blank(lead.width());
    let is_answer = entry.answer().is_some_and(|answer| answer.selected.contains(&position));
    let mut label =
        Line::new(&choice.label, style).join(tick(is_answer && question.kind != Kind::Multi));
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
    let mut lines = label.hang(lead, cells);
    let reason = choice.reason.as_ref().map(|reason| format!("Why: {reason}"));
    for detail in choice.description.iter().chain(&reason) {
        lines.extend(Line::new(detail, Tone::Muted).hang(indent.clone(), cells));
    }
    if let Some(text) = response.draft.clarification(position) {
        lines.extend(
            Line::new(text, Tone::Text).hang(indent.clone().and("Clarified: ", Tone::Muted), cells),
        );
    }
    let editor = panel.editor_for(&Purpose::WordsFor(position));
    let has_words = response.draft.selected.contains(&position) && !response.draft.text.is_empty();
    if choice.requires_text && (editor.is_some() || has_words) {
        let lead = indent.and("› ", Tone::Accent);
        lines.extend(field(lead, &response.draft.text, editor, "Type the details", cells));
    }
    lines
}

fn own_words(panel: &mut Panel, entry: &Entry, lead: Line, cells: usize) -> Vec<Line> {
    let is_for_option = matches!(panel.layer, Layer::Typing(Purpose::WordsFor(_), _));
    let text = if is_for_option || words_belong_to_option(entry) {
        ""
    } else {
        &entry.response.draft.text
    };
    let placeholder = entry.question.placeholder.as_deref().unwrap_or(OWN_WORDS);
    if let Some(editor) = panel.editor_for(&Purpose::Words) {
        return field(lead, text, Some(editor), placeholder, cells);
    }
    if panel.cursor == Some(Row::Words) && matches!(panel.layer, Layer::None) {
        return waiting_field(lead, text, placeholder, cells);
    }
    let is_answer = entry.answer().is_some_and(|answer| answer.text.as_deref() == Some(text));
    let label = Line::new(if text.is_empty() { OWN_WORDS } else { text }, Tone::Text);
    label.join(tick(is_answer && entry.question.kind != Kind::Multi)).hang(lead, cells)
}

fn words_belong_to_option(Entry { question, response }: &Entry) -> bool {
    question.requires_text(&response.draft.selected)
}

fn tick(chosen: bool) -> Line {
    Line::new(if chosen { " ✓" } else { "" }, Tone::Success)
}

fn tick_box(row: Row, entry: &Entry) -> Line {
    let draft = &entry.response.draft;
    let ticked = match row {
        _ if entry.question.kind != Kind::Multi => return Line::default(),
        Row::Choice(position) => draft.selected.contains(&position),
        Row::Words => !draft.text.trim().is_empty() && !words_belong_to_option(entry),
        _ => return Line::blank(4),
    };
    if ticked { Line::new("[✓] ", Tone::Success) } else { Line::new("[ ] ", Tone::Muted) }
}
