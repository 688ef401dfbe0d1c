//! The page of one question.

use std::sync::Arc;

use querent_config::keys::Action;
use querent_core::view::answer_in_words;
use querent_core::{
    Content, Draft, Entry, Interview, Kind, Question, RuleError, Verdict, Weight, text,
};

use super::bar::Bar;
use super::page_body::{PageBody, field, pointer, waiting_field};
use super::{comments, fit, options, secret, unsent};
use crate::content::{Position, RenderedDocument, styled};
use crate::editor::Editor;
use crate::layout::TAB_CELLS;
use crate::line::{Line, Tone, width};
use crate::panel::{FieldPurpose, Layer, PageRow, Passage, prefilled_default};
use crate::{Panel, navigation};

/// The interview's own title and context open its first page.
pub fn introduce(panel: &mut Panel, interview: &Interview, bar: &Bar, body: &mut PageBody) {
    if panel.position() != Some(0) {
        return;
    }
    if let Some(title) = interview.meta.title.as_ref().filter(|_| !bar.shows_title) {
        body.paragraph(styled(title, Tone::Muted));
    }
    let context = interview.meta.context.as_ref();
    if let Some(context) = panel.context_document(context, body.cells, Position::ALL) {
        write_context(panel, context, 0, body);
        body.gap();
    }
}

/// `which` is 0 for the interview's context, and 1 for the question's.
fn write_context(
    panel: &mut Panel,
    context: Arc<RenderedDocument>,
    which: usize,
    body: &mut PageBody,
) {
    let most = body.fit.contexts[which];
    body.needs.contexts[which] = context.height();
    if context.height() <= most {
        body.document(context);
        // The phrase to type and the filter's matches must be in sight.
        if !matches!(panel.layer, Layer::Typing(FieldPurpose::Phrase(_) | FieldPurpose::Filter, _))
        {
            body.context_end = body.lines.len();
        }
        return;
    }
    (body.is_cut, panel.context_is_cut) = (true, true);
    let cut_above = which * body.needs.contexts[0].saturating_sub(body.fit.contexts[0]);
    // The first line on screen was under the pinned question.
    let read = (panel.viewport.reading_place + which).saturating_sub(body.lines.len() + cut_above);
    let first = if read < context.height() { read } else { 0 };
    let key = panel.label(Action::Preview);
    body.extend(fit::context_excerpt(&context, first, most, body.cells, key));
}

pub fn write(
    panel: &mut Panel,
    interview: &Interview,
    entry: &Entry,
    rows: usize,
    body: &mut PageBody,
) {
    let Entry { question, response } = entry;
    // A tab shortens a long header, so it is given in full here.
    let is_shortened = width(&interview.name_with_id(entry)) > TAB_CELLS;
    if let Some(header) = question.header.as_ref().filter(|_| is_shortened) {
        body.paragraph(styled(header, Tone::Muted));
    }
    let Some(position) = panel.position() else { return };
    let start = body.lines.len();
    let id = interview.shown_id(entry).map(|id| text::one_line(id) + "  ");
    body.headline(Line::new(id.unwrap_or_default(), Tone::Accent).join(headline(entry)));
    secret::write_destination(panel, body);
    body.end_passage(Passage::question(position, entry), start, usize::MAX);
    if let Some(note) = navigation::status_note(interview, position) {
        let plain = note.strip_suffix(navigation::ENTER_CONFIRMS);
        let note = plain.filter(|_| panel.cursor.is_some()).unwrap_or(&note);
        body.paragraph(Line::new(note, Tone::Warning));
    }
    if let Some(original) = response.original.as_ref().filter(|it| it.text != question.text) {
        body.paragraph(styled(&format!("The agent asked: {}", original.text), Tone::Muted));
    }
    let above: &[Position] = if options::has_free_side(question, body.cells) {
        &[Position::Above]
    } else {
        &[Position::Above, Position::Side]
    };
    if let Some(context) = panel.context_document(question.introduction(), body.cells, above) {
        write_context(panel, context, 1, body);
    }
    if let Some(before) =
        interview.previous_answer(question).filter(|it| !it.fits_beside_options(question))
    {
        let answer = before.in_words();
        body.paragraph(Line::new(format!("Answered {}: {answer}", before.date), Tone::Muted));
    }
    if let Some(sent) = interview.sent_in_words(position) {
        let sent = Line::new(format!("You sent: {}", text::one_line(&sent)), Tone::Muted);
        body.paragraph(sent.shorten(body.cells));
    }
    comments::write_summary(entry, body);
    let shows_as_withdrawn = panel.shows_as_withdrawn(interview);
    if entry.takes_answer()
        && !shows_as_withdrawn
        && panel.viewport.size.is_some_and(|size| size.height > 10)
        && body.fit.has_gap
    {
        body.needs.gap = 1;
        body.gap();
    }
    match question.kind {
        _ if shows_as_withdrawn => {
            let chosen = Draft::choosing(response.draft.selected.clone());
            let words = (!chosen.is_empty())
                .then(|| answer_in_words(&Content::of_draft(question, &chosen)));
            body.labelled("You had", &words.unwrap_or_default(), None);
        }
        Kind::Single | Kind::Multi | Kind::Confirm | Kind::Review => {
            options::write(panel, interview, entry, rows, body);
            unsent::write_images(panel, entry, body);
            comments::write(panel, entry, body);
        }
        Kind::Number | Kind::Text | Kind::Image => write_field(panel, entry, body),
        Kind::Secret => secret::write_field(panel, entry, body),
        Kind::Info => {}
    }
    unsent::write_text(panel, interview, entry, body);
    if let Some(below) =
        panel.context_document(question.introduction(), body.cells, &[Position::Below])
    {
        body.gap();
        body.document(below);
    }
    let is_note_left =
        shows_as_withdrawn && response.note.trim() != response.flags.sent_note.trim();
    let label = if is_note_left { "Note, not sent" } else { "Note" };
    body.labelled(label, &response.note, panel.editor_for(&FieldPurpose::Note));
    // A lone question has no summary to show it, and on some pages it takes all that is typed.
    let is_shown =
        interview.is_lone() || FieldPurpose::for_free_text(Some(entry)) == FieldPurpose::WholeNote;
    let note = if is_shown { interview.note.as_str() } else { "" };
    body.labelled("Note on the whole", note, panel.editor_for(&FieldPurpose::WholeNote));
    if let Layer::Typing(FieldPurpose::Phrase(draft), editor) = &mut panel.layer {
        body.gap();
        // Named here, because on a short screen the chosen row has scrolled away.
        let answer = text::one_line(&answer_in_words(&Content::of_draft(question, draft)));
        let answer = Line::new(answer, Tone::Text.bold()).shorten(body.cells / 2);
        let request =
            Line::new("To confirm ", Tone::Error).join(answer).and(", type ", Tone::Error);
        body.paragraph(request.and(question.phrase(), Tone::Error.bold()));
        body.extend(field(pointer(true), "", Some(editor), "", body.cells));
    }
}

