//! The pages of model help.

use std::sync::Arc;

use querent_core::{Entry, Question};

use super::sheet::{Sheet, field, pointer};
use crate::consultation::Offer;
use crate::line::{Line, Style, Tone};
use crate::panel::{Aid, Picker, Row};
use crate::{InterviewHandle, Panel, content};

pub fn write(
    panel: &mut Panel,
    aid: Aid,
    entry: &Entry,
    desk: &dyn InterviewHandle,
    sheet: &mut Sheet,
) {
    match aid {
        Aid::Menu(offer) => menu(panel, offer, &entry.question, desk, sheet),
        Aid::Asking(option) => talk(panel, option, entry, desk, sheet),
        Aid::Models => {
            sheet.headline(Line::new("Which model?", Tone::Text.bold()));
            let models = panel.matching_models(desk);
            picker(&mut panel.help.model, "The usual one, or type a name", &models, sheet);
        }
    }
}

fn menu(
    panel: &Panel,
    current: Offer,
    question: &Question,
    desk: &dyn InterviewHandle,
    sheet: &mut Sheet,
) {
    let Some(position) = panel.position() else { return };
    let model = panel.help.consultation.model.as_ref().map(|name| format!("  {name}"));
    sheet.headline(
        Line::new("Model help", Tone::Text.bold()).and(model.unwrap_or_default(), Tone::Muted),
    );
    for (at, offer) in Offer::all(position, desk).into_iter().enumerate() {
        let label = match (offer, question.choices().get(panel.option_in_question())) {
            (Offer::Ask, Some(choice)) => format!("Ask about “{}”", choice.label),
            _ => offer.label().to_owned(),
        };
        let tone = if offer == current { Tone::Accent } else { Tone::Muted };
        row(at, Line::new(format!("{}. ", at + 1), tone), &label, offer == current, sheet);
    }
    if let Err(why) = Offer::Review.check(position, desk) {
        sheet.gap();
        sheet.paragraph(Line::new(why.to_string(), Tone::Muted));
    }
}

fn talk(
    panel: &mut Panel,
    option: usize,
    entry: &Entry,
    desk: &dyn InterviewHandle,
    sheet: &mut Sheet,
) {
    let label = &entry.question.choices()[option].label;
    sheet.headline(Line::new(format!("About “{label}”"), Tone::Text.bold()));
    let asked = |prompt: &str, sheet: &mut Sheet| {
        let prompt = Line::new(prompt, Tone::Muted.bold());
        sheet.extend(prompt.hang(Line::new("› ", Tone::Muted), sheet.cells));
    };
    let mut placeholder = "Ask your own question";
    for analysis in entry.response.analyses.iter().filter(|it| it.option == option) {
        asked(&analysis.prompt, sheet);
        sheet.indented(panel.preview_document(&analysis.reply, sheet.cells.saturating_sub(2)), 2);
        sheet.gap();
        placeholder = "Ask a follow-up";
    }
    if let Some(prompt) = panel.talk_request() {
        asked(prompt, sheet);
        let so_far = desk.assist().map_or("", |helper| helper.help_text());
        let so_far = content::unfinished(so_far, sheet.cells.saturating_sub(2));
        sheet.indented(Arc::new(so_far), 2);
        sheet.gap();
        placeholder = "Ask a follow-up";
    }
    let chips = panel.chips(option, desk.interview());
    picker(&mut panel.help.prompt, placeholder, &chips, sheet);
}

fn picker(picker: &mut Picker, placeholder: &str, suggestions: &[&str], sheet: &mut Sheet) {
    picker.at = picker.at.filter(|at| *at < suggestions.len());
    let text = picker.editor.text().to_owned();
    let editor = picker.at.is_none().then_some(&mut picker.editor);
    sheet.extend(field(pointer(editor.is_some()), &text, editor, placeholder, sheet.cells));
    for (at, suggestion) in suggestions.iter().enumerate() {
        row(at, Line::default(), suggestion, picker.at == Some(at), sheet);
    }
}

fn row(at: usize, number: Line, label: &str, highlighted: bool, sheet: &mut Sheet) {
    let style: Style = if highlighted { Tone::Accent.bold() } else { Tone::Text.into() };
    let lines = Line::new(label, style).hang(pointer(highlighted).join(number), sheet.cells);
    sheet.row(Row::Listed(at), lines, highlighted);
}
