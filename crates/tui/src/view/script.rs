//! The page of a script's question. Only the options that fit are laid out, however many there are.

use querent_config::keys::Action;
use querent_core::{Entry, Kind, text};

use super::options::LABEL_LINES;
use super::page_body::{PageBody, field, pointer};
use crate::Panel;
use crate::line::{Line, Style, Tone};
use crate::panel::{PageRow, PanelMode, Passage, ScriptPage};

/// Unless the person has set `options_shown`.
const MOST_OPTIONS: usize = 15;
/// Under a long question the page scrolls, and the list keeps this many rows.
const FEWEST_OPTIONS: usize = 3;
const MOST_TICKS_NAMED: usize = 20;

pub fn write(panel: &mut Panel, entry: &Entry, rows: usize, body: &mut PageBody) {
    let Entry { question, response } = entry;
    let Some(page) = &mut panel.script else { return };
    body.headline(Line::new(&question.text, Tone::Text.bold()));
    body.end_passage(Passage::question(0, entry), 0, usize::MAX);
    let ticked = &response.draft.selected;
    let count = text::count(question.choices().len(), "option");
    match question.kind {
        Kind::Text => {
            let placeholder = match question.default_text() {
                Some(default) if default.is_empty() => "Type your answer, or nothing".to_owned(),
                Some(default) => format!("{default} (default)"),
                None => "Type your answer".to_owned(),
            };
            let lines = field(pointer(true), "", Some(&mut page.editor), &placeholder, body.cells);
            return body.row(PageRow::Words, lines, true);
        }
        Kind::Confirm => {}
        _ => {
            let found = Some(page.found.len()).filter(|_| !page.editor.text().is_empty());
            let found = found.map(|found| format!("{found} of ")).unwrap_or_default();
            let lead = Line::new(format!("{found}{count}: "), Tone::Muted);
            body.extend(field(lead, "", Some(&mut page.editor), "type to filter", body.cells));
        }
    }
    let is_multi = question.kind == Kind::Multi;
    let room = rows.saturating_sub(body.lines.len() + usize::from(is_multi)).max(FEWEST_OPTIONS);
    let most = panel.most_options.unwrap_or(MOST_OPTIONS).clamp(2, room);
    write_options(page, entry, most, &mut panel.viewport.first_option, body);
    if is_multi && !ticked.is_empty() {
        let labels = ticked.iter().take(MOST_TICKS_NAMED).map(|at| &*question.options[*at].label);
        let ticks = format!("{} ticked: {}", ticked.len(), labels.collect::<Vec<_>>().join(", "));
        body.extend(vec![Line::new(ticks, Tone::Success).shorten(body.cells)]);
    }
}

/// Each option has one line, but the highlighted one shows whole and takes the others' room.
fn write_options(
    page: &mut ScriptPage,
    entry: &Entry,
    rows: usize,
    first: &mut usize,
    body: &mut PageBody,
) {
    let Entry { question, response } = entry;
    let cells = body.cells;
    let lines_of = |option: usize, is_highlighted: bool| {
        let mut lead = pointer(is_highlighted);
        if question.kind == Kind::Multi {
            lead = match response.draft.selected.contains(&option) {
                true => lead.and("[✓] ", Tone::Success),
                false => lead.and("[ ] ", Tone::Muted),
            };
        }
        let style: Style = if is_highlighted { Tone::Accent.bold() } else { Tone::Text.into() };
        let label = Line::new(&question.choices()[option].label, style);
        if is_highlighted { label.hang(lead, cells) } else { vec![lead.join(label).shorten(cells)] }
    };
    let extra = page.option().map_or(0, |option| lines_of(option, true).len() - 1);
    page.shown = rows.saturating_sub(extra).clamp(1, page.found.len().max(1));
    if let Some(at) = page.highlight {
        *first = (*first).clamp((at + 1).saturating_sub(page.shown), at);
    }
    *first = (*first).min(page.found.len().saturating_sub(page.shown));
    for (at, option) in page.found.iter().copied().enumerate().skip(*first).take(page.shown) {
        let (start, is_highlighted) = (body.lines.len(), page.highlight == Some(at));
        body.row(PageRow::Choice(option), lines_of(option, is_highlighted), is_highlighted);
        body.end_passage(Passage::choice(0, entry, option), start, LABEL_LINES);
    }
}

/// The bottom line. Hints go from the end if there is no room, but never the way out.
pub fn hints(panel: &Panel, entry: &Entry, more: Option<Line>, cells: usize) -> Line {
    let hint = |action, meaning: &str| Some(format!("{} {meaning}", panel.label(action)?));
    let has_default = entry.question.default_text().is_some_and(|it| !it.is_empty());
    let own = match entry.question.kind {
        Kind::Confirm => match panel.script.as_ref().and_then(ScriptPage::option) {
            Some(_) => [hint(Action::Commit, "answer"), Some("y yes · n no".to_owned())],
            None => [Some("y yes · n no".to_owned()), None],
        },
        Kind::Multi => [
            panel.keys.label(Action::Toggle).map(|key| format!("{key} tick")),
            hint(Action::Commit, "done"),
        ],
        Kind::Text if has_default && entry.response.draft.text.is_empty() => {
            [hint(Action::Commit, "answer"), hint(Action::Next, "edit the default")]
        }
        Kind::Text => [hint(Action::Commit, "answer"), None],
        _ => [hint(Action::Commit, "choose"), hint(Action::Down, "move")],
    };
    let back = match panel.mode {
        _ if !panel.filter.is_empty() => "clear filter",
        PanelMode::Inbox => "back",
        _ => "cancel",
    };
    let more = more.map(|more| more.text());
    let mut pieces: Vec<String> =
        [more].into_iter().chain(own).chain([hint(Action::Back, back)]).flatten().collect();
    while pieces.len() > 2 && crate::line::width(&pieces.join(" · ")) > cells {
        pieces.remove(pieces.len() - 2);
    }
    Line::new(pieces.join(" · "), Tone::Muted)
}
