//! Every key, as it is bound now.

use super::sheet::Sheet;
use crate::consultation::has_model;
use crate::line::{Line, Tone};
use crate::panel::PanelMode;
use crate::{Action, InterviewHandle, Panel, editor};
use querent_config::keys::BINDINGS;

const KEY_COLUMN: usize = 28;

pub fn write(panel: &Panel, desk: &dyn InterviewHandle, sheet: &mut Sheet) {
    sheet.headline(Line::new("Keys", Tone::Text.bold()));
    let letters = if panel.keys.has_letters() { "any other letter" } else { "any letter" };
    entry(letters, "answer in your own words", sheet);
    entry(
        "1–9",
        if panel.keys.digits_choose { "choose that row" } else { "go to that row" },
        sheet,
    );
    entry("alt+1–9 ctrl+1–9", "go to that question", sheet);
    for binding in BINDINGS {
        let keys: Vec<String> = panel.keys.chords(binding.action).map(|it| it.label()).collect();
        let is_live = desk.interview().is_live();
        let meaning = match binding.action {
            _ if keys.is_empty() => continue,
            Action::Hide if panel.host != PanelMode::Embedded => continue,
            Action::Assist if !has_model(desk) => continue,
            Action::Back if is_live => "close, keeping the text; at the top, leave it for later",
            Action::Cancel if is_live && panel.host == PanelMode::Embedded => "hide",
            _ => binding.help,
        };
        entry(&keys.join(" "), meaning, sheet);
    }
    sheet.gap();
    sheet.paragraph(Line::new("While typing", Tone::Text.bold()));
    editor::HELP.iter().for_each(|(keys, meaning)| entry(keys, meaning, sheet));
}

fn entry(keys: &str, meaning: &str, sheet: &mut Sheet) {
    let column = if sheet.cells >= KEY_COLUMN + 44 { KEY_COLUMN } else { 0 };
    let keys = Line::new(format!("{keys:column$}  "), Tone::Accent);
    sheet.paragraph(keys.and(meaning, Tone::Text));
}
