//! Every key, as it is bound now.

use super::sheet::Sheet;
use crate::keys::BINDINGS;
use crate::line::{Line, Tone};
use crate::panel::Host;
use crate::{Action, Panel, editor};

const KEY_COLUMN: usize = 28;

const UNBOUND: &[(&str, &str)] = &[
    ("any letter", "answer in your own words"),
    ("1–9", "go to that row"),
    ("alt+1–9 alt+0", "go to that question, or the review"),
];

pub fn write(panel: &Panel, sheet: &mut Sheet) {
    sheet.headline(Line::new("Keys", Tone::Text.bold()));
    UNBOUND.iter().for_each(|(keys, meaning)| entry(keys, meaning, sheet));
    for binding in BINDINGS {
        let keys: Vec<String> = panel.keys.chords(binding.action).map(|it| it.label()).collect();
        if !keys.is_empty() && (binding.action != Action::Hide || panel.host == Host::Embedded) {
            entry(&keys.join(" "), binding.help, sheet);
        }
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
