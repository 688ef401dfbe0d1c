//! The pages of assist, which the screen calls "model help".

use std::sync::Arc;

use querent_core::document::unstyled;
use querent_core::{Entry, Question};

use super::page_body::{PageBody, field, pointer};
use crate::assist::AssistAction;
use crate::line::{Line, Style, Tone};
use crate::panel::{AssistPage, PageRow, Picker};
use crate::{InterviewHandle, Panel, content};

pub fn write(
    panel: &mut Panel,
    page: AssistPage,
    entry: &Entry,
    handle: &dyn InterviewHandle,
    body: &mut PageBody,
) {
    match page {
        AssistPage::Menu(action) => menu(panel, action, &entry.question, handle, body),
        AssistPage::Conversation(option) => conversation(panel, option, entry, handle, body),
        AssistPage::Models => {
            body.headline(Line::new("Which model?", Tone::Text.bold()));
            let models = panel.matching_models(handle);
            picker(&mut panel.assist.model, "The usual one, or type a name", &models, body);
        }
    }
}

fn menu(
    panel: &Panel,
    current: AssistAction,
    question: &Question,
    handle: &dyn InterviewHandle,
    body: &mut PageBody,
) {
    let Some(position) = panel.position() else { return };
    let model = panel.assist.client.model.as_ref().map(|name| format!("  {name}"));
    body.headline(
        Line::new("Model help", Tone::Text.bold()).and(model.unwrap_or_default(), Tone::Muted),
    );
    for (at, action) in AssistAction::available(position, handle).into_iter().enumerate() {
        let label = match (action, question.choices().get(panel.highlighted_option())) {
            (AssistAction::Ask, Some(choice)) => format!("Ask about “{}”", unstyled(&choice.label)),
            _ => action.label().to_owned(),
        };
        let tone = if action == current { Tone::Accent } else { Tone::Muted };
        row(at, Line::new(format!("{}. ", at + 1), tone), &label, action == current, body);
    }
    if let Err(why) = AssistAction::Reword.check(position, handle) {
        body.gap();
        body.paragraph(Line::new(why.to_string(), Tone::Muted));
    }
}

fn conversation(
    panel: &mut Panel,
    option: usize,
    entry: &Entry,
    handle: &dyn InterviewHandle,
    body: &mut PageBody,
) {
    let label = &*unstyled(&entry.question.choices()[option].label);
    body.headline(Line::new(format!("About “{label}”"), Tone::Text.bold()));
    let asked = |prompt: &str, body: &mut PageBody| {
        let prompt = Line::new(prompt, Tone::Muted.bold());
        body.extend(prompt.hang(Line::new("› ", Tone::Muted), body.cells));
    };
    let mut placeholder = "Ask your own question";
    for analysis in entry.response.analyses.iter().filter(|it| it.option == option) {
        asked(&analysis.prompt, body);
        body.indented(panel.preview_document(&analysis.reply, body.cells.saturating_sub(2)), 2);
        body.gap();
        placeholder = "Ask a follow-up";
    }
    if let Some(prompt) = panel.pending_prompt() {
        asked(prompt, body);
        let so_far = handle.assist().map_or("", |assist| assist.reply_so_far());
        let so_far = content::unfinished(so_far, body.cells.saturating_sub(2));
        body.indented(Arc::new(so_far), 2);
        body.gap();
        placeholder = "Ask a follow-up";
    }
    let suggested_prompts = panel.suggested_prompts(option, handle.interview());
    picker(&mut panel.assist.prompt, placeholder, &suggested_prompts, body);
}

fn picker(picker: &mut Picker, placeholder: &str, suggestions: &[&str], body: &mut PageBody) {
    picker.at = picker.at.filter(|at| *at < suggestions.len());
    let text = picker.editor.text().to_owned();
    let editor = picker.at.is_none().then_some(&mut picker.editor);
    body.extend(field(pointer(editor.is_some()), &text, editor, placeholder, body.cells));
    for (at, suggestion) in suggestions.iter().enumerate() {
        row(at, Line::default(), suggestion, picker.at == Some(at), body);
    }
}

fn row(at: usize, number: Line, label: &str, highlighted: bool, body: &mut PageBody) {
    let style: Style = if highlighted { Tone::Accent.bold() } else { Tone::Text.into() };
    let lines = Line::new(label, style).hang(pointer(highlighted).join(number), body.cells);
    body.row(PageRow::LayerItem(at), lines, highlighted);
}