/// What is wrong with a number, or unusual about it, while it is still being typed.
pub fn number_notice(panel: &Panel, interview: &Interview) -> Option<(Tone, String)> {
    let Entry { question, response } = panel.entry(interview)?;
    if question.kind != Kind::Number || matches!(panel.layer, Layer::Keys) {
        return None;
    }
    match question.check(&response.draft) {
        Err(why @ RuleError::OutOfRange(..)) => Some((Tone::Error, why.to_string())),
        Ok(answer) if answer.number.is_none() && answer.text.is_some() => {
            Some((Tone::Muted, "Not a number: this goes as your own words.".into()))
        }
        _ => None,
    }
}

pub fn headline(Entry { question, response }: &Entry) -> Line {
    let mut line =
        Line::new(if question.dangerous { "Dangerous: " } else { "" }, Tone::Error.bold());
    line = match question.weight {
        Some(Weight::Minor) => {
            line.join(styled(&question.text, Tone::Text)).and("  minor", Tone::Muted)
        }
        Some(Weight::Critical) => {
            line.join(styled(&question.text, Tone::Text.bold())).and("  critical", Tone::Warning)
        }
        None => line.join(styled(&question.text, Tone::Text.bold())),
    };
    if response.original.is_some() {
        line.push("  reworded", Tone::Muted);
    }
    match response.decision.as_ref().map(|decision| &decision.verdict) {
        Some(Verdict::Skipped) => line.and("  skipped", Tone::Muted),
        _ => line,
    }
}

fn write_field(
    panel: &mut Panel,
    entry @ Entry { question, response }: &Entry,
    body: &mut PageBody,
) {
    unsent::write_images(panel, entry, body);
    let purpose = FieldPurpose::main(entry);
    let text = if purpose == FieldPurpose::Path {
        &response.unfinished.path
    } else {
        &response.draft.text
    };
    let (prefilled, placeholder) = (prefilled_default(entry), placeholder(question));
    let lines = if matches!(panel.layer, Layer::None) && panel.cursor.is_some() {
        waiting_field(pointer(true), prefilled.as_ref().unwrap_or(text), &placeholder, body.cells)
    } else {
        let editor = panel.editor_for(&purpose);
        field(pointer(editor.is_some()), text, editor, &placeholder, body.cells)
    };
    body.row(PageRow::Words, lines, true);
    if let Some(range) = question.range() {
        let range = Line::new(format!("A number {range}"), Tone::Muted);
        body.extend(range.hang(Line::blank(2), body.cells));
    }
}

fn placeholder(question: &Question) -> String {
    let default = question.default_text().map(|text| format!("{text} (default)"));
    default.or(question.placeholder.clone()).unwrap_or_else(|| {
        let prompt = match question.kind {
            Kind::Number => "Type a number",
            Kind::Image => "Type, paste or drop an image's path",
            _ => "Type your answer",
        };
        prompt.to_owned()
    })
}

impl Panel {
    pub(super) fn editor_for(&mut self, wanted: &FieldPurpose) -> Option<&mut Editor> {
        match &mut self.layer {
            Layer::Typing(purpose, editor) if purpose == wanted => Some(editor),
            _ => None,
        }
    }
}
