//! A secret's destination, and its masked field.

use querent_core::Entry;

use super::page_body::{PageBody, field, pointer, waiting_field};
use crate::Panel;
use crate::line::{Line, Tone};
use crate::panel::{Layer, PageRow};

/// The count beside them says how long it is.
const MOST_DOTS: usize = 12;

/// Nothing, unless this page asks for a secret.
pub fn write_destination(panel: &Panel, body: &mut PageBody) {
    match &panel.secret.destination {
        Some(Ok(destination)) => {
            body.paragraph(Line::new(destination.description(), Tone::Accent));
            for warning in destination.warnings() {
                body.paragraph(Line::new(warning, Tone::Warning));
            }
        }
        Some(Err(why)) => body.paragraph(Line::new(why.to_string(), Tone::Error)),
        None => {}
    }
}

pub fn write_field(panel: &Panel, Entry { question, response }: &Entry, body: &mut PageBody) {
    let value = &panel.secret.value;
    let dots = "•".repeat(value.expose().chars().take(MOST_DOTS).count());
    let placeholder = match response.draft.secret {
        Some(_) => "Saved. Type or paste to replace it",
        None => question.placeholder.as_deref().unwrap_or("Type or paste it"),
    };
    let lines = match matches!(panel.layer, Layer::None) && panel.cursor.is_some() {
        true => waiting_field(pointer(true), &dots, placeholder, body.cells),
        false => field(pointer(false), &dots, None, placeholder, body.cells),
    };
    body.row(PageRow::Words, lines, true);
    let remark = if value.is_empty() {
        "The agent is told only where it is".into()
    } else {
        value.summary()
    };
    body.extend(Line::new(remark, Tone::Muted).hang(Line::blank(2), body.cells));
}
