//! Every key, as it is bound now.

use super::page_body::PageBody;
use crate::assist::has_model;
use crate::line::{Line, Tone};
use crate::panel::PanelMode;
use crate::{InterviewHandle, Panel, editor};
use querent_config::keys::Action;
use querent_config::keys::{BINDINGS, READER_BINDINGS};

const KEY_COLUMN: usize = 28;

pub fn write(panel: &Panel, handle: &dyn InterviewHandle, body: &mut PageBody) {
    body.headline(Line::new("Keys", Tone::Text.bold()));
    let is_review =
        panel.entry(handle.interview()).is_some_and(|it| it.question.document().is_some());
    if is_review {
        entry("any letter, or enter", "comment on this line or range", body);
        write_reader_keys(panel, body);
        body.gap();
        body.paragraph(Line::new("Elsewhere", Tone::Text.bold()));
    }
    let letters = if panel.keys.has_letters() { "any other letter" } else { "any letter" };
    entry(letters, "answer in your own words", body);
    entry("1–9", if panel.keys.digits_choose { "choose that row" } else { "go to that row" }, body);
    entry("alt+1–9 ctrl+1–9", "go to that question", body);
    for binding in BINDINGS {
        let keys: Vec<String> = panel.keys.chords(binding.action).map(|it| it.label()).collect();
        let is_live = handle.interview().is_live();
        let meaning = match binding.action {
            _ if keys.is_empty() => continue,
            Action::Hide | Action::ChatUp | Action::ChatDown
                if panel.mode != PanelMode::Embedded =>
            {
                continue;
            }
            Action::Jump if !panel.shows_origin => continue,
            Action::Assist if !has_model(handle) => continue,
            Action::Back if is_live => "close, keeping the text; at the top, leave it for later",
            Action::Cancel if is_live && panel.mode == PanelMode::Embedded => "hide",
            _ => binding.help,
        };
        entry(&keys.join(" "), meaning, body);
    }
    body.gap();
    body.paragraph(Line::new("While typing", Tone::Text.bold()));
    for (keys, meaning) in editor::HELP {
        entry(keys, meaning, body);
    }
}

fn write_reader_keys(panel: &Panel, body: &mut PageBody) {
    for binding in READER_BINDINGS {
        let keys: Vec<String> =
            panel.keys.reader_chords(binding.action).map(|it| it.label()).collect();
        if !keys.is_empty() {
            entry(&keys.join(" "), binding.help, body);
        }
    }
}

fn entry(keys: &str, meaning: &str, body: &mut PageBody) {
    let column = if body.cells >= KEY_COLUMN + 44 { KEY_COLUMN } else { 0 };
    let keys = Line::new(format!("{keys:column$}  "), Tone::Accent);
    body.paragraph(keys.and(meaning, Tone::Text));
}
